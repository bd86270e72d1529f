#include "pipeline/gen/input_generator.h"

#include <fmt/format.h>

#include <charconv>

#include "pipeline/gen/field_sums.h"
#include "pipeline/gen/steering.h"

namespace casemill {
namespace {

using Kind = Step::Kind;
using solvers::View;

constexpr std::size_t kFlushBytes = 1 << 20;
constexpr std::size_t kListBlock = 1 << 15;
constexpr int kMostAttempts = 300;
// After this many, values of any size are drawn, since some games are lost only for small heaps.
constexpr int kAttemptsInStyle = 24;
// The limits may allow only one winner, as with a single heap of Nim.
constexpr int kMissesBeforeGivingUp = 20;
// The search for the wanted winner ends once it has drawn this much text.
constexpr std::size_t kMostWastedBytes = 4 << 20;

constexpr Integer kRelaxedLength = 2;

// This attempt at a case cannot be completed.
struct DeadEnd {
  std::string reason;
};

// A case is drawn, played, and drawn again if it has the wrong winner. One too long to hold back is steered
// block by block as it is written.
class InputGenerator {
 public:
  InputGenerator(const Problem& problem, const GameSolver* solver, const FilePlan& plan,
                 const std::function<void(std::string_view)>& write)
      : layout_(problem.layout),
        solver_(solver),
        plan_(plan),
        write_(write),
        random_(plan.seed, plan.number),
        cursor_(layout_),
        case_sums_(layout_),
        file_sums_(layout_) {}

  void generate() {
    text_ = layout_.opening(plan_.cases);
    for (std::uint64_t index = 0; index < plan_.cases; ++index) {
      // Each pair of cases has one of each, in random order. Files of one case take turns.
      wants_loss_ = plan_.cases == 1 ? plan_.number % 2 == 1
                    : index % 2 == 0 ? random_.one_in(2)
                                     : !wants_loss_;
      cursor_.case_number = index + 1;
      if (text_.size() >= kFlushBytes) flush();
      add_case();
      file_sums_.add(case_sums_);
    }
    if (const Field* field = plan_.passes_limits ? nullptr : file_sums_.past_its_total())
      throw io::Error(fmt::format("cannot keep {} within the total of \"{}\"", plan_.name, field->name));
    text_ += layout_.closing();
    flush();
  }

  // ---- For run_steps
  bool on_field(const Step& step) {
    if (step.kind == Kind::kWord) {
      add_word(step.field);
    } else {
      add_integers(step, step.kind == Kind::kList ? length_of(step) : 1);
    }
    return true;
  }
  void on_line_end() { end_line(); }
  [[nodiscard]] std::uint64_t on_repeat(const Step& step) const { return length_of(step); }

 private:
  void flush() {
    write_(text_);
    text_.clear();
    case_start_.reset();
  }

  void add_case() {
    std::size_t wasted = 0;
    std::optional<std::pair<std::string, FieldSums>> fallback;  // A valid case with the wrong winner.
    std::string reason;
    int& misses = misses_in_a_row_[wants_loss_ ? 1 : 0];
    // The smallest case and the first at the limits are wanted whoever wins them.
    const bool any_winner =
        plan_.style == Style::kLowest || is_first_at_limits() || misses >= kMissesBeforeGivingUp;
    for (int attempt = 0; attempt < kMostAttempts && wasted < kMostWastedBytes; ++attempt) {
      style_ = attempt < kAttemptsInStyle ? plan_.style : Style::kAnySize;
      case_start_ = text_.size();
      try {
        const bool is_as_wanted = draw_case();
        if (is_as_wanted) misses = 0;
        if (is_as_wanted || any_winner || !case_start_) return;
        if (!fallback) fallback.emplace(text_.substr(*case_start_), case_sums_);
      } catch (const DeadEnd& end) {
        reason = end.reason;
      }
      if (!case_start_) break;
      wasted += text_.size() - *case_start_;
      text_.resize(*case_start_);
    }
    // The plan may hold every length at 0, where a case would be the terminator or lack a value that it
    // needs.
    if (!fallback && case_start_ && std::exchange(least_length_cap_, kRelaxedLength) == 0) return add_case();
    if (!fallback || !case_start_)
      throw io::Error(fmt::format("cannot make a valid case for {}: {}", plan_.name, reason));
    text_ += fallback->first;
    case_sums_ = fallback->second;
    ++misses;
  }

  [[nodiscard]] bool is_first_at_limits() const {
    return plan_.style == Style::kAtLimits && cursor_.case_number == 1;
  }

