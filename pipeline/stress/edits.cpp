// The changes that shrinking tries, the boldest first.
#include <algorithm>
#include <bit>

#include "io/base/quoting.h"
#include "pipeline/stress/renumbering.h"
#include "pipeline/stress/shrinker.h"

namespace casemill::stress {
namespace {

using Values = std::vector<Datum*>;

// A size above this counts nothing that is in the input, as with 10^9 vertices and a few edges.
constexpr Integer kMostPlaces = kLargestInput;
// Patience is how many changes of one kind may fail in a row. It starts low, so that an input which must stay
// large still gets every kind. It grows to at most kMostValuesTried divided by the input's number of values.
constexpr std::size_t kFirstPatience = 8;
constexpr std::size_t kMostValuesTried = std::size_t{1} << 20;

struct Window {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] Places others_among(std::size_t count) const {
    Places places;
    for (std::size_t place = 0; place < count; ++place) {
      if (place < begin || place >= end) places.push_back(place);
    }
    return places;
  }
};

// Something that can lose any of the things that it holds or counts.
struct Sequence {
  Part* part = nullptr;
  // For a size. Otherwise the part is the cases, or a repeat that ends at zeros.
  std::optional<Extent> extent;

  [[nodiscard]] std::size_t length() const {
    if (!extent) return part->length();
    const Integer size = part->data[0].number;
    return size > 0 && size <= kMostPlaces ? static_cast<std::size_t>(size) : 0;
  }
  void keep(const Places& places) { extent ? extent->keep(places) : part->select(places); }
};

// Finds a input's sequences: the cases, and then the others in reading order.
class SequenceFinder {
 public:
  explicit SequenceFinder(const Layout& layout) : layout_(layout) {
    for (FieldId field = 0; field < layout.fields.size(); ++field) is_size_.push_back(is_size(layout, field));
  }

  [[nodiscard]] std::optional<Sequence> find(ParsedInput& input, std::size_t number) const {
    if (number == 0) return Sequence{&input.root.back()};
    std::optional<Sequence> found;
    input.visit([&](Part& part, const Numbers& numbers) {
      if (!starts_one(part) || --number != 0) return;
      found.emplace(&part);
      if (part.is_single()) found->extent.emplace(layout_, rest_of_block(input.root, part), numbers);
    });
    return found;
  }

 private:
  [[nodiscard]] bool starts_one(const Part& part) const {
    return part.is_single() ? is_size_[part.step->field] : part.step != nullptr && part.step->ends_at_zeros;
  }

  [[nodiscard]] static std::span<Part> rest_of_block(Block& block, const Part& wanted) {
    for (auto part = block.begin(); part != block.end(); ++part) {
      if (&*part == &wanted) return {part, block.end()};
      for (Block& round : part->rounds) {
        if (const std::span<Part> rest = rest_of_block(round, wanted); !rest.empty()) return rest;
      }
    }
    return {};
  }

  const Layout& layout_;
  std::vector<bool> is_size_;
};

std::vector<std::string_view> letters_of(std::string_view text) {
  std::vector<std::string_view> letters;
  for (; !text.empty(); text.remove_prefix(letters.back().size()))
    letters.push_back(text.substr(0, std::max<std::size_t>(io::utf8_length(text), 1)));
  return letters;
}

// Puts `replacement` in the place of each letter in the window.
void replace_letters(std::string& text, Window window, std::string_view replacement) {
  std::string changed;
  std::size_t place = 0;
  for (const std::string_view letter : letters_of(text)) {
    changed += place >= window.begin && place < window.end ? replacement : letter;
    ++place;
  }
  text = std::move(changed);
}

class Editor {
 public:
  explicit Editor(Shrinker& shrinker)
      : shrinker_(shrinker), layout_(*shrinker.best().layout), finder_(layout_) {}

  void run() {
    shorten(0);
    number_vertices_in_order();
    for (patience_ = kFirstPatience; !shrinker_.is_out_of_time();) {
      const Weight before = shrinker_.weight();
      try_everything();
      if (shrinker_.weight() < before) continue;
      const std::size_t most = kMostValuesTried / (before.values + 1);
      if (patience_ >= std::min<std::size_t>(most, before.values)) return;
      patience_ = std::min(most, 16 * patience_);
    }
  }

 private:
  void try_everything() {
    for_each_sequence([&](std::size_t sequence) { shorten(sequence); });
    for_each_sequence([&](std::size_t sequence) { trade_length_for_size(sequence); });
    for (FieldId field = 0; field < layout_.fields.size(); ++field)
      layout_.fields[field].is_text() ? simplify_texts(field) : lower_numbers(field);
  }

