#pragma once

// The parse tree of an expression, before names are resolved.

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/result/integer.h"

namespace casemill::expression {

// Limits the recursion depth of all code that walks a tree.
inline constexpr std::size_t kMaxSyntaxDepth = 64;

struct Syntax {
  enum class Kind {
    kNumber,
    kText,
    kName,
    kUnary,        // `text` is the operator, or "not".
    kBinary,       // `text` is the operator, "and", "or", "in" or "not in".
    kConditional,  // The condition, then both values.
    kCall,         // `text` is the function.
    kIndex,
    kSlice,  // The list, then its start, stop and step.
    kOmitted,
    kTuple,
    kList,
    kGenerator,  // The element, then the clauses. "[x for ...]" is a call of "list" on one.
    kFor,        // The target, then the iterable.
    kIf,
  };

  Kind kind = Kind::kOmitted;
  std::size_t offset = 0;
  std::string text;
  std::vector<Syntax> parts;
  Integer value = 0;  // In units of 10^-decimals.
  int decimals = 0;
  std::size_t depth = 1;

  [[nodiscard]] bool is(Kind which, std::string_view spelling) const {
    return kind == which && text == spelling;
  }
};

enum class Grammar {
  kValue,
  kMoves,  // A kGenerator without brackets. Clauses are optional, and the first may be an "if".
  kLoop,   // A kFor without its "for".
};

// Set `not_is_a_name` if the problem has a field named "not", which is then not a keyword. Throws
// ExpressionError.
[[nodiscard]] Syntax parse(std::string_view source, bool not_is_a_name = false,
                           Grammar grammar = Grammar::kValue);

}  // namespace casemill::expression
