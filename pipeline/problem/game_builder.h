#pragma once

// The steps of loading [game] and [answer]. All throw ProblemError.

#include "pipeline/problem/names.h"
#include "pipeline/problem/sections.h"

namespace casemill {

// A GameSpec while it is being filled in from `table`, which is [game].
struct GameBuilder {
  const TomlValue& table;
  Layout& layout;
  std::vector<ProblemWarning>& warnings;
  GameSpec game;

  // Compiles a string with `check`, such as Expression::value. It may use the names of a position.
  template <class Check>
  [[nodiscard]] Expression compile(const TomlValue& text, Check check) const {
    return with_location(
        text, 0, [&] { return check(Expression::parse(text.text(), game.names), game.names, text.text()); });
  }

  // The slot of a field or a name of `each`, which must hold natural numbers or text.
  [[nodiscard]] FieldId find_unsigned_slot(const TomlValue& name) const;
  // A number, or the name of a single one.
  [[nodiscard]] Parameter parameter(const TomlValue& value) const;
  // Fails at the first of these keys that is there, since it has no meaning `where`.
  void reject_keys(std::initializer_list<std::string_view> keys, std::string_view where) const;
};

// The names of the built-in rules that have some property.
[[nodiscard]] std::vector<std::string_view> rules_where(bool solvers::RuleKind::*property);
// Whether values of this type are one piece of that many numbers.
[[nodiscard]] bool is_piece(const expression::Type& type, std::size_t width);
// "a piece is (x, y)".
[[nodiscard]] std::string describe_piece(const GameSpec& game);

// ---- position_keys.cpp
// The names of a position, and `each`.
void load_positions(GameBuilder& builder);
// Loads `heaps` and its view into `game`. Requires: the rule and the piece are already loaded.
void load_heaps(GameBuilder& builder, PieceSum& game);

// ---- written_rules.cpp
// `piece`, `moves` and `grundy`.
void load_moves(const GameBuilder& builder, MovesGame& game);
// Turns a built-in rule under misère play into its moves.
[[nodiscard]] MovesGame convert_to_moves(const GameBuilder& builder, const RuleGame& original);

// ---- answer_section.cpp
// `can_stream` is whether [game] allows GameSpec::streamed_heaps. The answers have the last word on that.
void load_answers(const TomlValue& answer, GameSpec& game, bool can_stream);

}  // namespace casemill
