#include "pipeline/problem/game_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "pipeline/problem/value_range.h"

namespace casemill {

using expression::Symbol;
using expression::Type;
using solvers::RuleKind;

FieldId GameBuilder::find_unsigned_slot(const TomlValue& name) const {
  for (const Symbol& symbol : game.names | std::views::drop(layout.fields.size()) | std::views::reverse) {
    if (symbol.name == name.text()) return symbol.slot;
  }
  const FieldId field = find_field(layout, name.text(), name);
  if (!game.names[field].refusal.empty()) name.fail(game.names[field].refusal);
  if (layout.fields[field].is_signed && ranges_of_low_limits(layout)[field].most < 0)
    name.fail(
        fmt::format("\"{}\" has a negative low limit, but a game's fields may not be signed", name.text()));
  // A low limit such as "n - 1" may be negative in some cases, but a heap or an amount never is.
  layout.fields[field].is_signed = false;
  return field;
}

Parameter GameBuilder::parameter(const TomlValue& value) const {
  if (value.is_integer() || !value.is_text()) return {value.natural()};
  const FieldId field = find_unsigned_slot(value);
  if (!game.names[field].type.is_integer())
    value.fail(fmt::format(R"("{}" must be a single integer, which "{}" is not)", value.key(), value.text()));
  return {0, field};
}

void GameBuilder::reject_keys(std::initializer_list<std::string_view> keys, std::string_view where) const {
  for (const std::string_view key : keys) {
    if (const TomlValue* const given = table.find(key))
      given->fail(fmt::format(R"("{}" has no meaning {})", key, where));
  }
}

std::vector<std::string_view> rules_where(bool RuleKind::*property) {
  std::vector<std::string_view> names;
  for (const RuleKind& kind : solvers::rule_kinds()) {
    if (kind.*property) names.push_back(kind.name);
  }
  return names;
}

bool is_piece(const Type& type, std::size_t width) {
  if (width == 1) return type.is_integer();
  return type.kind == Type::Kind::kTuple && type.parts.size() == width &&
         std::ranges::all_of(type.parts, &Type::is_integer);
}

std::string describe_piece(const GameSpec& game) {
  const auto* const moves = game.as<MovesGame>();
  if (moves == nullptr) return "a piece is one integer";
  return moves->piece.size() > 1 ? fmt::format("a piece is ({})", fmt::join(moves->piece, ", "))
                                 : R"(a piece is one integer, unless "piece" names more)";
}

}  // namespace casemill
