#include "pipeline/stress/parsed_input.h"

#include <algorithm>

#include "pipeline/expression/errors.h"

namespace casemill::stress {
namespace {

template <class Item>
void select_from(std::vector<Item>& items, std::span<const std::size_t> places) {
  std::vector<Item> kept;
  kept.reserve(places.size());
  for (const std::size_t place : places) kept.push_back(std::move(items[place]));
  items = std::move(kept);
}

void collect(std::span<Part> parts, FieldId field, std::vector<InputValue*>& values) {
  for (Part& part : parts) {
    if (part.reads() && part.step->field == field) {
      for (InputValue& datum : part.data) values.push_back(&datum);
    }
    for (Block& round : part.rounds) collect(round, field, values);
  }
}

bool cut_to_length(Part& part, const Numbers& numbers) {
  const Integer due = part.step->length.evaluate(numbers);
  if (due < 0 || due > part.length()) return false;
  part.reads() ? part.data.resize(static_cast<std::size_t>(due))
               : part.rounds.resize(static_cast<std::size_t>(due));
  return true;
}

bool keep_within_bounds(const Field& field, std::span<InputValue> data, const Numbers& numbers) {
  if (data.empty()) return true;
  const Integer most = greatest_number(field);
  const Integer low = field.bounds.low                 ? field.bounds.low->evaluate(numbers)
                      : field.type == FieldType::kReal ? -most
                                                       : 0;
  const Integer high = field.bounds.high ? field.bounds.high->evaluate(numbers) : most;
  if (low > high) return false;
  for (InputValue& datum : data) {
    if (!field.is_text()) {
      datum.number = std::clamp(datum.number, low, high);
      continue;
    }
    if (high >= 0 && datum.text.size() > high) datum.text.resize(static_cast<std::size_t>(high));
    if (datum.text.empty() && !field.may_be_empty_line()) return false;
  }
  return true;
}

// This must run before values are clamped to their bounds, since clamping would create duplicates.
void renumber_permutations(const Layout& layout, Block& root) {
  for (const Condition& condition : layout.conditions) {
    if (condition.kind != Condition::Kind::kPermutation || condition.is_by_row) continue;
    const auto field = condition.lists[0].sole_field();
    const auto first = condition.first.constant();
    if (!field || !first) continue;
    if (*field < layout.header_fields) rank(values_of(root, *field), *first, true);
    for (Block& one_case : root.back().rounds) rank(values_of(one_case, *field), *first, true);
  }
}

}  // namespace

void Part::select(std::span<const std::size_t> places) {
  reads() ? select_from(data, places) : select_from(rounds, places);
}

std::vector<InputValue*> values_of(std::span<Part> parts, FieldId field) {
  std::vector<InputValue*> values;
  collect(parts, field, values);
  return values;
}

void rank(std::vector<InputValue*> values, Integer first, bool breaks_ties) {
  std::ranges::stable_sort(values, {}, &InputValue::number);
  Integer next = first - 1;
  std::optional<Integer> previous;
  for (InputValue* value : values) {
    if (std::exchange(previous, value->number) != value->number || breaks_ties) ++next;
    value->number = next;
  }
}

InputSize ParsedInput::weight() const {
  constexpr Integer kRealUnit = 1'000'000'000;  // Keeps the sum of many reals from overflowing.
  InputSize weight;
  visit([&](const Part& part, const Numbers& /*numbers*/) {
    if (!part.reads()) return;
    const Field& field = layout->fields[part.step->field];
    for (const auto& [number, text] : part.data) {
      weight.values += field.is_text() ? std::max<std::size_t>(text.size(), 1) : 1;
      weight.magnitude += magnitude_of(number) / (field.type == FieldType::kReal ? kRealUnit : 1);
      for (const char byte : text) weight.magnitude += static_cast<unsigned char>(byte);
    }
  });
  return weight;
}

bool ParsedInput::repair() try {
  renumber_permutations(*layout, root);
  bool is_whole = true;
  visit([&](Part& part, const Numbers& numbers) {
    if (is_whole && part.is_counted()) is_whole = cut_to_length(part, numbers);
    if (!is_whole || !part.reads()) return;
    if (part.step->field == layout->count_field) {
      part.data[0].number = cases().size();
    } else {
      is_whole = keep_within_bounds(layout->fields[part.step->field], part.data, numbers);
    }
  });
  return is_whole;
} catch (const EvaluationError&) {
  return false;
}

}  // namespace casemill::stress