  // Calls `at` on a copy of the best input, since finding its sequences and values needs a mutable one.
  // The copy is renewed whenever the weight has changed.
  template <class Look>
  [[nodiscard]] auto look(const Look& at) {
    if (std::exchange(copy_weight_, shrinker_.weight()) != shrinker_.weight()) copy_ = shrinker_.best();
    return at(copy_);
  }

  [[nodiscard]] std::optional<std::size_t> length_of(std::size_t sequence) {
    return look([&](ParsedInput& input) {
      const std::optional<Sequence> found = finder_.find(input, sequence);
      return found ? std::optional(found->length()) : std::nullopt;
    });
  }

  template <class Work>
  void for_each_sequence(const Work& work) {
    for_each_with_patience([&](std::size_t sequence) { return length_of(sequence).has_value(); }, work);
  }

  // Calls `work` for 0, 1, ... while that `exists`, and until `patience_` calls in a row have not helped.
  template <class Exists, class Work>
  void for_each_with_patience(const Exists& exists, const Work& work) {
    for (std::size_t index = 0, end = patience_; index < end && exists(index) && !shrinker_.is_out_of_time();
         ++index) {
      const Weight before = shrinker_.weight();
      work(index);
      if (shrinker_.weight() < before) end = index + 1 + patience_;
    }
  }

  // Tries `edit` on windows of every width, the widest first. A change may shorten what is measured.
  template <class Measure, class Change>
  void sweep(const Measure& measure, const Change& edit) {
    for (std::size_t width = std::bit_ceil(measure()); width > 0; width /= 2) {
      for (std::optional<std::size_t> next = 0; next;) {
        const std::size_t count = measure();
        const std::size_t windows = (count + width - 1) / width;
        next = shrinker_.keep_first(
            *next, std::min(windows, *next + patience_), [&](std::size_t index, ParsedInput& input) {
              edit(Window{index * width, std::min(count, (index + 1) * width)}, input);
            });
        if (next && measure() == count) ++*next;
      }
    }
  }

  void drop(std::size_t sequence, Window window, ParsedInput& input) const {
    Sequence found = finder_.find(input, sequence).value();
    found.keep(window.others_among(found.length()));
  }

  void shorten(std::size_t sequence) {
    sweep([&] { return length_of(sequence).value_or(0); },
          [&](Window window, ParsedInput& input) { drop(sequence, window, input); });
  }

  // In depth-first order, a window of vertices is a piece of the graph, such as the far end of a path.
  void number_vertices_in_order() {
    const auto order_of = [&](std::size_t sequence, ParsedInput& input) {
      std::optional<Sequence> found = finder_.find(input, sequence);
      return found && found->extent && found->length() > 0 ? found->extent->depth_first_order() : Places{};
    };
    for (std::size_t sequence = 1; sequence <= kFirstPatience; ++sequence) {
      const Places order = look([&](ParsedInput& input) { return order_of(sequence, input); });
      if (std::ranges::is_sorted(order)) continue;
      shrinker_.rearrange([&](ParsedInput& input) { finder_.find(input, sequence).value().keep(order); });
      copy_weight_.reset();
    }
  }

  // Fewer values may still overflow a sum, if they are as large as they can be.
  void trade_length_for_size(std::size_t sequence) {
    std::vector<std::pair<FieldId, Integer>> extremes;
    for (FieldId id = 0; id < layout_.fields.size(); ++id) {
      const Field& field = layout_.fields[id];
      if (field.is_text() || !field.is_list() || is_size(layout_, id)) continue;
      if (field.bounds.high) extremes.emplace_back(id, greatest_number(field));
      if (field.is_signed) extremes.emplace_back(id, -greatest_number(field));
    }
    for (std::size_t width = std::bit_floor(length_of(sequence).value_or(0)); width > 0; width /= 2) {
      const std::size_t count = length_of(sequence).value_or(0);
      if (width >= count) continue;
      shrinker_.keep_first(0, extremes.size(), [&](std::size_t index, ParsedInput& input) {
        drop(sequence, {count - width, count}, input);
        for (Datum* value : values_of(input.root, extremes[index].first))
          value->number = extremes[index].second;
      });
    }
  }

  [[nodiscard]] std::size_t count_values(FieldId field) {
    return look([&](ParsedInput& input) { return values_of(input.root, field).size(); });
  }

