#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <unordered_set>

#include "pipeline/stress/parsed_input.h"
#include "pipeline/stress/trial.h"

namespace casemill::stress {

// Holds the least failing input so far, and tries changed copies of it. Unless the time runs out, what it
// ends with does not depend on the number of slots.
class Shrinker {
 public:
  struct Hooks {
    // Null unless the text is a valid input that fails in the way that is sought. Calls may overlap.
    std::function<std::shared_ptr<const Trial>(std::string_view text, Slot&)> test;
    // For each input that takes the place of the one before.
    std::function<void(const ParsedInput&, std::shared_ptr<const Trial>)> keep;
    std::function<bool()> is_out_of_time;  // Calls may overlap.
  };
  // Makes change number `index` to a copy. It need not mend the copy, and may leave it as it is.
  using Edit = std::function<void(std::size_t index, ParsedInput&)>;

  // Requires: `failing` fails. `slot` is the caller's own.
  Shrinker(ParsedInput failing, Hooks hooks, Slot& slot);

  [[nodiscard]] const ParsedInput& best() const { return best_; }
  [[nodiscard]] Weight weight() const { return weight_; }
  [[nodiscard]] bool is_out_of_time() const { return hooks_.is_out_of_time(); }

  // Keeps the first change from `begin` up to `end` that is lighter and still fails, and returns its number.
  std::optional<std::size_t> keep_first(std::size_t begin, std::size_t end, const Edit& edit);
  // Keeps the change if it still fails, whatever it weighs.
  void rearrange(const std::function<void(ParsedInput&)>& edit);

 private:
  struct Candidate {
    std::size_t index = 0;
    ParsedInput input;
    std::shared_ptr<const Trial> trial;
  };

  std::optional<std::size_t> try_edits(std::size_t begin, std::size_t end, const Edit& edit,
                                       bool must_be_lighter);
  [[nodiscard]] std::shared_ptr<const Trial> test_once(const std::string& text, Slot& slot);

  ParsedInput best_;
  Weight weight_;
  const Hooks hooks_;
  Slot& slot_;
  std::mutex mutex_;
  std::unordered_set<std::size_t> useless_;  // Hashes of the texts that were invalid, or did not fail.
};

// Tries every kind of change, over and over, until none helps. The changes are in edits.cpp.
void shrink(Shrinker& shrinker);

}  // namespace casemill::stress
