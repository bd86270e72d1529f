#pragma once

#include <atomic>

#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/case_solver.h"

namespace casemill {

// Solves one file: answers the cases that span chunks, and puts all answers in order.
class FileSolver {
 public:
  using Deliver = std::function<void(const AnswerText&)>;

  explicit FileSolver(const CaseSolver& solver) : solver_(solver), has_header_(!solver.stores_header()) {}

  // For chunks in any order and at once. It abandons one whose answers are too long to hold, or that needs a
  // header which is yet to be read.
  // Throws Failure, and then `solved` holds everything before the failing case.
  void try_solve(Walker& walker, SolvedChunk& solved);

  // Each chunk goes in turn through one of these two. Both throw Failure, with an offset, once the answers
  // before it are delivered.

  // For a chunk that has been solved ahead, and not abandoned. `text` is the chunk's.
  void join(const SolvedChunk& solved, std::string_view text, const Deliver& deliver);
  // Solves the chunk now, and delivers its answers as they pile up, however long they are.
  void solve(Walker& walker, const Deliver& deliver);

  // Requires: the solver prints nothing.
  [[nodiscard]] const Audit::Outcomes& outcomes() const { return joined_.outcomes; }

 private:
  const CaseSolver& solver_;
  CaseValues header_;
  std::atomic<bool> has_header_;  // Once this is set, header_ does not change.
  CaseJoiner<CasePart> joiner_;
  CaseResults joined_;  // The answer of the latest joined case, and the outcomes of all cases.
  SolvedChunk solved_;
};

// Passes the answers to a whole input to `write`, in pieces. Throws as walk_serially does.
void solve_serially(io::File input, const Reading& reading, const CaseSolver& solver, const TextSink& write);

}  // namespace casemill
