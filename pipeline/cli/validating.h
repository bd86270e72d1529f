#pragma once

// The command line's side of --validator.

#include <memory>
#include <optional>

#include "pipeline/cli/batch.h"
#include "pipeline/package/validator.h"

namespace casemill::cli {

[[nodiscard]] Options validator_options();

// Empty without --validator. Throws UsageError.
[[nodiscard]] std::optional<ValidatorChoice> validator_from(const Arguments& arguments);

// A validator, built and ready to judge one batch. Both members throw io::Error.
class ValidatorRun {
 public:
  ValidatorRun(const ValidatorChoice& choice, int jobs);

  // With `also`, the flow graph judges the files too, and each has one result with the failures of both.
  // The copies that it makes of pipes last as long as this object.
  void judge(Batch& batch, const Stages* also);

 private:
  io::ScratchDirectory scratch_;
  Scheduler scheduler_;
  std::unique_ptr<Validator> validator_;
  double building_seconds_ = 0;
};

}  // namespace casemill::cli
