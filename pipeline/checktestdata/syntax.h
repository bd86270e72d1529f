#pragma once

// The syntax tree of a script. Checking never modifies it, so threads may share it.

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/checktestdata/arithmetic.h"
#include "pipeline/checktestdata/regex.h"

namespace casemill::ctd {

// The nesting limit for blocks, brackets and operators. Code that walks the tree is recursive, and this keeps
// it within 1 MiB of stack.
inline constexpr int kMaxNesting = 250;

// The outcomes for which a comparison holds.
struct Relation {
  bool if_less = false;
  bool if_equal = false;
  bool if_greater = false;

  [[nodiscard]] bool holds(std::strong_ordering order) const {
    return std::is_lt(order) ? if_less : std::is_eq(order) ? if_equal : if_greater;
  }
};

// A value or a test.
struct Expression {
  enum class Kind {
    kConstant,
    kVariable,    // Without indices.
    kElement,     // The operands are its indices.
    kArithmetic,  // -x is 0 - x.
    kLength,
    // The tests.
    kComparison,
    kNot,
    kAnd,
    kOr,
    kIsEof,
    kMatch,
    kUnique,   // The operands are variables.
    kInArray,  // The operands are a value and a variable.
  };

  Kind kind = Kind::kConstant;
  Operator operation = Operator::kAdd;
  Relation relation;
  std::size_t slot = 0;  // For kVariable and kElement, an index into Syntax::names.
  Value constant;
  std::vector<Expression> operands;
  std::size_t offset = 0;
  int height = 0;

  [[nodiscard]] bool is_test() const { return kind >= Kind::kComparison; }
};

enum class Notation { kAny, kFixed, kScientific };

struct Command;
using Block = std::vector<Command>;

struct Command {
  // FLOATP is a FLOAT with four arguments, and REPI and WHILEI are loops with a target. A SET or an UNSET
  // becomes a command for each of its variables.
  enum class Kind {
    kSpace,
    kNewline,
    kEof,
    kInt,
    kFloat,
    kString,
    kRegex,
    kAssert,
    kSet,
    kUnset,
    kRep,
    kWhile,
    kIf
  };

  Kind kind = Kind::kEof;
  Notation notation = Notation::kAny;
  std::vector<Expression> arguments;
  std::optional<Expression> target;  // The variable that the command sets or unsets.
  const Regex* regex = nullptr;      // Set if the pattern is a constant.
  Block separator;
  Block body;
  Block otherwise;
  std::size_t offset = 0;
  std::string_view text;  // For kAssert, the source text of the test.
};

// Not copyable or movable, because its members point to each other.
struct Syntax {
  // Calls fail_script, with an offset, on a syntax error.
  explicit Syntax(std::string text);
  Syntax(const Syntax&) = delete;
  Syntax& operator=(const Syntax&) = delete;

  std::string source;
  std::vector<std::string_view> names;  // The variables' names, indexed by slot.
  std::deque<std::string> strings;      // Storage for the string constants.
  std::map<std::string_view, Regex> regexes;
  Block commands;  // The last is the EOF that every script implies.
};

}  // namespace casemill::ctd
