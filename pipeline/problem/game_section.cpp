// Loads [game] and [answer], and refuses the combinations whose mathematics does not hold.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/base/quoting.h"
#include "pipeline/problem/sections.h"

namespace casemill {
namespace {

using Slot = AnswerTemplate::Slot;
using solvers::RuleKind;
using solvers::View;

// In the order of View, after kPlain, each with its parameter.
constexpr std::array<std::string_view, 5> kViews{"coins", "stairs", "strip", "runs", "copies"};
constexpr std::array<std::string_view, 5> kViewParameters{"first", "", "", "letter", "copies"};

std::vector<std::string_view> rules_where(const std::function<bool(const RuleKind&)>& holds) {
  std::vector<std::string_view> names;
  for (const RuleKind& kind : solvers::rule_kinds()) {
    if (holds(kind)) names.push_back(kind.name);
  }
  return names;
}

class GameLoader {
 public:
  GameLoader(const TomlValue& table, Layout& layout) : table_(table), layout_(layout) {}

  GameSpec load() && {
    table_.allow_only(
        {"rule", "heaps", "play", "view", "set", "min", "max", "code", "first", "letter", "copies"});
    const auto names = rules_where([](const RuleKind&) { return true; });
    game_.kind = &solvers::rule_kinds()[table_.require("rule").choice("rule", names)];
    load_play();
    load_view();
    load_heaps();
    load_rule_parameters();
    // A bracketed list has no length to read before its values.
    const auto names_length = [](const Parameter& parameter) { return parameter.field.has_value(); };
    if (game_.heaps == 0 || layout_.remembered ||
        std::ranges::any_of(std::array{game_.min, game_.max, game_.copies}, names_length)) {
      layout_.accepts_brackets = false;
    }
    return std::move(game_);
  }

 private:
  void load_play() {
    const TomlValue* const play = table_.find("play");
    if (play == nullptr) return;
    game_.misere = play->choice("play", std::array<std::string_view, 2>{"normal", "misere"}) == 1;
    if (game_.misere && !game_.kind->is_nim) play->fail("only the rule \"nim\" has misère play");
  }

  void load_view() {
    const TomlValue* const view = table_.find("view");
    const std::size_t chosen = view != nullptr ? view->choice("view", kViews) : kViews.size();
    for (std::size_t other = 0; other < kViews.size(); ++other) {
      const TomlValue* const parameter = table_.find(kViewParameters[other]);
      if (parameter != nullptr && other != chosen)
        parameter->fail(fmt::format(R"("{}" needs view = "{}")", parameter->key(), kViews[other]));
    }
    if (view == nullptr) return;

    game_.view = static_cast<View>(chosen + 1);
    if (game_.view == View::kStairs || game_.view == View::kStrip) {
      if (!game_.kind->slides)
        view->fail(fmt::format("the view \"{}\" holds only for the rules {}", view->text(),
                               fmt::join(rules_where(&RuleKind::slides), ", ")));
      if (game_.misere)
        view->fail(fmt::format("the view \"{}\" does not hold under misère play", view->text()));
    } else if (game_.view == View::kCopies) {
      game_.copies = parameter(table_.require("copies"));
    } else if (game_.view == View::kRuns) {
      const TomlValue& letter = table_.require("letter");
      if (letter.text().size() != 1 || letter.text()[0] <= ' ')
        letter.fail("\"letter\" must be one ASCII character");
      game_.letter = letter.text()[0];
    } else if (const TomlValue* const first = table_.find("first")) {
      game_.first_square = first->natural();
    }
  }

  void load_heaps() {
    const TomlValue& heaps = table_.require("heaps");
    game_.heaps = unsigned_field(heaps);
    if (game_.heaps < layout_.header_fields)
      heaps.fail("the heaps must be a field of the case, not of the header");
    const bool is_word = layout_.fields[game_.heaps].is_text();
    if (is_word && game_.view != View::kRuns)
      heaps.fail(fmt::format(R"("{}" is a word, which needs view = "runs")", heaps.text()));
    if (!is_word && game_.view == View::kRuns)
      heaps.fail(fmt::format(R"(the view "runs" needs a word, such as {}:word)", heaps.text()));
  }

