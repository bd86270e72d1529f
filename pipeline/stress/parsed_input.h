// An input taken apart by its layout, so that pieces of it can be changed or left out.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "io/base/file.h"
#include "pipeline/cases/walker.h"

namespace casemill::stress {

// A input takes about ten times the memory of its text, so no input is planned to be larger than this,
// and none of more than twice this size is shrunk.
inline constexpr std::uint64_t kLargestInput = std::uint64_t{32} << 20;

struct Datum {
  Integer number = 0;  // Of a real: in units of 10^-kMostDecimals.
  std::string text;
};

[[nodiscard]] constexpr Integer magnitude_of(Integer number) { return number < 0 ? -number : number; }

// The greatest Datum::number that a field could hold if it had no limits.
[[nodiscard]] inline Integer greatest_number(const Field& field) {
  return Integer{UINT64_MAX} * power_of_ten(field.bound_decimals());
}

using Places = std::vector<std::size_t>;  // In a list, counting from 0.

struct Part;
// The header, a case or one round of a repeat: a part for each of its own values, lists and repeats.
using Block = std::vector<Part>;

struct Part {
  const Step* step = nullptr;  // Null for the cases, which are the rounds of the header's last part.
  std::vector<Datum> data;     // Of a value or a list.
  std::vector<Block> rounds;

  [[nodiscard]] bool reads() const { return step != nullptr && step->reads(); }
  [[nodiscard]] bool is_single() const { return step != nullptr && step->kind == Step::Kind::kValue; }
  // Whether an expression says how long it is.
  [[nodiscard]] bool is_counted() const { return step != nullptr && !is_single() && !step->ends_at_zeros; }
  [[nodiscard]] std::size_t length() const { return reads() ? data.size() : rounds.size(); }

  // Keeps the values or rounds at these places, in this order. Requires: none is named twice.
  void select(std::span<const std::size_t> places);
};

// By field, its latest single value as lengths and bounds see it.
using Numbers = std::vector<Integer>;

// Calls `visit(part, numbers)` for every part in reading order, before it goes into that part's rounds.
template <class Parts, class Visit>
void for_each_part(const Layout& layout, Parts&& parts, Numbers& numbers, const Visit& visit) {
  for (auto& part : parts) {
    visit(part, std::as_const(numbers));
    if (part.is_single()) {
      const Field& field = layout.fields[part.step->field];
      const Datum& datum = part.data[0];
      numbers[part.step->field] = field.is_text()
                                      ? field.summary_of(datum.text)
                                      : datum.number / power_of_ten(field.bound_decimals() - field.scale);
    }
    for (auto& round : part.rounds) for_each_part(layout, round, numbers, visit);
  }
}

// A field's values among some parts, in reading order.
[[nodiscard]] std::vector<Datum*> values_of(std::span<Part> parts, FieldId field);

// Every edit that is kept lowers this, so shrinking ends.
struct Weight {
  std::uint64_t values = 0;  // Numbers, and bytes of text.
  Integer magnitude = 0;

  auto operator<=>(const Weight&) const = default;
};

struct ParsedInput {
  const Layout* layout = nullptr;
  Block root;

  // Throws as walk_serially does. Requires: the input has no bracketed lists.
  [[nodiscard]] static ParsedInput read(io::File file, const Reading& reading);
  // In the strict form.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] Weight weight() const;
  [[nodiscard]] const std::vector<Block>& cases() const { return root.back().rounds; }

  // Mends what an edit has left: brings numbers within their bounds, cuts lists and texts to their lengths,
  // and closes the gaps in permutations. False if that is not enough, as when a list would have to grow.
  // Other conditions are left to a validator.
  [[nodiscard]] bool mend();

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

// Gives the values the numbers from `first` up, in their present order of size. Equal ones stay equal unless
// `breaks_ties` is set.
void rank(std::vector<Datum*> values, Integer first, bool breaks_ties);

}  // namespace casemill::stress