  // Returns whether it has the wanted winner.
  bool draw_case() try {
    std::ranges::fill(cursor_.counts, 0);
    cursor_.remembered.clear();
    part_.clear();
    game_.reset();
    starts_line_ = true;
    case_sums_.clear();
    is_terminator_ = false;
    StepPosition position;
    run_steps(std::span(layout_.steps).first(layout_.terminator_steps), position, *this);
    is_terminator_ = layout_.framing == Framing::kZero && case_sums_.has_only_zero_integers();
    run_steps(layout_.steps, position, *this);
    if (std::exchange(is_terminator_, false)) throw DeadEnd{"its first line would end the input"};
    if (const Field* field = case_sums_.lacking_a_nonzero())
      throw DeadEnd{fmt::format("\"{}\" has no value other than 0", field->name)};
    return solver_ == nullptr || solver_->decide(game(), part_, unused_answers_) != wants_loss_;
  } catch (const solvers::UnusableHeap& unusable) {
    throw DeadEnd{solver_->failure_for(unusable).message};
  } catch (const Failure& failure) {
    throw DeadEnd{failure.message};
  }

  [[nodiscard]] std::uint64_t length_of(const Step& step) const {
    const Integer length = step.length.evaluate(cursor_.values);
    if (length < 0 || length > UINT64_MAX)
      throw DeadEnd{fmt::format("the length {} is out of range", step.length.text)};
    return static_cast<std::uint64_t>(length);
  }

  const BoundGame& game() { return game_ ? *game_ : game_.emplace(solver_->bind(cursor_)); }

  [[nodiscard]] bool is_heaps(FieldId field) const {
    return solver_ != nullptr && solver_->spec().heaps == field;
  }
  [[nodiscard]] bool is_misere_trap(FieldId field) const {
    return is_heaps(field) && style_ == Style::kTraps && solver_->spec().misere;
  }

  ValueDrawer drawer_for(FieldId id) {
    const Field& field = layout_.fields[id];
    const FilePlan::Allowance& allowance = plan_.fields[id];
    Integer high = allowance.sets_a_length ? std::max(allowance.cap, least_length_cap_) : allowance.cap;
    if (field.bounds.high && !allowance.ignores_high_limit)
      high = std::min(high, field.bounds.high->evaluate(cursor_.values));
    Integer low = field.bounds.low ? std::max(allowance.floor, field.bounds.low->evaluate(cursor_.values))
                                   : std::min(allowance.floor, high);
    if (low > high) throw DeadEnd{fmt::format("no value of \"{}\" is within its limits", field.name)};

    if (allowance.sets_a_length) {
      const bool is_at_cap = plan_.lengths_at_cap && least_length_cap_ == 0;
      const bool is_fixed = style_ == Style::kLowest || style_ == Style::kAnySize;
      return {is_fixed && !is_at_cap ? style_ : Style::kRandom, is_at_cap ? high : low, high, random_};
    }
    if (style_ == Style::kRandom && !field.is_list() && !is_heaps(id) && random_.one_in(2))
      return {Style::kAnySize, low, high, random_};
    if (is_first_at_limits() && style_ == plan_.style && !field.is_list())
      return {style_, high, high, random_};
    if (is_misere_trap(id)) return {style_, low, high, random_, std::array<std::uint64_t, 1>{1}};
    if (style_ != Style::kTraps || !is_heaps(id) || solver_->keeps_cases())
      return {style_, low, high, random_};
    if (game().owner || traps_limit_ != high)
      traps_ = game().rule->traps(static_cast<std::uint64_t>(traps_limit_ = high));
    return {style_, low, high, random_, traps_};
  }

  void add_integers(const Step& step, std::uint64_t count) {
    if (count == 0) return;
    ValueDrawer drawer = drawer_for(step.field);
    bool needs_nonzero = layout_.fields[step.field].needs_nonzero && cursor_.counts[step.field] == 0;
    if (drawer.low() < 0) return add_signed_integers(step, count, drawer, needs_nonzero);
    const bool is_strip = is_heaps(step.field) && solver_->spec().view == View::kStrip;
    while (count > 0) {
      // The last block is never left too short to steer.
      block_.resize(is_strip || count < 2 * kListBlock ? count : kListBlock);
      count -= block_.size();
      if (is_strip) {
        draw_squares(drawer);
      } else {
        drawer.fill(block_);
      }
      if (is_heaps(step.field)) shape_heaps(step.field, drawer, count == 0);
      if (std::exchange(needs_nonzero, false) &&
          std::ranges::all_of(block_, [](std::uint64_t value) { return value == 0; })) {
        block_[random_.up_to(block_.size() - 1)] =
            static_cast<std::uint64_t>(std::min<Integer>(wants_loss_ ? 2 : 1, drawer.high()));
      }
      note_block(step.field);
      write_block(step.one_per_line);
    }
  }

  void add_signed_integers(const Step& step, std::uint64_t count, ValueDrawer& drawer, bool needs_nonzero) {
    for (; count > 0; --count, needs_nonzero = false, ++cursor_.counts[step.field]) {
      const Integer value = drawer.draw();
      cursor_.values[step.field] = value == 0 && needs_nonzero ? -1 : value;
      case_sums_.add<Integer>(step.field, {&cursor_.values[step.field], 1});
      write_token(fmt::to_string(cursor_.values[step.field]));
      if (step.one_per_line) end_line();
    }
  }

