#pragma once

#include <bitset>

#include "pipeline/games/position_solver.h"
#include "pipeline/gen/input_text.h"
#include "pipeline/gen/random.h"

namespace casemill {

// Returns whether a failure to solve a generated case must stop gen. Generating another case instead would
// silently produce tests that avoid the positions that the game cannot answer.
[[nodiscard]] bool must_be_reported(const Failure& failure);

// Changes a few numbers of a generated case so that it has the wanted winner, without knowing the rules.
//
// A position's distance from a loss is its Grundy value or, for `wins = "a != b"`, the difference of the two
// sides. That distance often changes linearly with some number of the input. So the search adds or subtracts
// the distance, or its highest bit, and keeps each change that reduces the distance.
class PositionAdjuster {
 public:
  // Consecutive values of a field that may be changed.
  struct Run {
    FieldId field = 0;
    std::size_t first = 0;  // An index into the field's numbers in the case.
    std::size_t count = 0;
    std::size_t offset = 0;  // The offset in the case's text of the first value, or of the space before it.
    Integer low = 0;
    Integer high = 0;
    std::size_t skipped = 0;  // The number of tokens between `offset` and the first value.
  };

  // The arguments must outlive this object.
  PositionAdjuster(const Layout& layout, const PositionSolver& solver, Random& random);

  [[nodiscard]] bool may_change(FieldId field) const { return may_change_[field]; }
  void begin_attempt(std::uint64_t case_number) {
    runs_.clear();
    is_new_case_ |= std::exchange(case_number_, case_number) != case_number;
  }
  // Add the runs in the order in which they appear in the text.
  void add_run(const Run& run);

  // Returns whether the case has the wanted winner. For a case with queries, aims to make half of them losses
  // and returns true. The work is bounded. Throws Failure.
  bool adjust(const CaseValues& header, CaseValues& values, InputText& text, bool wants_loss,
              bool may_change);

 private:
  class Search;

  const Layout& layout_;
  const PositionSolver& solver_;
  Random& random_;
  std::optional<Expression> distance_;  // Set only for a WinsGame.
  std::bitset<kMaxFields> may_change_;
  const std::int64_t most_solves_;

  std::int64_t solves_;  // How many times the next case may be solved.
  std::uint64_t case_number_ = 0;
  bool is_new_case_ = true;
  std::int64_t work_left_ = 0;
  std::vector<Run> runs_;
};

}  // namespace casemill
