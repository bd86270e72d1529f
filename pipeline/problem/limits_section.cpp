// Loads [limits] and [gen], which have the same syntax, into a layout's fields.
#include <fmt/format.h>

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/text/token_scanner.h"
#include "pipeline/expression/lexer.h"
#include "pipeline/problem/names.h"
#include "pipeline/problem/sections.h"
#include "pipeline/problem/value_range.h"

namespace casemill {
namespace {

using expression::Op;

std::span<const TomlValue, 2> pair_of(const TomlValue& value) {
  if (!value.is_array() || value.elements().size() != 2)
    value.fail(fmt::format("expected [low, high] for {}", io::quote(value.key())));
  return std::span(value.elements()).first<2>();
}

// Sets `bound` to the stricter of `bound` and `other`.
void tighten(std::optional<Expression>& bound, const std::optional<Expression>& other, Op stricter) {
  if (other) bound = bound ? Expression::extreme(stricter, *bound, *other) : other;
}

// Turns "a-cx" into "abcx". A hyphen that is not between two ascending letters or digits stands for itself.
std::string expand_ranges(std::string_view letters) {
  std::string expanded;
  for (std::size_t at = 0; at < letters.size(); ++at) {
    const auto is_range = [&](std::string_view kind) {
      return letters[at] == '-' && at > 0 && at + 1 < letters.size() && kind[0] <= letters[at - 1] &&
             letters[at - 1] < letters[at + 1] && letters[at + 1] <= kind[1];
    };
    if (!is_range("az") && !is_range("AZ") && !is_range("09")) {
      expanded += letters[at];
      continue;
    }
    for (char letter = letters[at - 1]; ++letter < letters[at + 1];) expanded += letter;
  }
  return expanded;
}

// Each entry can only narrow the limits that the layout already has.
class LimitLoader {
 public:
  explicit LimitLoader(Layout& layout) : layout_(layout) {}

  // Call this first, because the type of a real in an expression depends on its decimals.
  void load_decimals(const TomlValue& limits) {
    const TomlValue* const table = limits.find("decimals");
    if (table == nullptr || bounds_a_field(*table)) return;
    for (const TomlValue& entry : table->members()) {
      Field& field = field_for(entry);
      if (field.type != FieldType::kReal)
        entry.fail(fmt::format(R"("{0}" has no decimals unless it is written {0}:real)", field.name));
      const auto earlier = field.decimals.value_or(Field::Decimals{0, io::kLongestInteger});
      field.decimals = {std::max<std::size_t>(pair_of(entry)[0].natural(), earlier.fewest),
                        std::min<std::size_t>(pair_of(entry)[1].natural(), earlier.most)};
      if (field.decimals->fewest > field.decimals->most) reject_empty_range(entry);
    }
  }

  void load_other_entries(const TomlValue& limits, bool may_have_conditions = false) {
    for (const TomlValue& entry : limits.members()) {
      if (entry.key() == "cases") {
        load_bounds(entry, ScalarScope(layout_), 0, layout_.case_bounds);
      } else if (entry.key() == "total") {
        for (const TomlValue& sum : entry.members()) load_total(sum);
      } else if (entry.key() == "letters") {
        for (const TomlValue& alphabet : entry.members()) load_letters(alphabet);
      } else if (entry.key() == "nonzero") {
        for (const TomlValue& name : entry.elements()) load_nonzero(name);
      } else if (bounds_a_field(entry)) {
        const FieldId id = find_field(layout_, entry.key(), entry);
        Field& field = layout_.fields[id];
        load_bounds(entry, ScalarScope(layout_, id, field.repeats, field.kinds), field.bound_decimals(),
                    field.bounds);
      } else if (entry.key() == "pattern") {
        for (const TomlValue& pattern : entry.members()) load_pattern(pattern);
      } else if (entry.key() == "require") {
        if (!may_have_conditions) entry.fail(R"("require" belongs under [input])");
        load_conditions(entry, layout_);
      } else if (entry.key() != "decimals") {
        std::vector<std::string_view> keys{"cases", "total", "letters", "nonzero", "pattern", "decimals"};
        for (const Field& field : layout_.fields) keys.emplace_back(field.name);
        entry.fail(io::unknown("field", entry.key(), keys));
      }
    }
  }

 private:
  // A field may be named "pattern" or "decimals". Then a table is the setting, and an array is its limits.
  [[nodiscard]] bool bounds_a_field(const TomlValue& entry) const {
    return std::ranges::count(layout_.fields, entry.key(), &Field::name) > 0 &&
           !(entry.is_table() && (entry.key() == "pattern" || entry.key() == "decimals"));
  }

  Field& field_for(const TomlValue& entry) { return layout_.fields[find_field(layout_, entry.key(), entry)]; }

  [[noreturn]] static void reject_empty_range(const TomlValue& entry) {
    entry.fail(fmt::format("the low limit of \"{}\" is above its high limit", entry.key()));
  }

