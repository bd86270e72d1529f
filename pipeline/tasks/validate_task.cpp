#include "io/base/quoting.h"
#include "pipeline/plan/input_validation.h"
#include "pipeline/tasks/tasks.h"

namespace casemill {

Task validate_task() {
  const auto plan_validation = [](Plan& plan, const Progress& progress) -> TestJob {
    const auto validation = std::make_shared<InputValidation>(plan, /*tests_validators=*/false, progress);
    return [&plan, validation](std::size_t test, Slot&) {
      const Validation validated = validation->result_of(test);
      TestResult result;
      result.seconds = validated.seconds;
      result.usage = validated.usage;
      if (validated.failure) result.fail(*validated.failure);
      if (plan.package().validators.empty())
        result.fail(shared_failure("its package has no input validator", "there is no input validator"));
      if (const std::vector<Finding> faults = validation->validator_faults(); !faults.empty())
        result.fail(shared_failure(io::printable(faults[0].file) + " could not run: " + faults[0].text,
                                   "a validator could not run"));
      return result;
    };
  };
  return {.plan = plan_validation, .counts_bytes = true};
}

}  // namespace casemill
