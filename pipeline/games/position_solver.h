#pragma once

#include "pipeline/games/case_solver.h"
#include "pipeline/games/engine.h"

namespace casemill {

// Keeps the fields that a game names until their case ends, and has the game's Family play many positions at
// once.
class PositionSolver final : public CaseSolver {
 public:
  explicit PositionSolver(const Problem& problem, Detail detail = Detail::kAnswers,
                          const PositionSolver* shared_tables = nullptr);

  [[nodiscard]] const GameEngine& engine() const { return *engine_; }

  [[nodiscard]] bool stores_header() const override;
  void solve(Walker& walker, CaseValues& header, SolvedChunk& solved,
             const std::function<void()>& flush) const override;
  void decide(const CaseValues& header, const Cursor& cursor, CasePart& whole,
              CaseResults& results) const override;

 private:
  class BatchSolver;
  class Visitor;

  // Plays the heaps that a part has kept, as if they were a whole position. Throws Failure.
  [[nodiscard]] PositionResult solve_part(const CaseValues& header, CasePart& part) const;
  void fold(const CaseValues& header, CasePart& part) const;

  std::shared_ptr<const GameEngine> engine_;
  // A list of heaps of which only the XOR matters. Where it spans chunks, each folds its own part, so a long
  // case takes all threads and little memory.
  std::optional<FieldId> folded_;
};

}  // namespace casemill
