#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/expression/expression.h"

namespace casemill {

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
    kParents,
    // Of edges, from here on.
    kLoopless,
    kSimple,
    kTree,
    kForest,
    kConnected,
    kAcyclic,
  };

  // Where "all(... for ...)" fails: a list field, and the indices in it for which the test is false.
  struct FailingIndices {
    FieldId list = 0;
    Expression indices;
  };

  Kind kind = Kind::kExpression;
  std::string text;
  std::vector<FieldId> fields;  // All that it names, ascending.

  Expression test;  // Of a kExpression.
  std::optional<FailingIndices> culprit;

  std::vector<Expression> lists;  // Of the others. Lists of lists count as their values, in order.
  bool is_by_row = false;  // Its one list is a field with two levels, and it holds for each inner list.
  std::string letters;     // Of a kOnce.
  std::optional<Expression> vertices;    // How many there are.
  Expression first = Expression::of(1);  // The lowest vertex, or value of a permutation.

  [[nodiscard]] bool is_of_edges() const { return kind >= Kind::kLoopless; }
  [[nodiscard]] bool is_an_order() const { return kind >= Kind::kIncreasing && kind <= Kind::kNonincreasing; }
  [[nodiscard]] bool is_strict_order() const {
    return kind == Kind::kIncreasing || kind == Kind::kDecreasing;
  }
  [[nodiscard]] bool descends() const { return kind == Kind::kDecreasing || kind == Kind::kNonincreasing; }
};

}  // namespace casemill
