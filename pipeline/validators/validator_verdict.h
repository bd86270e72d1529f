#pragma once

// What the ending of an input validator's run says of the input.
//
//                valid   invalid, plainly   invalid, once the convention is stated
//     testlib    0       3                  any other status but 42, or abort()
//     Kattis     42      43                 any other status, or abort()
//
// Status 0 is the trap: it means valid to testlib and invalid to Kattis, and it is what a program that checks
// nothing ends with. So it passes only if the user states testlib's convention, or some run shows it.

#include <optional>
#include <string>

#include "io/process/run.h"
#include "pipeline/result/failure.h"

namespace casemill {

// Listed in rising order of precedence. Kattis outranks testlib because a Kattis validator that is built on
// testlib rejects with 3, but still accepts with 42.
enum class ValidatorConvention { kUnknown, kTestlib, kKattis };

// The parts of a validator's run that are needed to decide later, once the convention is known.
struct ValidatorEnding {
  explicit ValidatorEnding(const io::RunResult& result);

  // The convention that this exit status proves, if any. Over several runs, the highest one applies.
  [[nodiscard]] ValidatorConvention shown_convention() const;

  io::RunUsage usage;
  std::string message;
  std::string exception;  // An uncaught exception, or "".
};

// Returns nothing if the input is valid. The severity is kJobNotDone if the ending proves nothing.
[[nodiscard]] std::optional<Failure> validator_verdict(const ValidatorEnding& ending,
                                                       ValidatorConvention convention, bool is_stated);

}  // namespace casemill
