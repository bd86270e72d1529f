// A program as a Validator. It gets each input on standard input, and its status is the verdict.
#include "pipeline/programs/endings.h"
#include "pipeline/validators/validator.h"

namespace casemill {
namespace {

using Convention = ValidatorConvention;

class ProgramValidator final : public Validator {
 public:
  ProgramValidator(Program program, const ValidatorSpec& spec, const io::ScratchDirectory& scratch)
      : program_(std::move(program)), stated_(spec.convention), scratch_(scratch) {
    program_.command.insert(program_.command.end(), spec.arguments.begin(), spec.arguments.end());
    program_.tool_limits.cpu_seconds = spec.cpu_seconds;
    program_.tool_limits.wall_seconds = wall_limit_for(spec.cpu_seconds);
  }

  [[nodiscard]] Validation check(const io::File& input, const io::CommandLine& arguments,
                                 std::span<const ProgramFile> files, Slot& slot) const override {
    ValidatorEnding ending = run_on(input, slot, arguments, files);
    Validation result{.usage = SolutionUsage{ending.usage.cpu_seconds, ending.usage.peak_bytes}};
    if (stated_ == Convention::kUnknown) {
      result.undecided = std::move(ending);
    } else {
      result.failure = validator_verdict(ending, stated_, true);
    }
    return result;
  }

  void settle(std::span<Validation> results, Slot& slot) const override {
    const Convention convention = find_convention(results, slot);
    for (Validation& result : results) {
      if (const auto ending = std::exchange(result.undecided, {}))
        result.failure = validator_verdict(*ending, convention, false);
    }
  }

 private:
  [[nodiscard]] ValidatorEnding run_on(const io::File& input, Slot& slot,
                                       const io::CommandLine& arguments = {},
                                       std::span<const ProgramFile> extra_files = {}) const {
    ToolRun tool(program_, arguments, scratch_, extra_files);
    tool.run.input = &input;
    return ValidatorEnding(slot.run(tool.run));
  }

  // Status 0 alone does not tell the convention. The program then gets nonsense, to show how it refuses.
  [[nodiscard]] Convention find_convention(std::span<const Validation> results, Slot& slot) const {
    Convention shown = Convention::kUnknown;
    bool has_zero = false;
    for (const Validation& result : results) {
      const std::optional<ValidatorEnding>& ending = result.undecided;
      if (!ending) continue;
      shown = std::max(shown, ending->shown_convention());
      has_zero |= ending->usage.succeeded();
    }
    for (const std::string_view nonsense : {"\x01 not an input \x7f\r\n\n\t", ""}) {
      if (has_zero && shown == Convention::kUnknown)
        shown = run_on(io::File::in_memory(nonsense, "a trial input"), slot).shown_convention();
    }
    return shown;
  }

  Program program_;
  Convention stated_;
  const io::ScratchDirectory& scratch_;
};

}  // namespace

std::unique_ptr<Validator> make_program_validator(Program program, const ValidatorSpec& spec,
                                                  const io::ScratchDirectory& scratch) {
  return std::make_unique<ProgramValidator>(std::move(program), spec, scratch);
}

}  // namespace casemill
