// The edits that the shrinker tries, starting with those that remove the most.
#include <algorithm>
#include <bit>

#include "io/base/quoting.h"
#include "pipeline/stress/renumbering.h"
#include "pipeline/stress/shrinker.h"

namespace casemill::stress {
namespace {

using Values = std::vector<InputValue*>;

// A larger size, such as 10^9 vertices with a few edges, cannot count items that are listed in the input.
constexpr Integer kMaxItems = kLargestInput;
// *Patience* is how many edits of one kind may fail in a row. It starts low, so that every kind gets tried
// even on an input that must stay large. It grows to at most kMaxValuesTried divided by the number of
// values.
constexpr std::size_t kFirstPatience = 8;
constexpr std::size_t kMaxValuesTried = std::size_t{1} << 20;

struct IndexRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] Indices others_among(std::size_t count) const {
    Indices places;
    for (std::size_t place = 0; place < count; ++place) {
      if (place < begin || place >= end) places.push_back(place);
    }
    return places;
  }
};

// A part of the input from which items can be removed.
struct Sequence {
  Part* part = nullptr;
  // Set for a size field. Otherwise the part is the list of cases, or a zero-terminated repeat.
  std::optional<SizeScope> scope;

  [[nodiscard]] std::size_t length() const {
    if (!scope) return part->length();
    const Integer size = part->data[0].number;
    return size > 0 && size <= kMaxItems ? static_cast<std::size_t>(size) : 0;
  }
  void keep(const Indices& places) { scope ? scope->keep(places) : part->select(places); }
};

// Numbers an input's sequences: 0 is the list of cases, and the others follow in input order.
class SequenceFinder {
 public:
  explicit SequenceFinder(const Layout& layout) : layout_(layout) {
    for (FieldId field = 0; field < layout.fields.size(); ++field) is_size_.push_back(is_size(layout, field));
  }

  [[nodiscard]] std::optional<Sequence> find(ParsedInput& input, std::size_t number) const {
    if (number == 0) return Sequence{&input.root.back()};
    std::optional<Sequence> found;
    input.visit([&](Part& part, const Numbers& numbers) {
      if (!starts_sequence(part) || --number != 0) return;
      found.emplace(&part);
      if (part.is_single()) found->scope.emplace(layout_, rest_of_block(input.root, part), numbers);
    });
    return found;
  }

