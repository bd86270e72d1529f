#include "pipeline/gen/input_generator.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/cases/conditions/condition_checker.h"
#include "pipeline/gen/case_generator.h"
#include "pipeline/gen/rejected_case.h"

namespace casemill {
namespace {

constexpr int kMaxAttempts = 300;
// Later attempts use values of any size, because some games are lost only with small heaps.
constexpr int kAttemptsInStyle = 24;
// After this many consecutive cases with the wrong winner, any winner is accepted. The limits may allow only
// one winner, as with a single heap of Nim.
constexpr int kMissesBeforeGivingUp = 20;
// The search for the wanted winner stops after discarding this much text.
constexpr std::size_t kMaxWastedBytes = 4 << 20;

// While conditions keep failing, ranges are narrowed after this many attempts, or after each long attempt.
constexpr int kAttemptsPerNarrowing = 6;
constexpr std::size_t kLongAttempt = 1 << 14;
constexpr std::size_t kMaxBytesPerValidCase = 128 << 20;

// Generates each case repeatedly until it satisfies the conditions and has the wanted winner.
class InputGenerator {
 public:
  InputGenerator(const Problem& problem, const CaseSolver* solver, const FilePlan& plan,
                 const TextSink& write, std::size_t formatting_threads)
      : layout_(problem.gen_layout),
        plan_(plan),
        random_(plan.seed, plan.number),
        text_(write, formatting_threads),
        generator_(problem, solver, plan, random_, text_),
        file_sums_(layout_),
        totals_(layout_.totals.size()) {}

  std::string generate() && {
    if (layout_.header_steps > 0) add_case();
    text_.add_lines(layout_.opening(plan_.cases));
    for (std::uint64_t index = 0; index < plan_.cases; ++index) {
      // Each pair of cases has a win and a loss, in random order. Files with a single case alternate.
      attempt_.wants_loss = plan_.cases == 1 ? plan_.number % 2 == 1
                            : index % 2 == 0 ? random_.one_in(2)
                                             : !attempt_.wants_loss;
      attempt_.case_number = index + 1;
      text_.flush_if_long();
      add_case();
    }
    if (const Field* field = plan_.exceeds_limits ? nullptr : file_sums_.over_total())
      throw io::Error(fmt::format("cannot keep {} within the total of \"{}\"", plan_.name, field->name));
    text_.add_lines(layout_.closing());
    text_.finish();
    return std::move(why_smaller_);
  }

 private:
  // A valid case, and what it adds to the file's totals.
  struct Candidate {
    std::string text;
    FieldSums sums;
    std::vector<Integer> amounts;
  };

  void add_case() {
    std::string reason;
    while (!search(reason)) {
      // The plan may cap every length at 0, which makes a case look like the terminator or leaves it without
      // a required value. So raise the cap, and raise it further if there are conditions.
      Integer& cap = attempt_.least_length_cap;
      if (!text_.can_roll_back() || cap >= (layout_.needs_whole_cases() ? 1024 : 2)) {
        throw io::Error(fmt::format("cannot make a valid {} for {}: {}",
                                    attempt_.case_number == 0 ? "header" : "case", plan_.name, reason));
      }
      cap = cap == 0 ? 2 : 8 * cap;
      generator_.narrowing().reset();
    }
  }

  // Returns whether a valid case was added, whoever wins it. If not, `reason` holds the last error.
  bool search(std::string& reason) {
    std::optional<Candidate> fallback;  // A valid case with the wrong winner.
    int& misses = misses_in_a_row_[attempt_.wants_loss ? 1 : 0];
    // The smallest case and the first case at the limits are wanted whoever wins them.
    const bool any_winner = plan_.style == Style::kLowest || generator_.is_first_at_limits(attempt_) ||
                            misses >= kMissesBeforeGivingUp;
    std::size_t wasted = 0;
    for (int tries = 0; tries < kMaxAttempts; ++tries) {
      const bool lacks_valid_case = layout_.needs_whole_cases() && !fallback;
      if (wasted >= (lacks_valid_case ? kMaxBytesPerValidCase : kMaxWastedBytes)) break;
      begin_attempt(tries, lacks_valid_case);
      try {
        const bool has_wanted_winner = generator_.draw(attempt_);
        check_whole_case();
        record_valid_case(tries, reason);
        if (has_wanted_winner) misses = 0;
        if (has_wanted_winner || any_winner || !text_.can_roll_back()) {
          add_to_totals(generator_.sums(), amounts_);
          return true;
        }
        if (!fallback) fallback = {std::string(text_.latest_case()), generator_.sums(), amounts_};
      } catch (const RejectedCase& end) {
        reason = end.reason;
        if (lacks_valid_case && should_narrow(tries)) generator_.narrowing().tighten(end);
      }
      if (!text_.can_roll_back()) return false;
      wasted += text_.latest_case().size();
      text_.roll_back();
    }
    if (!fallback) return false;
    text_.add_lines(fallback->text);
    ++misses;
    add_to_totals(fallback->sums, fallback->amounts);
    return true;
  }

