#pragma once

#include <mutex>

#include "pipeline/games/lru_cache.h"
#include "pipeline/problem/game_spec.h"

namespace casemill {

// A copy of the values that decide the rule of one position.
class Parameters {
 public:
  // From the batch's first row.
  Parameters(const GameSpec& game, const expression::Batch& positions);

  // It has one row, and lasts as long as this does, moved or not.
  [[nodiscard]] expression::Batch batch() const { return {.inputs = inputs_}; }
  [[nodiscard]] bool matches(const expression::Batch& positions) const;
  [[nodiscard]] std::size_t memory() const;

 private:
  std::span<const FieldId> slots_;
  std::vector<expression::Values> values_;
  std::vector<expression::Batch::Input> inputs_;
};

// How many rows, from the first on, have the same parameters. Requires: the batch has a row.
[[nodiscard]] std::size_t count_rows_with_same_rule(const GameSpec& game, const expression::Batch& positions);

// Puts a set of amounts in the form that solvers::RuleParameters requires.
void sort_unique(std::vector<solvers::Heap>& set);

// Sorts the set and returns the parameters. Throws Failure if they are invalid.
[[nodiscard]] solvers::RuleParameters checked(solvers::RuleParameters parameters);
// Reads a built-in rule's parameters from the batch's first row, and checks them.
[[nodiscard]] solvers::RuleParameters rule_parameters(const RuleSpec& rule,
                                                      const expression::Batch& positions);

// Finds the Rule for each position, among the recent ones or anew. A Rule has memory(), and is made from the
// game and a batch of its parameters, which outlives it. Calls may overlap.
template <class Rule>
class RuleCache {
 public:
  explicit RuleCache(const GameSpec& game) : game_(game) {}

  // Calls `use(rule, first, count)` for each run of rows that have one rule.
  template <class Use>
  void for_each_run(const expression::Batch& positions, Use use) const {
    for (std::size_t first = 0, count = 0; first < positions.rows; first += count) {
      const expression::Batch rest = positions.slice(first, positions.rows - first);
      count = count_rows_with_same_rule(game_, rest);
      use(find_or_make(rest).bound->rule, first, count);
    }
  }

 private:
  struct BoundRule {
    BoundRule(const GameSpec& game, const expression::Batch& positions)
        : parameters(game, positions), rule(game, parameters.batch()) {}

    Parameters parameters;
    Rule rule;
  };
  struct Entry {
    std::shared_ptr<const BoundRule> bound;

    [[nodiscard]] std::size_t memory() const { return bound->parameters.memory() + bound->rule.memory(); }
  };

  Entry find_or_make(const expression::Batch& positions) const {
    const auto is_wanted = [&](const Entry& entry) { return entry.bound->parameters.matches(positions); };
    std::unique_lock lock(mutex_);
    if (const Entry* const known = recent_.find(is_wanted)) return *known;
    // A graph can take long to build, and other threads must not wait to build theirs.
    lock.unlock();
    Entry made{std::make_shared<const BoundRule>(game_, positions)};
    lock.lock();
    const Entry* const existing = recent_.find(is_wanted);
    return existing != nullptr ? *existing : recent_.add(std::move(made));
  }

  const GameSpec& game_;
  mutable std::mutex mutex_;
  mutable LruCache<Entry> recent_;
};

}  // namespace casemill
