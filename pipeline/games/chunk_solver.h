#pragma once

#include <optional>

#include "pipeline/cases/case_joiner.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/game_solver.h"

namespace casemill {

// One chunk's share of the answers. Reusable.
struct SolvedChunk {
  AnswerText answers;      // Of the cases that it holds whole.
  std::uint64_t wins = 0;  // Among those. Complete only if the solver prints nothing.
  CaseParts<CasePart> parts;
  std::optional<BoundGame> earlier_game;  // Of a case that began earlier and ends here.
};

// Walks a chunk and solves it. Chunks may be solved in any order and at once.
// Throws Failure, and then `solved` holds everything before the failing case.
void solve_chunk(const GameSolver& solver, Walker& walker, SolvedChunk& solved);

// Answers the cases that span chunks, and puts all answers in order. One for each file, fed its chunks in
// order.
class AnswerJoiner {
 public:
  explicit AnswerJoiner(const GameSolver& solver) : solver_(solver) {}

  // Passes the answers that `solved` completes to `deliver`. `text` is the chunk's.
  // Throws Failure, with an offset.
  void join(const SolvedChunk& solved, std::string_view text,
            const std::function<void(const AnswerText&)>& deliver);

  // Requires: the solver prints nothing.
  [[nodiscard]] std::uint64_t wins() const { return wins_; }

 private:
  const GameSolver& solver_;
  CaseJoiner<CasePart> joiner_;
  AnswerText joined_;
  std::uint64_t wins_ = 0;
};

// Solves one input's chunks in order, on the calling thread.
class SerialSolver {
 public:
  explicit SerialSolver(const GameSolver& solver) : solver_(solver), joiner_(solver) {}

  // Walks the next chunk. Throws Failure, with an offset, once the answers before it have been delivered.
  void solve(Walker& walker, const std::function<void(const AnswerText&)>& deliver);

 private:
  const GameSolver& solver_;
  SolvedChunk solved_;
  AnswerJoiner joiner_;
};

// Passes the answers to a whole input to `write`, in pieces. Throws as walk_serially does.
void solve_serially(io::File input, const Reading& reading, const GameSolver& solver, const TextSink& write);

}  // namespace casemill