  void load_rule_parameters() {
    const auto takes = [&](std::string_view key) {
      return std::ranges::count(game_.kind->parameters, key) > 0;
    };
    for (const std::string_view key : {"set", "min", "max", "code"}) {
      const TomlValue* const given = table_.find(key);
      if (given != nullptr && !takes(key))
        given->fail(fmt::format(R"(the rule "{}" has no parameter "{}")", game_.kind->name, key));
    }
    if (takes("set")) load_set(table_.require("set"));
    if (takes("max")) load_range(table_.find("min"), table_.require("max"));
    if (takes("code")) {
      const TomlValue& code = table_.require("code");
      game_.code = code.text();
      if (!solvers::is_octal_code(game_.code))
        code.fail(fmt::format("expected an octal code such as \"0.77\", of at most 64 digits, found {}",
                              io::quote(game_.code)));
    }
  }

  void load_set(const TomlValue& set) {
    if (set.is_text() && !set.is_integer()) {
      layout_.remembered = unsigned_field(set);
      if (layout_.fields[*layout_.remembered].is_text()) set.fail("\"set\" cannot be a word");
      return;
    }
    for (const TomlValue& amount : set.is_integer() ? std::vector{set} : set.elements()) {
      if (amount.natural() == 0) amount.fail("\"set\" may not hold 0: a move must take something");
      game_.set.push_back(amount.natural());
    }
  }

  void load_range(const TomlValue* min, const TomlValue& max) {
    if (min != nullptr) game_.min = parameter(*min);
    game_.max = parameter(max);
    if (min != nullptr && !game_.min.field && game_.min.literal == 0)
      min->fail("\"min\" may not be 0: a move must take something");
    const std::uint64_t least = game_.min.field ? 1 : game_.min.literal;
    if (!game_.max.field && least > game_.max.literal) max.fail(R"("min" may not be above "max")");
  }

  [[nodiscard]] FieldId unsigned_field(const TomlValue& name) const {
    const FieldId field = find_field(layout_, name.text(), name);
    if (layout_.fields[field].type == FieldType::kReal)
      name.fail(fmt::format("\"{}\" is a real, which a game's fields may not be", name.text()));
    if (field == layout_.count_field) layout_.fields[field].is_named = true;
    if (layout_.fields[field].is_signed)
      name.fail(
          fmt::format("\"{}\" has a negative low limit, but a game's fields may not be signed", name.text()));
    return field;
  }

  [[nodiscard]] Parameter parameter(const TomlValue& value) const {
    if (value.is_integer() || !value.is_text()) return {value.natural()};
    const FieldId field = unsigned_field(value);
    if (layout_.fields[field].is_list() || layout_.fields[field].is_text())
      value.fail(
          fmt::format(R"("{}" must be a single integer, which "{}" is not)", value.key(), value.text()));
    return {0, field};
  }

  const TomlValue& table_;
  Layout& layout_;
  GameSpec game_;
};

AnswerTemplate load_template(const TomlValue& value, const GameSpec& game) {
  AnswerTemplate text;
  try {
    text = AnswerTemplate(value.text());
  } catch (const std::invalid_argument& error) {
    value.fail(error.what());
  }
  const bool asks_about_moves = text.uses_move() || text.uses(Slot::kCount) || value.key() == "each_move";
  if (asks_about_moves && (!game.kind->lists_moves || game.view != View::kPlain)) {
    value.fail(fmt::format("{{count}} and moves are offered only with no view, for the rules {}",
                           fmt::join(rules_where(&RuleKind::lists_moves), ", ")));
  }
  if (game.misere && text.uses(Slot::kGrundy)) value.fail("misère play has no {grundy}");
  if (value.key() == "lose" && text.uses_move()) value.fail("a lost position has no winning move to print");
  return text;
}

}  // namespace

GameSpec load_game(const TomlValue& game, const TomlValue& answer, Layout& layout) {
  GameSpec spec = GameLoader(game, layout).load();
  answer.allow_only({"win", "lose", "each_move"});
  spec.win = load_template(answer.require("win"), spec);
  spec.lose = load_template(answer.require("lose"), spec);
  if (const auto* each_move = answer.find("each_move")) spec.each_move = load_template(*each_move, spec);
  return spec;
}

}  // namespace casemill
