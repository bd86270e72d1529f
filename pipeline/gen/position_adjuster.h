#pragma once

#include <bitset>

#include "pipeline/games/position_solver.h"
#include "pipeline/gen/input_text.h"
#include "pipeline/gen/random.h"

namespace casemill {

// Whether a failure to play a drawn case must end the job. Drawing again would silently make tests that avoid
// what the game cannot answer.
[[nodiscard]] bool must_be_reported(const Failure& failure);

// Gives a drawn case the wanted winner by changing a few of its numbers, knowing nothing of the game's rules.
//
// A position's distance from a loss is its Grundy value, or for `wins` how far apart the sides of "a != b"
// are. Most heaps and sides move in step with some number of the input, so adding that distance to a number,
// or its highest bit, often brings it down. A change that does is kept.
class PositionAdjuster {
 public:
  // Consecutive values of a field that may be changed.
  struct Run {
    FieldId field = 0;
    std::size_t first = 0;  // Among the field's numbers in the case.
    std::size_t count = 0;
    std::size_t offset = 0;  // In the case's text: of the first, or of the space before it.
    Integer low = 0;
    Integer high = 0;
    std::size_t skipped = 0;  // Tokens between that offset and the first.
  };

  // Everything must outlive this.
  PositionAdjuster(const Layout& layout, const PositionSolver& solver, Random& random);

  [[nodiscard]] bool may_change(FieldId field) const { return is_free_[field]; }
  void begin_attempt(std::uint64_t case_number) {
    runs_.clear();
    is_new_case_ |= std::exchange(case_number_, case_number) != case_number;
  }
  // In the order of the text.
  void add_run(const Run& run);

  // Returns whether the case has the wanted winner. A case of queries always has, and half of its queries are
  // steered toward a loss. The work is bounded. Throws Failure.
  bool adjust(const CaseValues& header, CaseValues& values, InputText& text, bool wants_loss,
              bool may_change);

 private:
  class Search;

  const Layout& layout_;
  const PositionSolver& solver_;
  Random& random_;
  std::optional<Expression> distance_;  // Of `wins`.
  std::bitset<kMostFields> is_free_;
  const std::int64_t most_solves_;

  std::int64_t solves_;  // How often the next case may be played.
  std::uint64_t case_number_ = 0;
  bool is_new_case_ = true;
  std::int64_t work_left_ = 0;
  std::vector<Run> runs_;
};

}  // namespace casemill
