#include "pipeline/validate/condition_validator.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/validate/findings.h"
#include "pipeline/validate/value_locator.h"

namespace casemill {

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

  ValueLocator locator(layout_);
  for (const auto& [breach, case_number, count] : breaches_) {
    locator.request(case_number, breach.spot);
    if (breach.earlier) locator.request(case_number, breach.earlier);
  }
  locator.read(test, reading_);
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