  void draw_squares(ValueDrawer& drawer) {
    if (drawer.high() - drawer.low() + 1 < block_.size()) throw DeadEnd{"there are more coins than squares"};
    // Steering needs the rule, whose parameters may be yet to come.
    const GameSpec& spec = solver_->spec();
    const bool can_steer = std::max({layout_.remembered, spec.min.field, spec.max.field}) < spec.heaps;
    draw_strip(can_steer ? game() : BoundGame{}, block_, can_steer && wants_loss_, drawer, random_);
  }

  void shape_heaps(FieldId field, ValueDrawer& drawer, bool is_last_block) {
    if (is_misere_trap(field)) {
      // All ones, or all but one: the two places where misère play departs from normal play.
      if (is_last_block && !wants_loss_ && random_.one_in(2))
        block_.back() = static_cast<std::uint64_t>(random_.between(drawer.low(), drawer.high()));
    } else if (wants_loss_ && !solver_->keeps_cases() && style_ != Style::kEqual &&
               style_ != Style::kLowest && !plan_.fields[field].sets_a_length) {
      steer_to_loss(game(), block_, cursor_.counts[field], part_.tally.sum, drawer, random_);
    }
  }

  void note_block(FieldId field) {
    if (layout_.remembered == field)
      for (const std::uint64_t amount : block_) cursor_.remembered.push_back(amount);
    case_sums_.add<std::uint64_t>(field, block_);
    cursor_.values[field] = block_.back();
    if (is_heaps(field)) add_heaps(block_, cursor_.counts[field]);
    cursor_.counts[field] += block_.size();
  }

  void add_heaps(std::span<const std::uint64_t> numbers, std::uint64_t index) {
    if (solver_->keeps_cases()) {
      part_.numbers.insert(part_.numbers.end(), numbers.begin(), numbers.end());
    } else {
      fold(game(), numbers, index, part_.tally);
    }
  }

  void add_word(FieldId field) {
    const std::string& letters = layout_.fields[field].letters;
    std::string word(static_cast<std::size_t>(drawer_for(field).draw()), letters[0]);
    // A favourite letter gives long runs.
    const char favourite = letters[random_.up_to(letters.size() - 1)];
    const std::uint64_t stray_one_in = style_ == Style::kEqual ? UINT64_MAX : style_ == Style::kTraps ? 8 : 1;
    for (char& letter : word)
      letter = random_.one_in(stray_one_in) ? letters[random_.up_to(letters.size() - 1)] : favourite;
    if (is_heaps(field))
      solvers::for_each_run(word, solver_->spec().letter,
                            [&](const solvers::ViewedHeap& run) { add_heaps(std::span(&run.size, 1), 0); });
    case_sums_.add<std::size_t>(field, std::array{word.size()});
    write_token(word);
  }

  void write_token(std::string_view token) {
    if (!std::exchange(starts_line_, false)) text_ += ' ';
    text_ += token;
    flush_if_long();
  }

  void write_block(bool one_per_line) {
    constexpr std::size_t kLongestValue = 21;
    digits_.reserve(block_.size() * kLongestValue);
    char* end = digits_.data();
    for (const std::uint64_t value : block_) {
      end = value <= UINT32_MAX
                ? std::to_chars(end, end + kLongestValue, static_cast<std::uint32_t>(value)).ptr
                : std::to_chars(end, end + kLongestValue, value).ptr;
      *end++ = one_per_line ? '\n' : ' ';
    }
    write_token({digits_.data(), end - 1});
    if (one_per_line) end_line();
  }

  void end_line() {
    text_ += '\n';
    starts_line_ = true;
    flush_if_long();
  }

  void flush_if_long() {
    if (text_.size() - case_start_.value_or(0) >= kFlushBytes && !is_terminator_) flush();
  }

  const Layout& layout_;
  const GameSolver* solver_;
  const FilePlan& plan_;
  const std::function<void(std::string_view)>& write_;
  Random random_;

  std::string text_;
  std::optional<std::size_t> case_start_;  // Empty once part of the case has been written.
  bool starts_line_ = true;
  bool is_terminator_ = false;  // The case would be read as that, and so must be taken back.
  io::Buffer<char> digits_;

  bool wants_loss_ = false;
  std::array<int, 2> misses_in_a_row_{};  // For wins, then losses.
  Style style_ = Style::kRandom;
  Cursor cursor_;
  FieldSums case_sums_;
  FieldSums file_sums_;
  Integer least_length_cap_ = 0;  // Raised once the plan's own caps have left no valid case.
  CasePart part_;
  std::optional<BoundGame> game_;
  std::vector<std::uint64_t> block_;
  std::vector<std::uint64_t> traps_;
  Integer traps_limit_ = -1;
  AnswerText unused_answers_;
};

}  // namespace

void generate_input(const Problem& problem, const GameSolver* solver, const FilePlan& plan,
                    const std::function<void(std::string_view)>& write) {
  InputGenerator(problem, solver, plan, write).generate();
}

}  // namespace casemill
