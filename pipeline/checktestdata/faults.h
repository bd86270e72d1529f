#pragma once

// The two ways that parsing and checking fail. Both throw a Failure whose offset is in the script. If it has
// no offset, the current command is the location. The location in the data is the Reader's position.

#include <optional>
#include <string>

#include "pipeline/result/failure.h"

namespace casemill::ctd {

// Reports that the data does not match the script.
[[noreturn]] inline void reject(std::string reason) { throw Failure(Severity::kBadData, std::move(reason)); }

// Reports that the script is wrong or exceeded a limit, so the data's validity is unknown.
[[noreturn]] inline void fail_script(std::string reason, std::optional<std::size_t> script_offset = {}) {
  Failure failure(Severity::kJobNotDone, std::move(reason));
  failure.offset = script_offset;
  throw Failure(failure);
}

// Calls `work`, and sets the offset of any Failure that it throws to `script_offset`.
template <class Work>
auto with_script_offset(std::size_t script_offset, const Work& work) {
  try {
    return work();
  } catch (Failure& failure) {
    failure.offset = script_offset;
    throw;
  }
}

}  // namespace casemill::ctd
