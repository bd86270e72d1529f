#pragma once

// What the names in a problem file's expressions mean. Errors are ProblemErrors unless noted.

#include "pipeline/problem/layout.h"
#include "pipeline/problem/toml_value.h"

namespace casemill {

// The names of `items`, as candidates for io::unknown.
template <class Items>
[[nodiscard]] std::vector<std::string_view> names_of(const Items& items) {
  std::vector<std::string_view> names(std::ranges::size(items));
  std::ranges::transform(items, names.begin(), [](const auto& item) { return std::string_view(item.name); });
  return names;
}

// The field of that name, or an error at `place` with the nearest one.
[[nodiscard]] FieldId find_field(const Layout& layout, std::string_view name, const TomlValue& place);

// Loads a length or a bound. That may name any of the first `earlier` fields that has a single value within
// `repeats`. Of a text field it may only take the length, or ask whether it is some word.
class ScalarScope {
 public:
  explicit ScalarScope(Layout& layout, std::size_t earlier = 0, const std::vector<std::size_t>& repeats = {});

  // A TOML number, or a string with an expression, in units of 10^-decimals.
  [[nodiscard]] Expression load(const TomlValue& value, int decimals = 0) const;
  // Throws ExpressionError.
  [[nodiscard]] Expression load(std::string_view text, int decimals = 0) const;

 private:
  void rewrite_text_uses(expression::Syntax& syntax) const;

  Layout& layout_;
  Expression::Scope scope_;
};

// All fields of a case and of the header. Repeated ones are lists.
[[nodiscard]] Expression::Scope case_scope(const Layout& layout);

// Sets Field::is_named for the fields that it names.
void mark_referenced(const Expression& expression, Layout& layout);

// Calls `load`, and turns its ExpressionError into an error within the string `place`, where the expression
// starts at `offset`.
template <class Load>
auto with_location(const TomlValue& place, std::size_t offset, Load load) {
  try {
    return load();
  } catch (const ExpressionError& error) {
    place.fail_at(offset + error.offset, error.what());
  }
}

}  // namespace casemill
