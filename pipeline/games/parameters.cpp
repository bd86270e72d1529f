#include "pipeline/games/parameters.h"

#include "pipeline/games/failures.h"
#include "pipeline/games/naturals.h"

namespace casemill {

using expression::Batch;

Parameters::Parameters(const GameSpec& game, const Batch& positions)
    : slots_(game.parameters), values_(slots_.size()), inputs_(slots_.empty() ? 0 : slots_.back() + 1) {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    values_[index].append(positions.item(slots_[index], 0));
    inputs_[slots_[index]] = {.values = &values_[index], .is_shared = true};
  }
}

bool Parameters::matches(const Batch& positions) const {
  return std::ranges::all_of(slots_,
                             [&](FieldId slot) { return batch().item(slot, 0) == positions.item(slot, 0); });
}

std::size_t Parameters::memory() const {
  std::size_t bytes = 0;
  for (const expression::Values& values : values_) bytes += values.numbers.size() * sizeof(std::int64_t);
  return bytes;
}

std::size_t count_rows_with_same_rule(const GameSpec& game, const Batch& positions) {
  const auto is_shared = [&](FieldId slot) { return positions.inputs[slot].is_shared; };
  if (std::ranges::all_of(game.parameters, is_shared)) return positions.rows;
  std::size_t rows = 1;
  const auto is_same = [&](FieldId slot) {
    return is_shared(slot) || positions.item(slot, rows) == positions.item(slot, 0);
  };
  while (rows < positions.rows && std::ranges::all_of(game.parameters, is_same)) ++rows;
  return rows;
}

void sort_unique(std::vector<solvers::Heap>& set) {
  std::ranges::sort(set);
  set.erase(std::ranges::unique(set).begin(), set.end());
}

solvers::RuleParameters checked(solvers::RuleParameters parameters) {
  if (parameters.min == 0 || parameters.min > parameters.max)
    throw Failure(Severity::kBadData, range_error(parameters.min, parameters.max));
  sort_unique(parameters.set);
  if (!parameters.set.empty() && parameters.set[0] == 0)
    throw Failure(Severity::kBadData, "a move must take something, but the set has 0");
  return parameters;
}

solvers::RuleParameters rule_parameters(const RuleSpec& rule, const Batch& positions) {
  std::vector set = rule.set;
  for (const FieldId field : rule.set_fields) {
    const Naturals amounts(positions.item(field, 0), 1, "an amount");
    set.insert(set.end(), amounts.all().begin(), amounts.all().end());
  }
  return checked({std::move(set), value_of(rule.min, positions), value_of(rule.max, positions), rule.code});
}

}  // namespace casemill
