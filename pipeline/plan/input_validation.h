#pragma once

#include "pipeline/flow/graph.h"
#include "pipeline/plan/plan.h"

namespace casemill {

// Runs every validator of a package on every wanted input. Inputs that are identical are validated once. The
// constructor adds the steps to the plan, and the results are ready once the plan has run.
class InputValidation {
 public:
  // With `tests_validators`, the validators also get the package's own tests for them. `progress` counts
  // bytes.
  InputValidation(Plan& plan, bool tests_validators, Progress progress = {});

  // The first wanted test whose input has the same bytes. It is known once copies_step() is complete.
  [[nodiscard]] JobGraph::Step copies_step() const { return copies_step_; }
  [[nodiscard]] std::size_t first_copy_of(std::size_t test) const { return first_copies_[test]; }

  // Complete once every validator is ready to run, or has failed to be.
  [[nodiscard]] const JobGraph::Steps& ready_steps() const { return ready_steps_; }
  // Whether no validator objects to `input` in the place of that test. Throws io::Error.
  [[nodiscard]] bool accepts(const io::File& input, std::size_t test, Slot& slot) const;

  // A finding for each validator that could not run.
  [[nodiscard]] std::vector<Finding> validator_faults() const;
  // The failure from the first validator that does not pass the input, and the time that all of them took.
  [[nodiscard]] Validation result_of(std::size_t test) const;
  // A finding for each input and each test of the validators whose result is not as expected.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  // Items are the tests of the package, followed by its tool tests.
  struct ValidatorRuns {
    const ValidatorSpec& spec;
    std::vector<Validation> results;  // By item.
    std::unique_ptr<Validator> validator;
    std::optional<Finding> fault;

    [[nodiscard]] std::string name() const;
  };

  // Null if the item is a test.
  [[nodiscard]] const ToolTest* tool_test_at(std::size_t item) const;
  // Null if every validator passes the item.
  [[nodiscard]] const ValidatorRuns* first_to_fail(std::size_t item) const;
  [[nodiscard]] bool applies(const ValidatorRuns& runs, const ValidatorArguments& arguments) const;
  void find_copies();
  void set_up(ValidatorRuns& runs) const;
  void validate(ValidatorRuns& runs, std::size_t item, Slot& slot) const;

  const Plan& plan_;
  const Package& package_;
  const Progress progress_;
  std::vector<std::size_t> items_;
  std::vector<std::size_t> first_copies_;  // By test.
  std::vector<std::size_t> originals_;     // By test: the first test that the validators cannot tell from it.
  JobGraph::Step copies_step_ = 0;
  JobGraph::Steps ready_steps_;
  std::deque<ValidatorRuns> validators_;
};

}  // namespace casemill
