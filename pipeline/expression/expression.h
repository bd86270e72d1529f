#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/result/integer.h"

namespace casemill {

using FieldId = std::size_t;

// A length or a bound: a sum of products of numbers and fields, such as "2*n-1".
struct Expression {
  struct Term {
    Integer factor = 1;
    std::vector<FieldId> fields;
  };

  std::vector<Term> terms;
  std::string text;

  [[nodiscard]] static Expression of(Integer constant);

  // Empty if `text` is malformed. `find_field` may throw for a name that it does not know.
  [[nodiscard]] static std::optional<Expression> parse(
      std::string_view text, const std::function<FieldId(std::string_view)>& find_field);

  // Saturates far beyond the range of a field, so an overflow is never mistaken for a usable value.
  [[nodiscard]] Integer evaluate(std::span<const Integer> values) const;

  [[nodiscard]] std::optional<Integer> constant() const;
  // The field, if the expression is nothing more.
  [[nodiscard]] std::optional<FieldId> sole_field() const;
  [[nodiscard]] bool mentions(FieldId field) const;
};

// A letter or underscore, then any of those and digits.
[[nodiscard]] bool is_field_name(std::string_view text);

}  // namespace casemill
