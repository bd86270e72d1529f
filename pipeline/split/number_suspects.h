#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "pipeline/answers/case_labels.h"
#include "pipeline/cases/case_range.h"

namespace casemill {

// A range of cases, counted from the start of a part, and the bytes of their answers in its output.
struct Suspect {
  CaseRange cases;
  ByteRange bytes;
};

// Finds the answers in the output for a part that may contain the number of their own case. That number would
// be wrong in the joined output. A "Case #k:" label at the start of every answer is no problem, because
// labels are renumbered.
//
// The shape of a line is its text with all numbers masked. Say that the third case of a part prints "Test 3
// is impossible". That line is suspect for two reasons:
//   - It contains 3, the position of its case. This test needs an output that can be divided into cases.
//   - It contains a small number, and its shape, "Test # is impossible", has not been seen before.
//
// One thread at a time. Every member throws io::SystemError.
class NumberSuspects {
 public:
  // Marks the shapes in this output as safe. Pass the output for a case that gave the same answer at two
  // positions.
  void trust(io::File output);

  // Returns a few suspects of one case each, or else one suspect that covers the whole part. Their shapes
  // count as safe from now on, so the caller must check them.
  [[nodiscard]] std::vector<Suspect> find(const io::File& output, std::uint64_t cases);

 private:
  std::unordered_set<std::size_t> shapes_;  // Hashes of the safe shapes. The size of the set is bounded.
};

}  // namespace casemill
