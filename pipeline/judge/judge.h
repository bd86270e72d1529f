#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "pipeline/checkers/checker.h"
#include "pipeline/judge/run_context.h"
#include "pipeline/run/runner.h"

namespace casemill {

// One set of rules, with its checker and its interactor built. Calls may overlap.
class Judge {
 public:
  // Each program is empty if the rules have none. `rules` and `context` must outlive the judge.
  Judge(const Rules& rules, Program checker, Program interactor, RunContext& context);

  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] RunContext& context() const { return context_; }
  [[nodiscard]] const Checker& checker() const { return *checker_; }
  [[nodiscard]] const Program& checker_program() const { return checker_program_; }
  [[nodiscard]] const Program& interactor() const { return interactor_; }
  [[nodiscard]] bool has_checker_program() const { return checker_->comparison() == nullptr; }

  // A path at which the checker can read `file`.
  [[nodiscard]] std::string path_of(OutputFile& file) const {
    return has_checker_program() ? file.public_path() : file.private_path();
  }
  // Asks the checker. Throws io::Error if the checker itself fails.
  [[nodiscard]] CheckerResult check(const CheckerFiles& files, Slot& slot) const;
  // The same for an output that is identical to the answer. Most outputs are, so the result is cached, unless
  // the checker may read the submission.
  [[nodiscard]] CheckerResult check_answer(const std::string& input, const io::NamedPath& answer,
                                           const Program& solution, Slot& slot) const;

 private:
  const Rules& rules_;
  RunContext& context_;
  Program checker_program_;
  Program interactor_;
  std::unique_ptr<Checker> checker_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::string, std::string>, CheckerResult> checked_answers_;
};

}  // namespace casemill
