#pragma once

#include <vector>

#include "solvers/tabulated_rule.h"

namespace casemill::solvers {

// A game in which a move takes some amount from a heap and may split the rest in two, tabulated by the
// sparse-space method.
//
// Under a bit mask, a value is rare if its masked bits have even parity. Two common values XOR to a rare
// one, so a common value can only come from a split with one rare part, and in many games few heaps are
// rare. Those splits are tried in full; the others are searched only for the rare values still missing.
// Any mask gives exact values, so the mask is simply the one that has made the fewest heaps rare so far.
class SplittingRule : public TabulatedRule {
 public:
  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const final;

 protected:
  // The bits of an octal digit: what a move may leave.
  static constexpr std::uint8_t kNothing = 1;
  static constexpr std::uint8_t kOneHeap = 2;
  static constexpr std::uint8_t kTwoHeaps = 4;

  struct Moves {
    std::vector<std::uint8_t> digits;  // By the amount taken, from 0.
    bool unequal = false;              // The two heaps must differ.
  };

  SplittingRule(Moves moves, Limits limits) : TabulatedRule(limits), moves_(std::move(moves)) {}

  [[nodiscard]] std::size_t largest_take() const { return moves_.digits.size() - 1; }

 private:
  class Filler;

  std::size_t extend(std::span<Value> values, std::size_t from, std::int64_t& work) const final;

  Moves moves_;
};

}  // namespace casemill::solvers