  void begin_attempt(int tries, bool lacks_valid_case) {
    attempt_.style = tries < kAttemptsInStyle ? plan_.style : Style::kAnySize;
    // The figure may be what violates a condition, as when two sorted permutations must differ.
    const bool drops_figure = tries > 0 && lacks_valid_case && plan_.figure != DataShape::kAny;
    attempt_.figure = drops_figure ? DataShape::kRandom : plan_.figure;
    text_.begin_case();
  }

  [[nodiscard]] bool should_narrow(int tries) const {
    return (tries + 1) % kAttemptsPerNarrowing == 0 ||
           (tries > 0 && text_.latest_case().size() > kLongAttempt);
  }

  void record_valid_case(int tries, const std::string& latest_failure) {
    if (!layout_.needs_whole_cases()) return;
    for (FieldId field = 0; plan_.lengths_at_cap && why_smaller_.empty() && field < plan_.fields.size();
         ++field) {
      if (plan_.fields[field].sets_a_length && generator_.narrowing().halvings_of(field) > 0)
        why_smaller_ = latest_failure;
    }
    if (tries == 0) generator_.narrowing().loosen();
  }

  void add_to_totals(const FieldSums& sums, std::span<const Integer> amounts) {
    file_sums_.add(sums);
    for (std::size_t total = 0; total < amounts.size(); ++total) totals_[total] += amounts[total];
  }

  // Runs the same checks as `validate`. A case may use an equal share of what remains of each total.
  void check_whole_case() {
    if (!layout_.needs_whole_cases()) return;
    const bool is_header = attempt_.case_number == 0;
    ConditionChecker checker(layout_, generator_.header(), generator_.values(), 1);
    const auto give_up_on = [](const std::vector<FieldId>& fields) {
      return [&fields](std::size_t /*row*/, const auto& describe) {
        throw RejectedCase{describe().message, fields};
      };
    };
    for (const Condition& condition : layout_.conditions) {
      if (layout_.is_of_header(condition) == is_header)
        checker.check(condition, {}, give_up_on(condition.fields));
    }
    amounts_.clear();
    for (std::size_t index = 0; index < totals_.size() && !is_header && !plan_.exceeds_limits; ++index) {
      const Total& total = layout_.totals[index];
      const std::vector fields(total.amount.fields().begin(), total.amount.fields().end());
      const Integer amount = amounts_.emplace_back(checker.sum(total.amount, give_up_on(fields)));
      const Integer cases_left = plan_.cases - attempt_.case_number + 1;
      Integer room = 0;
      if (__builtin_sub_overflow(total.limit, totals_[index], &room) || amount > room / cases_left ||
          amount < -kLargestAmount)
        throw RejectedCase{fmt::format("it takes more than its share of the total of {}",
                                       io::printable(total.amount.text())),
                           fields};
    }
  }

  static constexpr Integer kLargestAmount = Integer{1} << 86;  // Sums of these cannot overflow.

  const Layout& layout_;
  const FilePlan& plan_;
  Random random_;
  InputText text_;
  CaseGenerator generator_;

  CaseRequest attempt_;
  std::array<int, 2> misses_in_a_row_{};  // For wanted wins, then for wanted losses.
  std::string why_smaller_;               // The first error that made a case smaller than planned.
  FieldSums file_sums_;
  std::vector<Integer> totals_;   // The running sum for each of the layout's totals.
  std::vector<Integer> amounts_;  // What the last case adds to each total.
};

}  // namespace

std::string generate_input(const Problem& problem, const CaseSolver* solver, const FilePlan& plan,
                           const TextSink& write, std::size_t formatting_threads) {
  return InputGenerator(problem, solver, plan, write, formatting_threads).generate();
}

}  // namespace casemill
