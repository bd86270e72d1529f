// A program as a Validator. It gets each input on standard input, and its status is the verdict.
#include <fmt/format.h>

#include "pipeline/programs/endings.h"
#include "pipeline/validators/validator.h"

namespace casemill {
namespace {

using Convention = ValidatorConvention;

class ProgramValidator final : public Validator {
 public:
  ProgramValidator(Program program, const ValidatorSpec& spec, const io::ScratchDirectory& scratch,
                   io::Cache& cache)
      : program_(std::move(program)), spec_(spec), scratch_(scratch), cache_(cache) {
    program_.command.insert(program_.command.end(), spec.arguments.begin(), spec.arguments.end());
    program_.tool_limits.cpu_seconds = spec.cpu_seconds;
    program_.tool_limits.wall_seconds = wall_limit_for(spec.cpu_seconds);
  }

  [[nodiscard]] Validation check(const io::File& input, const io::CommandLine& arguments,
                                 std::span<const ProgramFile> files, Slot& slot) const override {
    const std::optional<io::Digest> key = key_for(input, arguments, files);
    if (key && cache_.fetch(*key)) {
      cache_.count_saved_step();
      return {};
    }
    ValidatorEnding ending = run_on(input, slot, arguments, files);
    Validation result{.usage = SolutionUsage{ending.usage.cpu_seconds, ending.usage.peak_bytes}};
    if (spec_.convention == Convention::kUnknown) {
      result.undecided = std::move(ending);
    } else {
      result.failure = validator_verdict(ending, spec_.convention, true);
      if (key && !result.failure) cache_.store(*key);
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
  // The cache has an empty entry for each input that has passed.
  [[nodiscard]] std::optional<io::Digest> key_for(const io::File& input, const io::CommandLine& arguments,
                                                  std::span<const ProgramFile> files) const {
    if (!program_.fingerprint) return {};
    io::Hasher hasher;
    hasher.add("validation").add(*program_.fingerprint).add_all(spec_.arguments).add_all(arguments);
    hasher.add(fmt::format("{} {}", static_cast<int>(spec_.convention), spec_.cpu_seconds));
    for (const ProgramFile& file : files) hasher.add(file.name).add(io::digest_of(io::File::open(file.path)));
    return hasher.add(io::digest_of(input)).digest();
  }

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
  ValidatorSpec spec_;
  const io::ScratchDirectory& scratch_;
  io::Cache& cache_;
};

}  // namespace

std::unique_ptr<Validator> make_program_validator(Program program, const ValidatorSpec& spec,
                                                  const io::ScratchDirectory& scratch, io::Cache& cache) {
  return std::make_unique<ProgramValidator>(std::move(program), spec, scratch, cache);
}

}  // namespace casemill
