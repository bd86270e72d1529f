#pragma once

#include "pipeline/plan/input_validation.h"

namespace casemill {

// Tests the validators and the checker of a package with junk, and with damaged copies of its own files. The
// constructor adds the steps to the plan, and the results are ready once the plan has run.
//
// A program that lets all of it through checks nothing, which is a fault. One that lets some of it through
// may have its reasons, and gets a warning.
class JunkTests {
 public:
  JunkTests(Plan& plan, const InputValidation& validation);

  void report(PackageResult& result) const;

 private:
  enum class Response { kNotTried, kRejected, kAccepted, kFailed };

  // The first few tests that are complete, and small enough to copy in memory.
  [[nodiscard]] std::vector<std::size_t> small_tests() const;
  [[nodiscard]] Response try_validators(std::size_t junk, Slot& slot) const;
  [[nodiscard]] Response try_checker(std::size_t junk, Slot& slot) const;

  const Plan& plan_;
  const InputValidation& validation_;
  std::vector<Response> of_validators_;  // By kind of junk.
  std::vector<Response> of_checker_;
};

}  // namespace casemill
