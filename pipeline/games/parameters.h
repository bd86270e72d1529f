#pragma once

#include <mutex>

#include "pipeline/games/lru_cache.h"
#include "pipeline/problem/game_spec.h"

namespace casemill {

// A copy of the values that one position's rule depends on.
class Parameters {
 public:
  // Copies the values from the batch's first row.
  Parameters(const GameSpec& game, const expression::Batch& positions);

  // Returns a batch of one row. It stays valid as long as this object exists, even if the object is moved.
  [[nodiscard]] expression::Batch batch() const { return {.inputs = inputs_}; }
  [[nodiscard]] bool matches(const expression::Batch& positions) const;
  [[nodiscard]] std::size_t memory() const;

 private:
  std::span<const FieldId> slots_;
  std::vector<expression::Values> values_;
  std::vector<expression::Batch::Input> inputs_;
};

// Counts the leading rows that have the same parameters as the first. Requires: the batch is not empty.
[[nodiscard]] std::size_t count_rows_with_same_rule(const GameSpec& game, const expression::Batch& positions);

void sort_unique(std::vector<solvers::Heap>& set);

// Sorts the set and returns the parameters. Throws Failure if they are invalid.
[[nodiscard]] solvers::RuleParameters checked(solvers::RuleParameters parameters);
// Reads a built-in rule's parameters from the batch's first row, and checks them.
[[nodiscard]] solvers::RuleParameters rule_parameters(const RuleSpec& rule,
                                                      const expression::Batch& positions);

// Caches a Rule for each recent set of parameters. Thread-safe. A Rule must have memory(), and a constructor
// that takes the game and a batch of parameters. The batch outlives the Rule.
template <class Rule>
class RuleCache {
 public:
  explicit RuleCache(const GameSpec& game) : game_(game) {}

  // Calls `use(rule, first, count)` for each run of consecutive rows that share a rule.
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
    // Building a graph can be slow, so let other threads build theirs at the same time.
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