 private:
  [[nodiscard]] bool starts_sequence(const Part& part) const {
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
    letters.push_back(io::first_character(text));
  return letters;
}

// Replaces each letter in the window with `replacement`.
void replace_letters(std::string& text, IndexRange window, std::string_view replacement) {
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
      const InputSize before = shrinker_.weight();
      try_all_edits();
      if (shrinker_.weight() < before) continue;
      const std::size_t most = kMaxValuesTried / (before.values + 1);
      if (patience_ >= std::min<std::size_t>(most, before.values)) return;
      patience_ = std::min(most, 16 * patience_);
    }
  }

 private:
  void try_all_edits() {
    for_each_sequence([&](std::size_t sequence) { shorten(sequence); });
    for_each_sequence([&](std::size_t sequence) { shorten_with_extreme_values(sequence); });
    for (FieldId field = 0; field < layout_.fields.size(); ++field)
      layout_.fields[field].is_text() ? simplify_texts(field) : lower_numbers(field);
  }

  // Calls `at` on a copy of the best input, because finding sequences and values needs a mutable input. The
  // copy is refreshed whenever the weight changes.
  template <class Look>
  [[nodiscard]] auto inspect_best(const Look& at) {
    if (std::exchange(copy_weight_, shrinker_.weight()) != shrinker_.weight()) copy_ = shrinker_.best();
    return at(copy_);
  }

  [[nodiscard]] std::optional<std::size_t> length_of(std::size_t sequence) {
    return inspect_best([&](ParsedInput& input) {
      const std::optional<Sequence> found = finder_.find(input, sequence);
      return found ? std::optional(found->length()) : std::nullopt;
    });
  }

  template <class Work>
  void for_each_sequence(const Work& work) {
    for_each_with_patience([&](std::size_t sequence) { return length_of(sequence).has_value(); }, work);
  }

  // Calls `work` for 0, 1, ... while `exists` holds, until `patience_` calls in a row have not helped.
  template <class Exists, class Work>
  void for_each_with_patience(const Exists& exists, const Work& work) {
    for (std::size_t index = 0, end = patience_; index < end && exists(index) && !shrinker_.is_out_of_time();
         ++index) {
      const InputSize before = shrinker_.weight();
      work(index);
      if (shrinker_.weight() < before) end = index + 1 + patience_;
    }
  }

  // Tries `edit` on ranges of every width, widest first. `measure` gives the length, which may shrink.
  template <class Measure, class Change>
  void sweep(const Measure& measure, const Change& edit) {
    for (std::size_t width = std::bit_ceil(measure()); width > 0; width /= 2) {
      for (std::optional<std::size_t> next = 0; next;) {
        const std::size_t count = measure();
        const std::size_t windows = (count + width - 1) / width;
        next = shrinker_.keep_first(
            *next, std::min(windows, *next + patience_), [&](std::size_t index, ParsedInput& input) {
              edit(IndexRange{index * width, std::min(count, (index + 1) * width)}, input);
            });
        if (next && measure() == count) ++*next;
      }
    }
  }

  void drop(std::size_t sequence, IndexRange window, ParsedInput& input) const {
    Sequence found = finder_.find(input, sequence).value();
    found.keep(window.others_among(found.length()));
  }

  void shorten(std::size_t sequence) {
    sweep([&] { return length_of(sequence).value_or(0); },
          [&](IndexRange window, ParsedInput& input) { drop(sequence, window, input); });
  }

  // In depth-first order, a window of vertices tends to be connected, such as the far end of a path.
  void number_vertices_in_order() {
    const auto order_of = [&](std::size_t sequence, ParsedInput& input) {
      std::optional<Sequence> found = finder_.find(input, sequence);
      return found && found->scope && found->length() > 0 ? found->scope->depth_first_order() : Indices{};
    };
    for (std::size_t sequence = 1; sequence <= kFirstPatience; ++sequence) {
      const Indices order = inspect_best([&](ParsedInput& input) { return order_of(sequence, input); });
      if (std::ranges::is_sorted(order)) continue;
      const auto reorder = [&](std::size_t /*index*/, ParsedInput& input) {
        finder_.find(input, sequence).value().keep(order);
      };
      shrinker_.keep_first(0, 1, reorder, /*must_be_lighter=*/false);
      copy_weight_.reset();
    }
  }

  // A shorter list may still overflow a sum if its values are raised to their limits.
  void shorten_with_extreme_values(std::size_t sequence) {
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
        for (InputValue* value : values_of(input.root, extremes[index].first))
          value->number = extremes[index].second;
      });
    }
  }

  [[nodiscard]] std::size_t count_values(FieldId field) {
    return inspect_best([&](ParsedInput& input) { return values_of(input.root, field).size(); });
  }

  // A number that drops below its bound is clamped by ParsedInput::repair.
  void lower_numbers(FieldId field) {
    if (field == layout_.count_field) return;
    const auto all = [field](ParsedInput& input) { return values_of(input.root, field); };
    sweep([&] { return count_values(field); },
          [&](IndexRange window, ParsedInput& input) {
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

  // First lowers all equal values together, since the failure may depend on their being equal.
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
                             [&](const InputValue* value) { return value->number == one[0]->number; });
      }
      return equals;
    };
    if (inspect_best(with_equals).size() > 1) lower_together(with_equals, unit);
    lower_together(alone, unit);
  }

  // Replaces the values by their ranks, and divides them by constants. Both edits preserve their order.
  template <class Select>
  void lower_in_proportion(const Select& select, Integer unit) {
    if (unit == 1) {
      shrinker_.keep_first(0, 2,
                           [&](std::size_t first, ParsedInput& input) { rank(select(input), first, false); });
    }
    constexpr std::array<Integer, 4> kDivisors{1000, 10, 2, 1};
    for (std::optional<std::size_t> next = 0; next;) {
      next = shrinker_.keep_first(*next, kDivisors.size(), [&](std::size_t index, ParsedInput& input) {
        for (InputValue* value : select(input))
          value->number = value->number / unit / kDivisors[index] * unit;
      });
    }
  }

  // Tries the smallest numbers, then binary-searches by subtracting each power of two in turn.
  template <class Select>
  void lower_together(const Select& select, Integer unit) {
    constexpr std::size_t kSmallNumbers = 4;
    const auto set_to = [&](std::size_t small, ParsedInput& input) {
      for (InputValue* value : select(input)) value->number = unit * small;
    };
    if (shrinker_.keep_first(0, kSmallNumbers, set_to)) return;
    Integer largest = 0;
    for (const InputValue* value : inspect_best(select))
      largest = std::max(largest, magnitude_of(value->number));
    const std::size_t bits = std::bit_width(static_cast<std::uint64_t>(largest / unit));
    const auto subtract = [&](std::size_t index, ParsedInput& input) {
      const Integer amount = unit << (bits - 1 - index);
      for (InputValue* value : select(input)) value->number -= std::clamp(value->number, -amount, amount);
    };
    for (std::size_t next = 0; const auto kept = shrinker_.keep_first(next, bits, subtract);)
      next = *kept + 1;
  }

  void simplify_texts(FieldId field) {
    const std::string& alphabet = layout_.fields[field].letters;
    const auto simplify = [&](std::size_t place) {
      const auto text_in = [=](ParsedInput& input) { return &values_of(input.root, field).at(place)->text; };
      const auto measure = [&] {
        return place < count_values(field) ? letters_of(*inspect_best(text_in)).size() : 0;
      };
      const auto replace_by = [&](const std::string& letter) {
        sweep(measure, [&](IndexRange window, ParsedInput& input) {
          replace_letters(*text_in(input), window, letter);
        });
      };
      replace_by("");
      if (measure() > 0)
        replace_by(
            std::string(std::ranges::min(letters_of(alphabet.empty() ? *inspect_best(text_in) : alphabet))));
    };
    for_each_with_patience([&](std::size_t place) { return place < count_values(field); }, simplify);
  }

  Shrinker& shrinker_;
  const Layout& layout_;
  const SequenceFinder finder_;
  std::size_t patience_ = kFirstPatience;
  ParsedInput copy_;
  std::optional<InputSize> copy_weight_;
};

}  // namespace

void shrink(Shrinker& shrinker) { Editor(shrinker).run(); }

}  // namespace casemill::stress
