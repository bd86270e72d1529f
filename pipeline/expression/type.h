#pragma once

#include <optional>
#include <string>
#include <vector>

namespace casemill::expression {

struct Type {
  enum class Kind {
    kNumber,  // A boolean is the integer 0 or 1.
    kText,
    kList,
    kSet,
    kTuple,
    kAnything,  // The element type of "[]".
  };

  Kind kind = Kind::kNumber;
  int decimals = 0;         // A number is stored in units of 10^-decimals.
  std::vector<Type> parts;  // The element type of a list or set, or the member types of a tuple.

  [[nodiscard]] static Type number(int decimals = 0) { return {Kind::kNumber, decimals}; }
  [[nodiscard]] static Type text() { return {Kind::kText}; }
  [[nodiscard]] static Type list_of(Type element) { return {Kind::kList, 0, {std::move(element)}}; }

  [[nodiscard]] bool is_number() const { return kind == Kind::kNumber; }
  [[nodiscard]] bool is_integer() const { return is_number() && decimals == 0; }
  [[nodiscard]] bool is_list_or_set() const { return kind == Kind::kList || kind == Kind::kSet; }
  // Returns true if every tuple in this type has members of a single type, so that it could be a list.
  [[nodiscard]] bool is_regular() const;
  [[nodiscard]] bool holds_a_real() const;
  // "an integer", "a list of strings".
  [[nodiscard]] std::string describe() const;

  bool operator==(const Type&) const = default;
};

// Returns a type that holds the values of both without conversion, if one exists.
[[nodiscard]] std::optional<Type> common_type(const Type& first, const Type& second);

}  // namespace casemill::expression
