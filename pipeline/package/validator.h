#pragma once

// The input validators that problem packages bring: Checktestdata scripts, and programs.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "io/files/test_finder.h"
#include "pipeline/flow/graph.h"
#include "pipeline/judge/program.h"
#include "pipeline/judge/validator_verdict.h"

namespace casemill {

struct ValidatorChoice {
  ProgramSource source;
  io::CommandLine arguments;
  ValidatorConvention convention = ValidatorConvention::kUnknown;  // If unknown, its runs must show it.
  double cpu_seconds = 60;                                         // For each input.
};

class Validator {
 public:
  virtual ~Validator() = default;

  // Judges the inputs side by side, and gives a result for each, in order. A failure of kBadData is an
  // invalid input, and one of kJobNotDone an input that could not be judged. It counts bytes in `progress`,
  // but announces nothing, since the meaning of one run's status can depend on another's.
  //
  // Requires: each input is a regular file or has an error. See spool_streams.
  [[nodiscard]] virtual std::vector<FileResult> judge(std::span<const io::TestFile> inputs, Slot& slot,
                                                      const Progress& progress) const = 0;

  // Judges one input on the calling slot, with these further arguments and files, of which a script takes
  // none. Empty if it is valid.
  //
  // Requires: a regular file, and for a program a stated convention.
  // Throws:   io::Error.
  [[nodiscard]] virtual std::optional<Failure> examine(const io::File& input,
                                                       const io::CommandLine& arguments,
                                                       std::span<const Belonging> belongings,
                                                       Slot& slot) const = 0;

 protected:
  using Check = std::function<void(std::size_t index, const io::File& input, FileResult&, Slot&)>;

  // Opens each input and calls `check` in some slot. What that throws fails the one input.
  [[nodiscard]] static std::vector<FileResult> check_each(std::span<const io::TestFile> inputs, Slot& slot,
                                                          const Progress& progress, const Check& check);
};

// By its extension.
[[nodiscard]] bool is_checktestdata(const std::string& path);

// Parses a script, or builds a program in `scratch`, which must outlive the validator. Throws
// io::Error, also for a compile error.
[[nodiscard]] std::unique_ptr<Validator> make_validator(const ValidatorChoice& choice,
                                                        const io::ScratchDirectory& scratch, Slot& slot);
// The same for a script, and for a program that is already built.
[[nodiscard]] std::unique_ptr<Validator> make_script_validator(const ValidatorChoice& choice);
[[nodiscard]] std::unique_ptr<Validator> make_program_validator(Program program,
                                                                const ValidatorChoice& choice,
                                                                const io::ScratchDirectory& scratch);

}  // namespace casemill
