#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "pipeline/programs/precompiled_headers.h"
#include "pipeline/programs/program.h"

namespace casemill {

// Builds each program of a run once. Calls may overlap.
//
// The user's own programs are kept for the whole run. A package's programs are kept only while someone holds
// their builds, so scratch space does not grow with the number of packages.
class BuildCache {
 public:
  // `scratch` must outlive the cache and its builds.
  BuildCache(const io::ScratchDirectory& scratch, int slots) : scratch_(scratch), headers_(scratch, slots) {}

  // Never throws: a failure is in the verdict of the build. An empty source gives an empty program.
  //
  // If two jobs ask for a new program at once, both build it. Waiting for the other job could deadlock with
  // Slot::alone.
  [[nodiscard]] std::shared_ptr<const Build> get(const ProgramSource& source, Slot& slot);

  [[nodiscard]] PrecompiledHeaders& headers() { return headers_; }
  // See PrecompiledHeaders::compile_for.
  void precompile_header_of(const ProgramSource& source, Slot& slot);
  // The time spent building, summed over slots.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  const io::ScratchDirectory& scratch_;
  PrecompiledHeaders headers_;
  std::atomic<double> seconds_ = 0;
  std::mutex mutex_;
  std::map<ProgramSource, std::weak_ptr<const Build>> builds_;
  std::vector<std::shared_ptr<const Build>> kept_;
};

}  // namespace casemill
