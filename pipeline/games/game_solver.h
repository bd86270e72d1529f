#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "pipeline/cases/cursor.h"
#include "pipeline/games/answer_text.h"
#include "pipeline/problem/problem.h"
#include "pipeline/result/failure.h"

namespace casemill {

// A problem's game with one case's parameters.
struct BoundGame : solvers::Game {
  std::shared_ptr<const solvers::Rule> owner;  // Null for a rule that every case shares.
};

// What is known of a case, or of the part of it that lies in one chunk.
struct CasePart {
  solvers::Tally tally;
  std::vector<std::uint64_t> numbers;  // Instead of the tally, where the game does not fold.

  void append(const CasePart& later);
  void clear();
};

// Decides a problem's cases. It holds the rule's tables, so one solver serves all files and threads.
class GameSolver {
 public:
  enum class Detail { kAnswers, kWinnerOnly };

  // Requires: the problem has a game, and outlives the solver.
  // With `sibling`, a solver of the same problem, the two share their tables.
  explicit GameSolver(const Problem& problem, Detail detail = Detail::kAnswers,
                      const GameSolver* sibling = nullptr);

  [[nodiscard]] const GameSpec& spec() const { return spec_; }
  [[nodiscard]] bool prints() const { return detail_ == Detail::kAnswers; }
  // Whether a case must be kept whole, because no summary of its parts is enough.
  [[nodiscard]] bool keeps_cases() const { return keeps_cases_; }
  // Whether solvers::solve_lists can answer flat cases, with no parameter to read.
  [[nodiscard]] bool solves_in_bulk() const { return solves_in_bulk_; }

  // Throws Failure, with no place, for parameters that no game has. Framing does not check them, so a chunk
  // can meet them before the one that holds them has failed. Requires: the cursor has passed the case's
  // parameters.
  [[nodiscard]] BoundGame bind(const Cursor& cursor) const;

  // Prints a whole case's answer, unless only the winner is wanted, and returns whether the first player
  // wins. Throws Failure, with no place.
  bool decide(const solvers::Game& game, const CasePart& whole, AnswerText& answers) const;

  [[nodiscard]] Failure failure_for(const solvers::UnusableHeap& unusable) const;

 private:
  struct CachedRule {
    solvers::RuleParameters parameters;
    std::shared_ptr<const solvers::Rule> rule;
    SharedList read_from;  // The latest long set to give these parameters.
  };

  [[nodiscard]] solvers::RuleParameters parameters(const Cursor& cursor) const;
  [[nodiscard]] std::shared_ptr<const solvers::Rule> rule_for(const Cursor& cursor) const;
  // Both require the lock.
  [[nodiscard]] CachedRule* find_cached(const std::function<bool(const CachedRule&)>& is_wanted) const;
  CachedRule& add_to_cache(solvers::RuleParameters parameters) const;
  [[nodiscard]] solvers::Outcome outcome_of(const solvers::Game& game, const CasePart& whole) const;
  void print_moves(const solvers::Game& game, std::span<const std::uint64_t> numbers,
                   const solvers::Outcome& outcome, AnswerText& answers) const;

  const Layout& layout_;
  const GameSpec& spec_;
  const Detail detail_;
  solvers::Game game_;
  std::shared_ptr<const solvers::Rule> shared_rule_;
  bool keeps_cases_ = false;
  bool solves_in_bulk_ = false;

  mutable std::mutex cache_mutex_;
  mutable std::list<CachedRule> cache_;  // Latest first.
};

}  // namespace casemill
