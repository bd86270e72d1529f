#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <unordered_set>

#include "pipeline/stress/parsed_input.h"
#include "pipeline/stress/trial.h"

namespace casemill::stress {

// Holds the smallest failing input so far, and tests edited copies of it. Unless time runs out, the result
// does not depend on the number of slots.
class Shrinker {
 public:
  struct Hooks {
    // Returns null unless the text is a valid input that reproduces the failure. Must be thread-safe.
    std::function<std::shared_ptr<const Trial>(std::string_view text, Slot&)> test;
    // Called whenever an input becomes the new best.
    std::function<void(const ParsedInput&, std::shared_ptr<const Trial>)> keep;
    std::function<bool()> is_out_of_time;  // Must be thread-safe.
  };
  // Applies edit number `index` to a copy of the input. It may do nothing, and need not call
  // ParsedInput::repair.
  using Edit = std::function<void(std::size_t index, ParsedInput&)>;

  // Requires: `failing` reproduces the failure, and `slot` is the calling thread's slot.
  Shrinker(ParsedInput failing, Hooks hooks, Slot& slot);

  [[nodiscard]] const ParsedInput& best() const { return best_; }
  [[nodiscard]] InputSize weight() const { return weight_; }
  [[nodiscard]] bool is_out_of_time() const { return hooks_.is_out_of_time(); }

  // Keeps the first edit in [begin, end) that still fails and, if required, lowers the weight. Returns its
  // index.
  std::optional<std::size_t> keep_first(std::size_t begin, std::size_t end, const Edit& edit,
                                        bool must_be_lighter = true);

 private:
  struct Candidate {
    std::size_t index = 0;
    ParsedInput input;
    std::shared_ptr<const Trial> trial;
  };

  [[nodiscard]] std::shared_ptr<const Trial> test_once(const std::string& text, Slot& slot);

  ParsedInput best_;
  InputSize weight_;
  const Hooks hooks_;
  Slot& slot_;
  std::mutex mutex_;
  std::unordered_set<std::size_t> rejected_;  // Hashes of the texts that were invalid or did not fail.
};

// Repeatedly tries every kind of edit in edits.cpp, until none helps.
void shrink(Shrinker& shrinker);

}  // namespace casemill::stress
