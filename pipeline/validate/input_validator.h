#pragma once

#include <mutex>
#include <vector>

#include "pipeline/flow/stages.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/result/audit.h"

namespace casemill {

// Checks files against the strict form and the problem's limits, and audits them as a set.
class InputValidator {
 public:
  enum class Form { kStrict, kAny };  // kAny overlooks spacing, line ends and the spelling of numbers.

  // The problem must outlive the validator, and the validator its stages.
  InputValidator(const Problem& problem, const Reading& reading, Form form = Form::kStrict);

  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] Stages stages();
  // One regular file, on the calling thread. Calls may overlap.
  [[nodiscard]] FileResult check(const std::string& path);

  // After the run.
  [[nodiscard]] const Audit& audit() const { return audit_; }
  // The readable files with flaws that rewriting mends, in no order.
  [[nodiscard]] const std::vector<io::TestFile>& fixable_files() const { return fixable_; }

 private:
  class ValidatedFile;

  const Reading reading_;
  const Form form_;
  const std::vector<FieldId> kept_;  // The fields that conditions and totals name.
  std::unique_ptr<CaseSolver> solver_;
  Audit blank_audit_;  // Rows: the cases, the fields, their totals, then those of ConditionValidator.

  std::mutex mutex_;
  Audit audit_;
  std::vector<io::TestFile> fixable_;
};

// Rewrites each input in the strict form, atomically. A link's target is rewritten, and the link stays.
[[nodiscard]] Stages rewrite_inputs(const Reading& reading);

}  // namespace casemill
