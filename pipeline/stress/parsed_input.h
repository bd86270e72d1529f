// An input parsed into a tree that follows its layout, so that the shrinker can change or remove parts of it.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "io/base/file.h"
#include "pipeline/cases/walker.h"

namespace casemill::stress {

// A parsed input takes about ten times the memory of its text. So stress tests aim for inputs of at most this
// size, and do not shrink one of more than twice this size.
inline constexpr std::uint64_t kLargestInput = std::uint64_t{32} << 20;

struct InputValue {
  Integer number = 0;  // A real is in units of 10^-kMaxDecimals.
  std::string text;
};

[[nodiscard]] constexpr Integer magnitude_of(Integer number) { return number < 0 ? -number : number; }

// The greatest InputValue::number that the field could hold without its limits.
[[nodiscard]] inline Integer greatest_number(const Field& field) {
  return Integer{UINT64_MAX} * power_of_ten(field.bound_decimals());
}

using Indices = std::vector<std::size_t>;  // Zero-based indices into a list.

struct Part;
// The header, a case or one round of a repeat: a Part for each value, list and repeat directly inside it.
using Block = std::vector<Part>;

struct Part {
  const Step* step = nullptr;    // Null for the header's last part, whose rounds are the cases.
  std::vector<InputValue> data;  // Used by a single value or a list.
  std::vector<Block> rounds;

  [[nodiscard]] bool reads() const { return step != nullptr && step->reads(); }
  [[nodiscard]] bool is_single() const { return step != nullptr && step->kind == Step::Kind::kValue; }
  // Returns true if an expression gives this part's length.
  [[nodiscard]] bool is_counted() const { return step != nullptr && !is_single() && !step->ends_at_zeros; }
  [[nodiscard]] std::size_t length() const { return reads() ? data.size() : rounds.size(); }

  // Keeps only the values or rounds at these indices, in this order. Requires: the indices are distinct.
  void select(std::span<const std::size_t> places);
};

// Each field's last single value, in the units that lengths and bounds use.
using Numbers = std::vector<Integer>;

// Calls `visit(part, numbers)` for every part in input order, before descending into that part's rounds.
template <class Parts, class Visit>
void for_each_part(const Layout& layout, Parts&& parts, Numbers& numbers, const Visit& visit) {
  for (auto& part : parts) {
    visit(part, std::as_const(numbers));
    if (part.is_single() || (!part.data.empty() && layout.fields[part.step->field].is_optional)) {
      const Field& field = layout.fields[part.step->field];
      const InputValue& datum = part.data[0];
      numbers[part.step->field] = field.is_text()
                                      ? field.summary_of(datum.text)
                                      : datum.number / power_of_ten(field.bound_decimals() - field.scale);
    }
    for (auto& round : part.rounds) for_each_part(layout, round, numbers, visit);
  }
}

// Returns all of a field's values within `parts`, in input order.
[[nodiscard]] std::vector<InputValue*> values_of(std::span<Part> parts, FieldId field);

// The size of an input. Every accepted edit lowers it, so shrinking terminates.
struct InputSize {
  std::uint64_t values = 0;  // The count of numbers, plus the bytes of text.
  Integer magnitude = 0;

  auto operator<=>(const InputSize&) const = default;
};

struct ParsedInput {
  const Layout* layout = nullptr;
  Block root;

  // Throws the same exceptions as walk_serially. Requires: the input has no bracketed lists.
  [[nodiscard]] static ParsedInput read(io::File file, const Reading& reading);
  // Formats the input in the strict format.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] InputSize weight() const;
  [[nodiscard]] const std::vector<Block>& cases() const { return root.back().rounds; }

  // Repairs the input after an edit: clamps numbers to their bounds, truncates lists and texts to their
  // lengths, and renumbers permutations. Returns false if that is not enough, as when a list would have to
  // grow. Other conditions are left to a validator.
  [[nodiscard]] bool repair();

  template <class Visit>
  void visit(const Visit& each) {
    Numbers numbers(layout->fields.size());
    for_each_part(*layout, root, numbers, each);
  }
  template <class Visit>
  void visit(const Visit& each) const {
    Numbers numbers(layout->fields.size());
    for_each_part(*layout, root, numbers, each);
  }
};

// Replaces the values by their ranks, counting from `first`. Ties remain unless `breaks_ties` is set.
void rank(std::vector<InputValue*> values, Integer first, bool breaks_ties);

}  // namespace casemill::stress