  // Mending brings a number that went too far back to its bound.
  void lower_numbers(FieldId field) {
    if (field == layout_.count_field) return;
    const auto all = [field](ParsedInput& input) { return values_of(input.root, field); };
    sweep([&] { return count_values(field); },
          [&](Window window, ParsedInput& input) {
            const Values values = all(input);
            for (std::size_t place = window.begin; place < window.end; ++place) values[place]->number = 0;
          });
    const Integer unit = power_of_ten(layout_.fields[field].bound_decimals());
    lower_in_proportion(all, unit);
    lower_together(all, unit);
    for_each_with_patience(
        [&](std::size_t place) { return place < std::min(count_values(field), patience_); },
        [&](std::size_t place) { lower_one(field, place, unit); });
  }

  // The values that equal it are first lowered with it, since the failure may depend on their being equal.
  void lower_one(FieldId field, std::size_t place, Integer unit) {
    const auto alone = [=](ParsedInput& input) {
      const Values values = values_of(input.root, field);
      return place < values.size() ? Values{values[place]} : Values{};
    };
    const auto with_equals = [&](ParsedInput& input) {
      Values equals;
      const Values one = alone(input);
      for (FieldId other = 0; other < layout_.fields.size() && !one.empty(); ++other) {
        if (other != field &&
            (layout_.fields[other].type != layout_.fields[field].type || is_size(layout_, other)))
          continue;
        std::ranges::copy_if(values_of(input.root, other), std::back_inserter(equals),
                             [&](const Datum* value) { return value->number == one[0]->number; });
      }
      return equals;
    };
    if (look(with_equals).size() > 1) lower_together(with_equals, unit);
    lower_together(alone, unit);
  }

  // Replaces the values by their ranks, and divides them. Both keep their order.
  template <class Select>
  void lower_in_proportion(const Select& select, Integer unit) {
    if (unit == 1) {
      shrinker_.keep_first(0, 2,
                           [&](std::size_t first, ParsedInput& input) { rank(select(input), first, false); });
    }
    constexpr std::array<Integer, 4> kDivisors{1000, 10, 2, 1};
    for (std::optional<std::size_t> next = 0; next;) {
      next = shrinker_.keep_first(*next, kDivisors.size(), [&](std::size_t index, ParsedInput& input) {
        for (Datum* value : select(input)) value->number = value->number / unit / kDivisors[index] * unit;
      });
    }
  }

  // Tries the smallest numbers, and then takes off each power of two in turn, which is a binary search.
  template <class Select>
  void lower_together(const Select& select, Integer unit) {
    constexpr std::size_t kSmallNumbers = 4;
    const auto set_to = [&](std::size_t small, ParsedInput& input) {
      for (Datum* value : select(input)) value->number = unit * small;
    };
    if (shrinker_.keep_first(0, kSmallNumbers, set_to)) return;
    Integer largest = 0;
    for (const Datum* value : look(select)) largest = std::max(largest, magnitude_of(value->number));
    const std::size_t bits = std::bit_width(static_cast<std::uint64_t>(largest / unit));
    const auto take_off = [&](std::size_t index, ParsedInput& input) {
      const Integer amount = unit << (bits - 1 - index);
      for (Datum* value : select(input)) value->number -= std::clamp(value->number, -amount, amount);
    };
    for (std::size_t next = 0; const auto kept = shrinker_.keep_first(next, bits, take_off);)
      next = *kept + 1;
  }

  void simplify_texts(FieldId field) {
    const std::string& alphabet = layout_.fields[field].letters;
    const auto simplify = [&](std::size_t place) {
      const auto text_in = [=](ParsedInput& input) { return &values_of(input.root, field).at(place)->text; };
      const auto measure = [&] {
        return place < count_values(field) ? letters_of(*look(text_in)).size() : 0;
      };
      const auto replace_by = [&](const std::string& letter) {
        sweep(measure,
              [&](Window window, ParsedInput& input) { replace_letters(*text_in(input), window, letter); });
      };
      replace_by("");
      if (measure() > 0)
        replace_by(std::string(std::ranges::min(letters_of(alphabet.empty() ? *look(text_in) : alphabet))));
    };
    for_each_with_patience([&](std::size_t place) { return place < count_values(field); }, simplify);
  }

  Shrinker& shrinker_;
  const Layout& layout_;
  const SequenceFinder finder_;
  std::size_t patience_ = kFirstPatience;
  ParsedInput copy_;
  std::optional<Weight> copy_weight_;
};

}  // namespace

void shrink(Shrinker& shrinker) { Editor(shrinker).run(); }

}  // namespace casemill::stress
