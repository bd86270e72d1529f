#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/expression/expression.h"

namespace casemill {

// Each opening bracket, and then the one that closes it.
inline constexpr std::string_view kBrackets = "()[]{}<>";

// One entry of `require`.
struct Condition {
  enum class Kind {
    kExpression,
    kDistinct,
    kPermutation,
    kIncreasing,
    kNondecreasing,
    kDecreasing,
    kNonincreasing,
    kOnce,
    kBalanced,
    kParents,
    // The remaining kinds are conditions on edges.
    kLoopless,
    kSimple,
    kTree,
    kForest,
    kConnected,
    kAcyclic,
  };

  // For "all(... for ...)": the list field, and an expression that gives the indices at which the test fails.
  struct FailingIndices {
    FieldId list = 0;
    Expression indices;
  };

  Kind kind = Kind::kExpression;
  std::string text;
  std::vector<FieldId> fields;  // Every field that the condition refers to, ascending.

  Expression test;  // Used by kExpression.
  std::optional<FailingIndices> failing_indices;

  std::vector<Expression> lists;         // The arguments of the other kinds. Nested lists are flattened.
  bool is_by_row = false;                // The condition applies to each inner list of a two-level field.
  std::string letters;                   // Used by kOnce.
  std::optional<Expression> vertices;    // The number of vertices.
  Expression first = Expression::of(1);  // The lowest vertex, or a permutation's lowest value.

  [[nodiscard]] bool is_on_letters() const { return kind == Kind::kOnce || kind == Kind::kBalanced; }
  [[nodiscard]] bool is_on_edges() const { return kind >= Kind::kLoopless; }
  [[nodiscard]] bool is_ordering() const { return kind >= Kind::kIncreasing && kind <= Kind::kNonincreasing; }
  [[nodiscard]] bool is_strict_order() const {
    return kind == Kind::kIncreasing || kind == Kind::kDecreasing;
  }
  [[nodiscard]] bool descends() const { return kind == Kind::kDecreasing || kind == Kind::kNonincreasing; }
};

}  // namespace casemill
