#include "pipeline/validate/condition_validator.h"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "io/base/quoting.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/validate/findings.h"

namespace casemill {
namespace {

// Finds the lines and columns of the requested values in one pass over a file. It skips in bulk any run of
// tokens that holds no requested value.
class ValueLocator final : private CaseVisitor {
 public:
  // A special case number that requests the end of the file.
  static constexpr std::uint64_t kEndOfFile = UINT64_MAX;

  explicit ValueLocator(const Reading& reading) : CaseVisitor(kParseOnly), reading_(reading) {}

  // The header is case 0. If `spot` is empty or the case has no such value, the case's start is used.
  void request(std::uint64_t case_number, std::optional<ValueLocation> spot) {
    requests_.try_emplace(key_of(case_number, spot));
    requests_.try_emplace(key_of(case_number, {}));
  }

  // Locates the requested values, stopping at any error in the file. Finds nothing in a stream, which cannot
  // be read twice. Throws io::Error.
  void read(const io::TestFile& test) try {
    if (test.is_stream()) return;
    const std::uint64_t last_case = std::get<0>(requests_.rbegin()->first);
    requests_[key_of(0, {})] = lines_.position();
    walk_serially(test.open(), reading_, [&](Walker& walker) {
      walker_ = &walker;
      counted_ = 0;
      walker.walk(*this);
      count_lines_to(walker.chunk().text.size());
      return current_case() <= last_case;
    });
    requests_[key_of(kEndOfFile, {})] = lines_.position();
  } catch (const Failure&) {
    return;  // The failure has already been reported, and follows every requested value.
  }

  [[nodiscard]] std::optional<io::TextPosition> position_of(std::uint64_t case_number,
                                                            std::optional<ValueLocation> spot) const {
    const auto& position = requests_.at(key_of(case_number, spot));
    return position ? position : requests_.at(key_of(case_number, {}));
  }

 private:
  using Key = std::tuple<std::uint64_t, FieldId, std::uint64_t>;  // A case, a field and an index.

  // A special field that stands for the start of a case.
  static constexpr FieldId kCaseStart = SIZE_MAX;

  void on_case_begin(std::size_t token) override { record(kCaseStart, 0, token); }
  void on_integer(FieldId field, Integer /*value*/, std::uint64_t index, std::size_t token) override {
    record(field, index, token);
  }
  void on_real(FieldId field, const Real& /*value*/, std::uint64_t index, std::size_t token) override {
    record(field, index, token);
  }
  void on_text(FieldId field, std::string_view /*text*/, std::uint64_t index, std::size_t token) override {
    record(field, index, token);
  }

  bool on_values(FieldId field, TokenRun run, std::uint64_t index) override {
    return requests_.lower_bound({current_case(), field, index}) ==
           requests_.lower_bound({current_case(), field, index + run.size});
  }

  bool on_rounds(const Rounds& rounds) override {
    return std::ranges::all_of(rounds.columns, [&](const Rounds::Column& column) {
      const FieldId field = column.step->field;
      return on_values(field, {0, rounds.count * column.width}, walker_->cursor().counts[field]);
    });
  }

  std::size_t on_plain_cases(std::span<const solvers::Slice> lists) override {
    const auto next = requests_.lower_bound({current_case() + 1, 0, 0});
    if (next == requests_.end()) return lists.size();
    return std::min<std::uint64_t>(lists.size(), std::get<0>(next->first) - current_case() - 1);
  }

  [[nodiscard]] std::uint64_t current_case() const { return walker_->cursor().case_number; }

  [[nodiscard]] Key key_of(std::uint64_t case_number, std::optional<ValueLocation> spot) const {
    if (!spot) return {case_number, kCaseStart, 0};
    return {spot->field < reading_.layout->header_fields ? 0 : case_number, spot->field, spot->index};
  }

  void record(FieldId field, std::uint64_t index, std::size_t token) {
    const auto found = requests_.find({current_case(), field, index});
    if (found == requests_.end()) return;
    count_lines_to(std::max(walker_->offset_of(token), counted_));
    found->second = lines_.position();
  }

  void count_lines_to(std::size_t offset) {
    lines_.advance(walker_->chunk().text.substr(counted_, offset - counted_));
    counted_ = offset;
  }

