#include "pipeline/games/case_solver.h"

#include "pipeline/games/heap_solver.h"
#include "pipeline/games/position_solver.h"

namespace casemill {

void CasePart::append(const CasePart& later) {
  tally.merge(later.tally);
  numbers.insert(numbers.end(), later.numbers.begin(), later.numbers.end());
  values.append(later.values);
}

void CasePart::clear() {
  tally.sum = tally.ones = 0;
  tally.has_larger = false;
  tally.bits.reset();
  numbers.clear();
  if (!values.by_field.empty()) values.clear();
}

void SolvedChunk::reset(const Cursor& entry, std::size_t capacity) {
  results.answers.reset(entry.case_number + 1, capacity);
  results.outcomes = {};
  parts.reset(entry);
  is_deferred = false;
}

std::unique_ptr<CaseSolver> CaseSolver::make(const Problem& problem, Detail detail,
                                             const CaseSolver* shared_tables) {
  if (problem.game.value().is_streamed())
    return std::make_unique<HeapSolver>(problem, detail, dynamic_cast<const HeapSolver*>(shared_tables));
  return std::make_unique<PositionSolver>(problem, detail,
                                          dynamic_cast<const PositionSolver*>(shared_tables));
}

}  // namespace casemill
