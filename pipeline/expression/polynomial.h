#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pipeline/expression/node.h"

namespace casemill::expression {

// A sum of products of numbers and names, such as "2*n-1". Nearly every length and bound has this form and is
// evaluated for every case, so it bypasses the Evaluator.
struct Polynomial {
  struct Term {
    Integer factor = 1;
    std::vector<Slot> slots;
  };

  std::vector<Term> terms;

  // Returns nothing if the node is not a polynomial.
  [[nodiscard]] static std::optional<Polynomial> of(const Node& node);

  // `numbers` is indexed by slot. A product saturates at 2^120, which does not change how the sum compares
  // with any field or length. Returns nothing if two products reach 2^100, since they might cancel.
  [[nodiscard]] std::optional<Integer> evaluate(std::span<const Integer> numbers) const;
};

}  // namespace casemill::expression
