#pragma once

#include "pipeline/cases/case_values.h"
#include "pipeline/problem/game_spec.h"

namespace casemill {

// Presents the positions of some stored cases as the rows of a batch. See GameSpec for the slots.
class Positions {
 public:
  // If a case has many positions, the rows are the positions of case `first`. Otherwise each of `count` cases
  // is one row. The arguments must outlive this object. Throws Failure without a location.
  Positions(const Layout& layout, const GameSpec& game, const CaseValues& header, const CaseValues& cases,
            std::size_t first = 0, std::size_t count = 1);
  Positions(const Positions&) = delete;
  Positions& operator=(const Positions&) = delete;

  [[nodiscard]] expression::Batch batch() const { return {.inputs = inputs_, .rows = rows_}; }

  // Returns a name such as "query 3" or "h = 12". Requires: a case has many positions.
  [[nodiscard]] std::string name_of(std::size_t row) const;

 private:
  const Layout& layout_;
  const GameSpec& game_;
  std::vector<expression::Batch::Input> inputs_;
  std::vector<expression::Values> each_;
  std::size_t rows_;
};

}  // namespace casemill
