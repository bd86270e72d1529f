#pragma once

#include <atomic>
#include <memory>

#include "pipeline/stress/source.h"

namespace casemill::stress {

// How far a search has come. Any thread may read it meanwhile.
struct Tally {
  std::atomic<std::uint64_t> runs = 0;
  std::atomic<std::uint64_t> cases = 0;
};

struct SearchSettings {
  double seconds = 0;
  // If set, inputs stop growing when the solution gets slow, as they do for the reference.
  bool spares_solution = false;
};

struct SearchResult {
  std::shared_ptr<const Trial> failure;  // The earliest in the series, so the same for any number of slots.
  std::uint64_t failing_draw = 0;

  std::size_t highest_level = 0;
  std::uint64_t largest_bytes = 0;
  std::string slow_program;  // The program that was too slow for higher levels, if any.
  std::uint64_t blank_references = 0;
  std::uint64_t repeats = 0;  // How many of a generator's inputs it had printed before.
  std::uint64_t skipped = 0;
  std::string why_skipped;
};

// Runs trials on all slots until one fails or the time is up. Every trial that has started is finished. A
// level starts only after all the lower levels, and not at all if the reference would take seconds on it.
// Throws io::Error.
[[nodiscard]] SearchResult search(const InputSource& source, const TrialRunner& runner,
                                  SearchSettings settings, Tally& tally, Slot& slot);

}  // namespace casemill::stress
