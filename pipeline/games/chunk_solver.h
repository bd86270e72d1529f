#pragma once

#include <optional>

#include "pipeline/cases/walker.h"
#include "pipeline/games/referee.h"

namespace casemill {

// One chunk's share of the answers: the rest of a case that began earlier, whole cases, and the start of
// a case that goes on. Reusable.
struct SolvedChunk {
  // The case that began earlier ends in this chunk.
  struct Ending {
    BoundGame game;
    std::uint64_t case_number = 0;
    std::size_t last_token = 0;
  };

  CasePart head;
  std::optional<Ending> head_ending;
  AnswerText answers;
  std::uint64_t wins = 0;  // Complete only if the referee prints nothing.
  CasePart tail;
};

// Walks a chunk and solves it. Chunks may be solved in any order and at once.
// Throws Failure, and then `solved` holds everything before the failing case.
void solve_chunk(const Referee& referee, Walker& walker, SolvedChunk& solved);

// Joins the parts of cases that span chunks. One for each file, fed its chunks in order.
class CaseJoiner {
 public:
  explicit CaseJoiner(const Referee& referee) : referee_(referee) {}

  // Passes the answers that `solved` completes to `deliver`. `text` is the chunk's.
  // Throws Failure, with an offset.
  void join(SolvedChunk& solved, std::string_view text,
            const std::function<void(const AnswerText&)>& deliver);

  // Requires: the referee prints nothing.
  [[nodiscard]] std::uint64_t wins() const { return wins_; }

 private:
  const Referee& referee_;
  CasePart open_;
  AnswerText joined_;
  std::uint64_t wins_ = 0;
};

// The answers to a whole input, worked out on the calling thread. Throws as walk_serially does.
[[nodiscard]] std::string solve_serially(io::File input, const Reading& reading, const Referee& referee);

}  // namespace casemill
