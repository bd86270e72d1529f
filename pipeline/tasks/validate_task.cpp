#include "io/base/quoting.h"
#include "pipeline/plan/input_validation.h"
#include "pipeline/tasks/tasks.h"

namespace casemill {
namespace {

class InputValidationTask final : public PackageTask {
 public:
  InputValidationTask(Plan& plan, const Progress& progress)
      : package_(plan.package()), validation_(plan, /*tests_validators=*/false, progress) {}

  TestResult run(std::size_t test, Slot& /*slot*/) override {
    const Validation validated = validation_.result_of(test);
    TestResult result;
    result.seconds = validated.seconds;
    result.usage = validated.usage;
    if (validated.failure) result.fail(*validated.failure);
    if (package_.validators.empty())
      result.fail(shared_failure("its package has no input validator", "there is no input validator"));
    if (const std::vector<Finding> faults = validation_.validator_faults(); !faults.empty())
      result.fail(shared_failure(io::printable(faults[0].file) + " could not run: " + faults[0].text,
                                 "a validator could not run"));
    return result;
  }

 private:
  const Package& package_;
  InputValidation validation_;
};

}  // namespace

Task validate_task() {
  return {
      .start = [](Plan& plan,
                  const Progress& progress) { return std::make_unique<InputValidationTask>(plan, progress); },
      .counts_bytes = true};
}

}  // namespace casemill
