// A problem file as a Validator. It runs in this process.
#include <fmt/format.h>

#include "pipeline/validate/input_validator.h"
#include "pipeline/validators/validator.h"

namespace casemill {
namespace {

class ProblemValidator final : public Validator {
 public:
  explicit ProblemValidator(std::shared_ptr<const Problem> problem)
      : problem_(std::move(problem)), validator_(*problem_, {&problem_->layout}) {}

  [[nodiscard]] Validation check(const io::File& input, const io::CommandLine& /*arguments*/,
                                 std::span<const ProgramFile> /*files*/, Slot& /*slot*/) const override {
    const FileResult result = validator_.check(fmt::format("/proc/self/fd/{}", input.descriptor()));
    return result.has_failed() ? Validation{result.failures[0]} : Validation{};
  }

 private:
  const std::shared_ptr<const Problem> problem_;
  mutable InputValidator validator_;  // Its check() is thread-safe.
};

}  // namespace

std::unique_ptr<Validator> make_problem_validator(const ValidatorSpec& spec) {
  return std::make_unique<ProblemValidator>(spec.problem);
}

}  // namespace casemill
