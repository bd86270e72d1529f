#pragma once

#include <vector>

#include "solvers/tabulated_rule.h"

namespace casemill::solvers {

// A game in which a move takes some amount from a heap and may split the rest in two. Its table is built by
// the sparse-space method.
//
// Given a bit mask, a value is "rare" if its masked bits have even parity, and "common" otherwise. The XOR of
// two common values is rare, so a common value can only come from a split with one rare part. In many games
// few heaps are rare, so all such splits are tried. The other splits are searched only for the rare values
// that are still missing. Any mask gives exact values, so the mask with the fewest rare heaps so far is used.
class SplittingRule : public TabulatedRule {
 public:
  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const final;

 protected:
  // The bits of an octal digit: what a move may leave.
  static constexpr std::uint8_t kNothing = 1;
  static constexpr std::uint8_t kOneHeap = 2;
  static constexpr std::uint8_t kTwoHeaps = 4;

  struct Moves {
    std::vector<std::uint8_t> digits;  // Indexed by the amount taken, from 0.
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
