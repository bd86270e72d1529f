#pragma once

#include "pipeline/package/preparation.h"
#include "pipeline/package/validator.h"

namespace casemill::package {

// Runs each of a package's validators on each wanted input, and only once on inputs that are alike. The
// constructor plans the work, and the results are ready once the preparation has run.
class InputReview {
 public:
  struct Objection {
    std::string validator;  // Its file's name, safe to show.
    Failure failure;
  };

  // With `tests_validators`, they also get the package's own tests of them.
  InputReview(Preparation& preparation, bool tests_validators);

  // The first wanted test whose input has the same bytes. It is known once copies_step() is complete.
  [[nodiscard]] Agenda::Step copies_step() const { return copies_step_; }
  [[nodiscard]] std::size_t first_copy_of(std::size_t test) const { return first_copies_[test]; }

  // One for each validator that could not run.
  [[nodiscard]] std::vector<Finding> validator_faults() const;
  // From the first validator that does not pass it. Requires: the test has an input.
  [[nodiscard]] std::optional<Objection> objection_to(std::size_t test) const {
    return objection_at(originals_[test]);
  }
  // One for each input and each test of the validators that has not fared as it should.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  struct Reviewer {
    const InputValidator& declared;
    std::unique_ptr<Validator> validator;
    std::optional<Finding> fault;
    std::map<std::size_t, Failure> objections;  // By item.
  };

  // Items are numbered through the package's tests, and then its tool tests. Null for a test.
  [[nodiscard]] const ToolTest* tool_test_at(std::size_t item) const;
  [[nodiscard]] std::optional<Objection> objection_at(std::size_t item) const;
  void find_copies();
  void set_up(Reviewer& reviewer) const;
  void review(Reviewer& reviewer, std::size_t item, Slot& slot);

  const Preparation& preparation_;
  const Package& package_;
  std::vector<std::size_t> items_;
  std::vector<std::size_t> first_copies_;  // Both by test.
  std::vector<std::size_t> originals_;     // The first that the validators cannot tell from it.
  Agenda::Step copies_step_ = 0;
  std::vector<Reviewer> reviewers_;
  std::mutex mutex_;
};

}  // namespace casemill::package
