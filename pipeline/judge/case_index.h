#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/base/scratch_directory.h"
#include "pipeline/cases/walker.h"

namespace casemill {

// Cases `first` to `last`, counting from 1.
struct CaseRange {
  std::uint64_t first = 1;
  std::uint64_t last = 1;
};

// Where an input's cases lie, so that runs of them can be cut out with their own bytes. Takes eight bytes
// a case. Calls may overlap.
class CaseIndex {
 public:
  // Requires: the input has no byte-order mark. Throws as walk_serially does.
  CaseIndex(const std::string& input, const Reading& reading);

  [[nodiscard]] std::uint64_t cases() const { return starts_.size() - 1; }
  // False where a part would not be a valid input: the number of cases is fixed, or they are bracketed.
  [[nodiscard]] bool can_cut() const { return can_cut_; }

  // A valid input of those cases. Requires: can_cut(), or the range is all of them.
  [[nodiscard]] io::ScratchPath cut(CaseRange range, const io::ScratchDirectory& scratch) const;

  // Up to `parts` runs of about equal size in bytes, which together are `range`.
  [[nodiscard]] std::vector<CaseRange> divide(CaseRange range, std::uint64_t parts) const;

 private:
  const Layout& layout_;
  io::File input_;
  std::vector<std::uint64_t> starts_;  // And last, where the last case ends.
  bool can_cut_;
};

// Copies the bytes of an output from `begin` up to `end`, adding `shift` to the number of each "Case #k:".
void copy_renumbered(const std::string& output, std::uint64_t begin, std::uint64_t end, std::int64_t shift,
                     const io::File& destination);

}  // namespace casemill
