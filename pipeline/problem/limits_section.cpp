// Loads [limits] into a layout's fields.
#include <fmt/format.h>

#include <algorithm>

#include "io/base/wording.h"
#include "pipeline/problem/sections.h"

namespace casemill {
namespace {

Bounds load_bounds(const TomlValue& pair, const Layout& layout, FieldId earlier,
                   const std::vector<std::size_t>& repeats) {
  if (!pair.is_array() || pair.elements().size() != 2)
    pair.fail(fmt::format("expected [low, high] for \"{}\"", pair.key()));
  const auto load = [&](const TomlValue& bound) -> std::optional<Expression> {
    if (bound.is_integer() || !bound.is_text()) return Expression::of(bound.integer());
    if (bound.text() == "*") return {};
    return load_expression(layout, bound.text(), earlier, repeats, bound);
  };
  Bounds bounds{load(pair.elements()[0]), load(pair.elements()[1])};
  const auto low = bounds.low ? bounds.low->constant() : std::nullopt;
  const auto high = bounds.high ? bounds.high->constant() : std::nullopt;
  if (low && high && *low > *high)
    pair.fail(fmt::format("the low limit of \"{}\" is above its high limit", pair.key()));
  return bounds;
}

// "n-1" does not make a field signed, but "-n" and the name of a signed field do.
bool may_be_negative(const Expression& low, const Layout& layout) {
  if (const auto fixed = low.constant()) return *fixed < 0;
  return std::ranges::any_of(low.terms, [&](const Expression::Term& term) {
    const auto is_signed = [&](FieldId field) { return layout.fields[field].is_signed; };
    return !term.fields.empty() && (term.factor < 0 || std::ranges::any_of(term.fields, is_signed));
  });
}

void load_field_bounds(const TomlValue& entry, Layout& layout) {
  std::vector<std::string_view> keys{"cases", "total", "letters", "nonzero"};
  for (const Field& field : layout.fields) keys.emplace_back(field.name);
  if (std::ranges::count(keys, entry.key()) == 0) entry.fail(io::unknown("field", entry.key(), keys));
  const FieldId id = find_field(layout, entry.key(), entry);
  layout.fields[id].bounds = load_bounds(entry, layout, id, layout.fields[id].repeats);
}

void load_letters(const TomlValue& alphabet, Layout& layout) {
  Field& field = layout.fields[find_field(layout, alphabet.key(), alphabet)];
  if (!field.is_word) alphabet.fail(fmt::format("\"{}\" is not a word, so it has no letters", field.name));
  field.letters = alphabet.text();
  if (field.letters.empty() ||
      std::ranges::any_of(field.letters, [](char letter) { return letter <= ' ' || letter > '~'; })) {
    alphabet.fail("an alphabet is one or more ASCII characters, without spaces");
  }
}

void load_nonzero(const TomlValue& name, Layout& layout) {
  Field& field = layout.fields[find_field(layout, name.text(), name)];
  if (field.is_word) name.fail(fmt::format("\"{}\" is a word, so it cannot be nonzero", field.name));
  field.needs_nonzero = true;
}

}  // namespace

void load_limits(const TomlValue& limits, Layout& layout) {
  for (const TomlValue& entry : limits.members()) {
    if (entry.key() == "cases") {
      layout.case_bounds = load_bounds(entry, layout, 0, {});
    } else if (entry.key() == "total") {
      for (const TomlValue& sum : entry.members())
        layout.fields[find_field(layout, sum.key(), sum)].total = sum.integer();
    } else if (entry.key() == "letters") {
      for (const TomlValue& alphabet : entry.members()) load_letters(alphabet, layout);
    } else if (entry.key() == "nonzero") {
      for (const TomlValue& name : entry.elements()) load_nonzero(name, layout);
    } else {
      load_field_bounds(entry, layout);
    }
  }
  for (Field& field : layout.fields)
    field.is_signed = !field.is_word && field.bounds.low && may_be_negative(*field.bounds.low, layout);
}

}  // namespace casemill