  static void load_bounds(const TomlValue& entry, const ScalarScope& scope, int decimals, Bounds& bounds) {
    const auto load = [&](const TomlValue& value) -> std::optional<Expression> {
      if (value.is_text() && value.text() == "*") return {};
      return scope.load(value, decimals);
    };
    tighten(bounds.low, load(pair_of(entry)[0]), Op::kMax);
    tighten(bounds.high, load(pair_of(entry)[1]), Op::kMin);
    const auto low = bounds.low ? bounds.low->constant() : std::nullopt;
    const auto high = bounds.high ? bounds.high->constant() : std::nullopt;
    if (low && high && *low > *high) reject_empty_range(entry);
  }

  void load_total(const TomlValue& sum) {
    if (expression::is_name(sum.key()) && field_for(sum).type != FieldType::kReal) {
      const Integer limit = *ScalarScope(layout_).load(sum).constant();
      field_for(sum).total = std::min(field_for(sum).total.value_or(limit), limit);
      return;
    }
    const Expression::Scope scope = case_scope(layout_);
    try {
      const Expression amount = Expression::value(Expression::parse(sum.key(), scope), scope, sum.key());
      if (!amount.type().is_number())
        sum.fail(fmt::format("a total needs a number for each case, such as sum(a), but this is {}",
                             amount.type().describe()));
      mark_referenced(amount, layout_);
      layout_.totals.push_back({amount, *ScalarScope(layout_).load(sum, amount.type().decimals).constant()});
    } catch (const ExpressionError& error) {
      sum.fail(fmt::format("at column {} of {}: {}", error.offset + 1, io::quote(sum.key()), error.what()));
    }
  }

  void load_letters(const TomlValue& alphabet) {
    Field& field = field_for(alphabet);
    if (!field.is_text())
      alphabet.fail(fmt::format("\"{}\" is not a word, so it has no letters", field.name));
    const std::string letters = expand_ranges(alphabet.text());
    const char lowest = field.type == FieldType::kLine ? ' ' : '!';
    if (letters.empty() ||
        std::ranges::any_of(letters, [&](char letter) { return letter < lowest || letter > '~'; }))
      alphabet.fail("an alphabet is one or more ASCII characters, without spaces unless it is a line's");
    if (!field.letters.empty() && letters.find_first_not_of(field.letters) != std::string::npos)
      alphabet.fail("these letters are not all among those under [limits]");
    field.letters = letters;
    io::add_members(letters, field.letter_set = {});
  }

  void load_pattern(const TomlValue& pattern) try {
    Field& field = field_for(pattern);
    if (!field.is_text())
      pattern.fail(fmt::format("\"{}\" is not a word or a line, so it has no pattern", field.name));
    field.pattern.emplace(pattern.text());
  } catch (const std::invalid_argument& error) {
    pattern.fail(error.what());
  }

  void load_nonzero(const TomlValue& name) {
    const FieldId id = find_field(layout_, name.text(), name);
    Field& field = layout_.fields[id];
    if (field.is_text()) name.fail(fmt::format("\"{}\" is a word, so it cannot be nonzero", field.name));
    if (id < layout_.header_fields || field.type == FieldType::kReal)
      name.fail(R"("nonzero" is for the integers of a case; write a condition under "require")");
    field.needs_nonzero = true;
  }

  Layout& layout_;
};

void bound_cases_by_their_field(Layout& layout) {
  if (!layout.count_field) return;
  const auto if_constant = [](const auto& bound) {
    return bound && bound->constant() ? bound : std::nullopt;
  };
  const Bounds& bounds = layout.fields[*layout.count_field].bounds;
  tighten(layout.case_bounds.low, if_constant(bounds.low), Op::kMax);
  tighten(layout.case_bounds.high, if_constant(bounds.high), Op::kMin);
}

}  // namespace

void load_limits(const TomlValue& limits, Layout& layout) {
  LimitLoader loader(layout);
  loader.load_decimals(limits);
  for (Field& field : layout.fields) {
    if (field.decimals)
      field.scale = static_cast<int>(std::min<std::size_t>(field.decimals->most, kMaxDecimals));
  }
  loader.load_other_entries(limits);
  const std::vector ranges = ranges_of_low_limits(layout);
  for (FieldId id = 0; id < layout.fields.size(); ++id)
    layout.fields[id].is_signed = layout.fields[id].type == FieldType::kInteger && ranges[id].least < 0;
}

void narrow_limits(const TomlValue& limits, Layout& layout) {
  LimitLoader loader(layout);
  loader.load_decimals(limits);
  loader.load_other_entries(limits, /*may_have_conditions=*/limits.key() != "gen");
  bound_cases_by_their_field(layout);
}

Layout load_gen_limits(const TomlValue* gen, Layout layout) {
  gen != nullptr ? narrow_limits(*gen, layout) : bound_cases_by_their_field(layout);
  return layout;
}

}  // namespace casemill
