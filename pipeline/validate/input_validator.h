#pragma once

#include <mutex>
#include <vector>

#include "pipeline/flow/stages.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/result/audit.h"

namespace casemill {

// Checks files against the strict form and the problem's limits, and collects an audit of all the files.
class InputValidator {
 public:
  enum class Form { kStrict, kAny };  // kAny ignores whitespace and the spelling of numbers.

  // The problem must outlive the validator, and the validator must outlive its stages.
  InputValidator(const Problem& problem, const Reading& reading, Form form = Form::kStrict);

  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] Stages stages();
  // Validates one regular file on the calling thread. Thread-safe.
  [[nodiscard]] FileResult check(const std::string& path);

  // Call these two after all files have been validated.
  [[nodiscard]] const Audit& audit() const { return audit_; }
  // Returns the readable files with violations that --fix can repair, in no particular order.
  [[nodiscard]] const std::vector<io::TestFile>& fixable_files() const { return fixable_; }

 private:
  class ValidatedFile;

  const Reading reading_;
  const Form form_;
  const std::vector<FieldId> kept_;  // The fields that conditions and totals refer to.
  std::unique_ptr<CaseSolver> solver_;
  Audit blank_audit_;  // Its rows are the cases, the fields, their totals, then ConditionValidator's.

  std::mutex mutex_;
  Audit audit_;
  std::vector<io::TestFile> fixable_;
};

// Atomically rewrites each input in the strict form. For a symbolic link, rewrites the target.
[[nodiscard]] Stages rewrite_inputs(const Reading& reading);

}  // namespace casemill