  const Reading& reading_;
  std::map<Key, std::optional<io::TextPosition>> requests_;
  io::LineCounter lines_;
  Walker* walker_ = nullptr;  // Valid only while a chunk is walked.
  std::size_t counted_ = 0;   // The offset in the chunk that `lines_` has reached.
};

}  // namespace

std::vector<Audit::Row> ConditionValidator::blank_rows(const Layout& layout) {
  std::vector<Audit::Row> rows;
  for (const Total& total : layout.totals) {
    const int decimals = total.amount.type().decimals;
    rows.push_back({.name = "total of " + io::printable(total.amount.text()),
                    .high_limit = decimal_text(total.limit, decimals),
                    .decimals = decimals});
  }
  for (const Condition& condition : layout.conditions)
    std::ranges::move(shape_rows(condition), std::back_inserter(rows));
  return rows;
}

ConditionValidator::ConditionValidator(const Reading& reading)
    : reading_(reading),
      layout_(*reading.layout),
      blank_rows_(blank_rows(layout_)),
      first_rows_{layout_.totals.size()},
      rows_(blank_rows_),
      sums_(layout_.totals.size()),
      breaches_(layout_.totals.size() + layout_.conditions.size()) {
  for (const Condition& condition : layout_.conditions)
    first_rows_.push_back(first_rows_.back() + shape_rows(condition).size());
}

void ConditionValidator::check_header() { check({.count = 1}, true); }

void ConditionValidator::check(const CollectedCases& cases) {
  if (cases.count > 0) check(cases, false);
}

void ConditionValidator::check(const CollectedCases& cases, bool of_header) {
  ConditionChecker checker(layout_, header_, cases.values, cases.count);
  const auto report_to = [&](std::size_t rule) {
    return [this, rule, &cases](std::size_t row, const auto& describe) {
      add_breach(rule, cases.first + row, describe);
    };
  };
  std::vector<Integer> sums(sums_.size());
  for (std::size_t total = 0; total < sums.size() && !of_header; ++total)
    sums[total] = checker.sum(layout_.totals[total].amount, report_to(total));
  std::vector<Audit::Row> rows = blank_rows_;
  for (std::size_t index = 0; index < layout_.conditions.size(); ++index) {
    const Condition& condition = layout_.conditions[index];
    if (layout_.is_of_header(condition) != of_header) continue;
    const auto shapes =
        std::span(rows).subspan(first_rows_[index], first_rows_[index + 1] - first_rows_[index]);
    checker.check(condition, shapes, report_to(sums.size() + index));
  }

  const std::scoped_lock lock(mutex_);
  for (std::size_t row = 0; row < rows.size(); ++row) rows_[row].merge(rows[row]);
  for (std::size_t total = 0; total < sums.size(); ++total) {
    if (__builtin_add_overflow(sums_[total], sums[total], &sums_[total]))
      throw Failure(Severity::kBadData,
                    fmt::format("the {} {}", rows[total].name, EvaluationError::overflow().what()));
  }
}

void ConditionValidator::add_breach(std::size_t rule, std::uint64_t case_number,
                                    const std::function<BrokenCondition()>& describe) {
  Breaches& known = breaches_[rule];
  std::unique_lock lock(mutex_);
  if (known.count++ > 0 && known.case_number < case_number) return;
  known.case_number = case_number;
  lock.unlock();
  BrokenCondition breach = describe();
  lock.lock();
  if (known.case_number == case_number) known.first = std::move(breach);
}

std::vector<Audit::Row> ConditionValidator::finish(const io::TestFile& test, FileResult& result) {
  const bool is_readable = !result.has_failed();
  // Drop violations that follow a read failure, so that the result does not depend on where chunks end.
  std::erase_if(breaches_,
                [&](const Breaches& found) { return found.count == 0 || found.case_number > result.cases; });
  for (std::size_t total = 0; total < sums_.size() && is_readable; ++total) {
    Audit::Row& row = rows_[total];
    const Integer sum = sums_[total];
    row.coverage = {true, sum, sum, false, sum >= layout_.totals[total].limit};
    if (sum <= layout_.totals[total].limit) continue;
    breaches_.push_back({{fmt::format("the {} over the file is {}, above the limit of {}", row.name,
                                      decimal_text(sum, row.decimals), row.high_limit)},
                         ValueLocator::kEndOfFile,
                         1});
  }
  if (breaches_.empty()) return rows_;

  ValueLocator locator(reading_);
  for (const auto& [breach, case_number, count] : breaches_) {
    locator.request(case_number, breach.spot);
    if (breach.earlier) locator.request(case_number, breach.earlier);
  }
  locator.read(test);
  for (const auto& [breach, case_number, count] : breaches_) {
    const bool is_of_case = case_number != 0 && case_number != ValueLocator::kEndOfFile;
    Failure failure(breach.severity,
                    is_of_case ? fmt::format("case {}: {}", case_number, breach.message) : breach.message,
                    is_of_case ? case_number : 0);
    failure.position = locator.position_of(case_number, breach.spot);
    if (const auto earlier = breach.earlier ? locator.position_of(case_number, breach.earlier) : std::nullopt)
      failure.message += fmt::format(" at line {}, column {}", earlier->line, earlier->column);
    if (is_readable && breach.severity == Severity::kBadData) failure.message += more_like_it(count);
    result.fail(std::move(failure));
  }
  return rows_;
}

}  // namespace casemill
