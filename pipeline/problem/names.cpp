// What the names in a problem file's expressions mean.
#include <fmt/format.h>

#include <algorithm>

#include "io/base/wording.h"
#include "pipeline/problem/sections.h"

namespace casemill {

using expression::Type;

FieldId find_field(const Layout& layout, std::string_view name, const TomlValue& place) {
  const auto field = std::ranges::find(layout.fields, name, &Field::name);
  if (field != layout.fields.end()) return field - layout.fields.begin();
  std::vector<std::string_view> names;
  names.reserve(layout.fields.size());
  for (const Field& declared : layout.fields) names.emplace_back(declared.name);
  place.fail(io::unknown("field", name, names));
}

Expression::Scope single_numbers(const Layout& layout, std::size_t earlier,
                                 const std::vector<std::size_t>& repeats) {
  Expression::Scope scope;
  for (FieldId id = 0; id < layout.fields.size(); ++id) {
    const Field& field = layout.fields[id];
    std::string refusal;
    if (id >= earlier) {
      refusal = fmt::format(R"("{}" is not read earlier, so it cannot be named here)", field.name);
    } else if (!field.is_single_within(repeats)) {
      refusal =
          fmt::format(R"("{}" is not a single integer here; only "require" can name a list)", field.name);
    } else if (field.is_text()) {
      scope.push_back({fmt::format("len({})", field.name), id, Type::number()});
      refusal = fmt::format(R"("{0}" is not a single integer here, but len({0}) is)", field.name);
    }
    scope.push_back({field.name, id, Type::number(field.scale), std::move(refusal)});
  }
  return scope;
}

Expression::Scope whole_case(const Layout& layout) {
  Expression::Scope scope;
  for (FieldId id = 0; id < layout.fields.size(); ++id) {
    const Field& field = layout.fields[id];
    Type type = field.is_text() ? Type::text() : Type::number(field.scale);
    for (std::size_t depth = 0; depth < field.list_depth(); ++depth) type = Type::list_of(std::move(type));
    scope.push_back({field.name, id, std::move(type)});
  }
  return scope;
}

void note_names(const Expression& expression, Layout& layout) {
  for (const FieldId field : expression.fields()) layout.fields[field].is_named = true;
}

Expression load_number(const TomlValue& value, const Expression::Scope& scope, int decimals) {
  if (value.is_integer() && decimals == 0) return Expression::of(value.integer());
  const std::string text = value.is_integer() ? fmt::to_string(value.integer()) : value.number_or_text();
  return located_in(
      value, 0, [&] { return Expression::number(Expression::parse(text, scope), scope, text, decimals); });
}

}  // namespace casemill
