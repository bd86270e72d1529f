#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "pipeline/cases/case_joiner.h"
#include "pipeline/cases/case_values.h"
#include "pipeline/games/answer_text.h"
#include "pipeline/problem/problem.h"
#include "pipeline/result/audit.h"

namespace casemill {

// No more answers than this are held for one chunk, apart from the one that is being printed.
inline constexpr std::size_t kMostAnswerBytesPerChunk = std::size_t{16} << 20;

// What is known of a case, or of the part of it that lies in one chunk.
struct CasePart {
  solvers::PartialSum tally;
  // What has not been folded into the tally.
  std::vector<std::uint64_t> numbers;  // For a HeapSolver.
  CaseValues values;                   // For a PositionSolver.

  void append(const CasePart& later);
  void clear();
};

// What solving some cases gives.
struct CaseResults {
  AnswerText answers;
  Audit::Outcomes outcomes;  // Complete only if the solver prints nothing.

  void count(solvers::Winner winner) {
    using enum solvers::Winner;
    ++(winner == kFirst ? outcomes.wins : winner == kSecond ? outcomes.losses : outcomes.draws);
  }
};

// One chunk's share of the answers. Reusable.
struct SolvedChunk {
  CaseResults results;  // Of the cases that it holds whole.
  CaseParts<CasePart> parts;
  Cursor earlier_case;       // At the end of a case that began earlier and ends here.
  bool is_deferred = false;  // It could not be solved out of turn. See FileSolver.

  // Before a walk that starts at `entry`.
  void reset(const Cursor& entry, std::size_t capacity);
};

// Decides a problem's cases. It holds the game's tables, so one solver serves all files and threads.
class CaseSolver {
 public:
  enum class Detail { kAnswers, kWinnerOnly };

  // Requires: the problem has a game, and outlives the solver.
  // With `sibling`, a solver of the same problem, the two share their tables.
  [[nodiscard]] static std::unique_ptr<CaseSolver> make(const Problem& problem,
                                                        Detail detail = Detail::kAnswers,
                                                        const CaseSolver* shared_tables = nullptr);
  virtual ~CaseSolver() = default;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const GameSpec& spec() const { return spec_; }
  [[nodiscard]] bool prints() const { return detail_ == Detail::kAnswers; }
  // Whether it needs more of the header than the cursor has.
  [[nodiscard]] virtual bool stores_header() const = 0;

  // Walks a chunk and solves the cases that it holds whole. `header` is added to while the walk is in it.
  // `flush`, unless null, is called between cases when many answers have piled up, and must take them.
  // Throws AnswerText::BufferFull, or Failure, and then `solved` holds everything before the failing case.
  virtual void solve(Walker& walker, CaseValues& header, SolvedChunk& solved,
                     const std::function<void()>& flush) const = 0;

  // For a case that was joined from parts, and ended at `cursor`. Throws Failure, with no place.
  virtual void decide(const CaseValues& header, const Cursor& cursor, CasePart& whole,
                      CaseResults& results) const = 0;

 protected:
  CaseSolver(const Problem& problem, Detail detail)
      : layout_(problem.layout), spec_(problem.game.value()), detail_(detail) {}

  const Layout& layout_;
  const GameSpec& spec_;

 private:
  const Detail detail_;
};

}  // namespace casemill
