#pragma once

#include <optional>

#include "pipeline/cases/case_joiner.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/game_solver.h"

namespace casemill {

// No more answers than this are held for one chunk, apart from the one that is being printed.
inline constexpr std::size_t kAnswerBytesAChunk = std::size_t{16} << 20;

// One chunk's share of the answers. Reusable.
struct SolvedChunk {
  AnswerText answers;      // Of the cases that it holds whole.
  std::uint64_t wins = 0;  // Among those. Complete only if the solver prints nothing.
  CaseParts<CasePart> parts;
  std::optional<BoundGame> earlier_game;  // Of a case that began earlier and ends here.
  bool is_abandoned = false;              // Its answers were too long to hold. See AnswerJoiner::solve.

  // Before a walk that starts at `entry`.
  void reset(const Cursor& entry, std::size_t room);
};

// Walks a chunk and solves it. Chunks may be solved in any order and at once.
// Throws Failure, and then `solved` holds everything before the failing case.
void solve_chunk(const GameSolver& solver, Walker& walker, SolvedChunk& solved);

// Answers the cases that span chunks, and puts all answers in order. One for each file, given each of its
// chunks in turn through either member. Both throw Failure, with an offset, once the answers before it are
// delivered.
class AnswerJoiner {
 public:
  using Deliver = std::function<void(const AnswerText&)>;

  explicit AnswerJoiner(const GameSolver& solver) : solver_(solver) {}

  // For a chunk that has been solved, and not abandoned. `text` is the chunk's.
  void join(const SolvedChunk& solved, std::string_view text, const Deliver& deliver);

  // Solves the chunk now, and delivers its answers as they pile up, however long they are.
  void solve(Walker& walker, const Deliver& deliver);

  // Requires: the solver prints nothing.
  [[nodiscard]] std::uint64_t wins() const { return wins_; }

 private:
  const GameSolver& solver_;
  CaseJoiner<CasePart> joiner_;
  AnswerText joined_;
  SolvedChunk solved_;
  std::uint64_t wins_ = 0;
};

// Passes the answers to a whole input to `write`, in pieces. Throws as walk_serially does.
void solve_serially(io::File input, const Reading& reading, const GameSolver& solver, const TextSink& write);

}  // namespace casemill
