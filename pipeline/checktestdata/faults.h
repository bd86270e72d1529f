#pragma once

// How parsing and checking stop. Both throw a Failure, whose offset is into the script. Without one, the
// command under way is to blame. The place in the data is wherever the reader stands.

#include <optional>
#include <string>

#include "pipeline/result/failure.h"

namespace casemill::ctd {

// The data is not what the script asks for.
[[noreturn]] inline void reject(std::string reason) { throw Failure(Severity::kBadData, std::move(reason)); }

// The script is wrong or has passed a limit, so nothing is known of the data.
[[noreturn]] inline void give_up(std::string reason, std::optional<std::size_t> script_offset = {}) {
  Failure failure(Severity::kJobNotDone, std::move(reason));
  failure.offset = script_offset;
  throw Failure(failure);
}

// Calls `work`, and puts whatever it throws at that place in the script.
template <class Work>
auto blaming(std::size_t script_offset, const Work& work) {
  try {
    return work();
  } catch (Failure& failure) {
    failure.offset = script_offset;
    throw;
  }
}

}  // namespace casemill::ctd
