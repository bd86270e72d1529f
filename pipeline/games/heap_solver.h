#pragma once

#include <mutex>

#include "pipeline/games/case_solver.h"
#include "pipeline/games/lru_cache.h"

namespace casemill {

// A problem's game with one case's parameters.
struct BoundGame : solvers::Game {
  std::shared_ptr<const solvers::Rule> owner;  // Null for a rule that every case shares.
};

// For a built-in rule on one field's numbers. It solves them straight from the tokens, and keeps none where a
// tally of fixed size is enough.
class HeapSolver final : public CaseSolver {
 public:
  // Requires: the game has streamed_heaps.
  explicit HeapSolver(const Problem& problem, Detail detail = Detail::kAnswers,
                      const HeapSolver* shared_tables = nullptr);

  [[nodiscard]] const RuleGame& rule_game() const { return rule_game_; }
  [[nodiscard]] FieldId heaps() const { return heaps_; }
  // Whether a case must be kept whole, because no summary of its parts is enough.
  [[nodiscard]] bool stores_cases() const { return stores_cases_; }
  // Whether solvers::solve_lists can answer flat cases, with no parameter to read.
  [[nodiscard]] bool solves_in_bulk() const { return solves_in_bulk_; }

  // Requires: the cursor has passed the case's parameters.
  // Throws:   Failure, with no place, for parameters that no game has. Framing does not check them, so a
  //           later chunk can meet them before the one that holds them has failed.
  [[nodiscard]] BoundGame bind(const Cursor& cursor) const;

  // Prints a whole case's answer, unless only the winner is wanted, and returns whether the first player
  // wins. Throws Failure, with no place.
  bool answer(const solvers::Game& game, const CasePart& whole, CaseResults& results) const;

  [[nodiscard]] bool stores_header() const override { return false; }
  void solve(Walker& walker, CaseValues& header, SolvedChunk& solved,
             const std::function<void()>& flush) const override;
  void decide(const CaseValues& /*header*/, const Cursor& cursor, CasePart& whole,
              CaseResults& results) const override {
    answer(bind(cursor), whole, results);
  }

 private:
  struct CachedRule {
    solvers::RuleParameters parameters;
    std::shared_ptr<const solvers::Rule> rule;
    SharedList read_from;  // The latest long set to give these parameters.

    [[nodiscard]] std::size_t memory() const {
      return rule->memory() + (2 * parameters.set.size() + read_from.size()) * sizeof(solvers::Heap);
    }
  };

  [[nodiscard]] solvers::RuleParameters parameters(const Cursor& cursor) const;
  [[nodiscard]] std::shared_ptr<const solvers::Rule> rule_for(const Cursor& cursor) const;
  [[nodiscard]] solvers::Outcome outcome_of(const solvers::Game& game, const CasePart& whole) const;
  void print_moves(const solvers::Game& game, std::span<const std::uint64_t> numbers,
                   const solvers::Outcome& outcome, AnswerText& answers) const;

  const RuleGame& rule_game_;
  const FieldId heaps_;
  solvers::Game game_;
  std::shared_ptr<const solvers::Rule> shared_rule_;
  bool stores_cases_ = false;
  bool solves_in_bulk_ = false;

  mutable std::mutex cache_mutex_;
  mutable LruCache<CachedRule> cache_;
};

}  // namespace casemill
