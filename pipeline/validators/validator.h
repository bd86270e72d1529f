#pragma once

// Input validators: problem files, Checktestdata scripts, and programs.

#include <memory>
#include <optional>
#include <span>

#include "io/cache/cache.h"
#include "pipeline/problem/problem.h"
#include "pipeline/programs/program.h"
#include "pipeline/result/file_result.h"
#include "pipeline/validators/validator_verdict.h"

namespace casemill {

// A validator as a package or the user names it.
struct ValidatorSpec {
  ProgramSource source;
  io::CommandLine arguments;
  ValidatorConvention convention =
      ValidatorConvention::kUnknown;       // If unknown, it is inferred from the runs.
  double cpu_seconds = 60;                 // The limit for each input.
  std::shared_ptr<const Problem> problem;  // Set if the validator is a problem file.

  // Whether `name` is the name of its file, with or without the extension.
  [[nodiscard]] bool is_named(std::string_view name) const;
  // False for a problem file or a script, which needs no build.
  [[nodiscard]] bool is_program() const;
};

// What one validator makes of one input.
struct Validation {
  // Empty if the input is valid. kBadData means invalid, and kJobNotDone that the validator could not tell.
  std::optional<Failure> failure;
  std::optional<SolutionUsage> usage;
  std::optional<ValidatorEnding> undecided;  // Set until Validator::settle, if the convention is unknown.
  double seconds = 0;
};

// Calls may overlap. Both members throw io::Error.
class Validator {
 public:
  virtual ~Validator() = default;

  // Validates a regular file. A script ignores the further arguments and files.
  [[nodiscard]] virtual Validation check(const io::File& input, const io::CommandLine& arguments,
                                         std::span<const ProgramFile> files, Slot& slot) const = 0;
  // Decides the undecided results. Call it once, with all of them, because the meaning of one exit status can
  // depend on the others.
  virtual void settle(std::span<Validation> /*results*/, Slot& /*slot*/) const {}
};

// The script is in a language that casemill does not implement.
class UnsupportedValidator : public io::Error {
 public:
  using io::Error::Error;
};

// Parses a script. Throws io::Error.
[[nodiscard]] std::unique_ptr<Validator> make_script_validator(const ValidatorSpec& spec);
// Requires: the spec has a problem.
[[nodiscard]] std::unique_ptr<Validator> make_problem_validator(const ValidatorSpec& spec);
// `program` is the built source. `scratch` and `cache` must outlive the validator.
[[nodiscard]] std::unique_ptr<Validator> make_program_validator(Program program, const ValidatorSpec& spec,
                                                                const io::ScratchDirectory& scratch,
                                                                io::Cache& cache);

}  // namespace casemill
