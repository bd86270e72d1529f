#pragma once

// The typed tree that the evaluator runs, with every name resolved.

#include <string>
#include <vector>

#include "pipeline/expression/type.h"
#include "pipeline/result/integer.h"

namespace casemill::expression {

// A variable's number. A Batch's inputs come first, then a BoundExpression's arguments, then loop variables.
using Slot = std::size_t;
inline constexpr Slot kFirstArgument = 1 << 15;
inline constexpr Slot kFirstLocal = 1 << 16;

// The order matters: code identifies a group by comparing with its first and last members.
enum class Op {
  kConstant,
  kText,
  kVariable,  // `value` is its slot.
  kIf,

  // Operations on two numbers.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kPower,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kLess,
  kAtMost,
  kEqual,
  kUnequal,
  kMin,
  kMax,
  kGcd,
  kNimProduct,

  // Functions from numbers to a number or a list of numbers.
  kAbs,
  kIsqrt,
  kPopcount,
  kCtz,
  kBitLength,
  kIsPrime,
  kFloorPhi,
  kDigits,
  kDivisors,
  kPrimeFactors,
  kZeckendorf,

  // Operations on tuples and lists. A string is a list of code points, and a set is a sorted list.
  kTuple,
  kMember,  // `value` is the member's index.
  kList,
  kRange,
  kLetters,  // Splits a string into one-letter strings.
  kLength,
  kIndex,
  kSlice,  // The operands are a list, a start, a stop and a step.
  kJoin,
  kRepeat,
  kZip,
  kSorted,
  kSet,
  kMex,
  kOrd,
  kInt,      // Parses a string.
  kCompare,  // -1, 0 or 1.
  kHas,
  kSetHas,
  kTextHas,

  // "[x for x in a if c]" is kCollect(kFor(a, kFilter(c, kYield(x)))).
  kFor,  // `value` is the slot that it binds.
  kFilter,
  kYield,
  kCollect,
  kFold,  // Folds a list or a kFor with the operation in `value`.
  kAny,
};

// Flags in the `value` of a kSlice.
inline constexpr int kOmitsStart = 1;
inline constexpr int kOmitsStop = 2;

struct Node {
  Op op = Op::kConstant;
  Type type;
  Integer value = 0;
  std::vector<Node> operands;
  std::vector<Integer> letters;  // The code points of a kText.
  std::vector<Slot> free_slots;  // Its free variables, in ascending order.
  std::size_t size = 1;          // The number of nodes in this subtree.
  std::size_t depth = 1;
};

struct Symbol {
  std::string name;
  Slot slot = 0;
  Type type;
  std::string refusal;  // If not empty, the error to report when this name is used.
};

// The names that an expression may use. A later symbol shadows an earlier one.
using Scope = std::vector<Symbol>;

}  // namespace casemill::expression
