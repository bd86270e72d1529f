#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/expression/expression.h"
#include "pipeline/problem/pattern.h"

namespace casemill {

// A field's limits. Either limit may be missing.
struct Bounds {
  std::optional<Expression> low;
  std::optional<Expression> high;

  [[nodiscard]] bool mentions(FieldId field) const {
    return (low && low->mentions(field)) || (high && high->mentions(field));
  }
};

enum class FieldType { kInteger, kReal, kWord, kLine };

// A named value of the input. A FieldId numbers the fields in the order in which they are read.
struct Field {
  // How many digits may follow the decimal point of a real.
  struct Decimals {
    std::size_t fewest = 0;
    std::size_t most = 0;
  };

  std::string name;
  FieldType type = FieldType::kInteger;
  bool is_array = false;  // The field is declared with a length, as in a[n].
  // If only some lines of a one_of have the field, a bit for each of those. The field is then a list, which
  // is empty on the other lines.
  std::uint64_t kinds = 0;
  bool is_optional = false;  // It has `kinds`, and is one value on those lines.
  // The enclosing repeats, outermost first. Each is the index of a kRepeat step.
  std::vector<std::size_t> repeats;
  bool is_named = false;  // A length, bound, condition or total refers to the field.

  Bounds bounds;  // For text, the length in bytes. For a real, in units of 10^-kMaxDecimals.
  bool is_signed = false;
  std::optional<Integer> total;
  bool needs_nonzero = false;

  std::optional<Decimals> decimals;
  int scale = 0;  // Expressions see a real as an integer count of 10^-scale.

  std::string letters;
  io::AsciiSet letter_set{};  // `letters`, in the form that the SIMD kernels take.
  std::optional<Pattern> pattern;
  std::vector<std::string> keywords;  // The words that lengths and bounds compare this field with.

  // Lengths and bounds see a text value as one number, its summary. The low bits hold the length in
  // characters. The bits from kKeywordShift up hold the text's index in `keywords` plus 1, or else 0.
  static constexpr int kKeywordShift = 32;
  [[nodiscard]] Integer summary_of(std::string_view text) const {
    const auto keyword = std::ranges::find(keywords, text);
    return expression::count_code_points(text) |
           (keyword == keywords.end() ? 0 : keyword - keywords.begin() + 1) << kKeywordShift;
  }

  [[nodiscard]] bool is_text() const { return type == FieldType::kWord || type == FieldType::kLine; }
  [[nodiscard]] bool is_list() const { return list_depth() > 0; }
  [[nodiscard]] std::size_t list_depth() const { return repeats.size() + (is_array ? 1 : 0); }
  [[nodiscard]] int bound_decimals() const { return type == FieldType::kReal ? kMaxDecimals : 0; }
  // Returns whether this field has a single value when it is referred to from inside `outer_repeats`.
  [[nodiscard]] bool is_single_within(const std::vector<std::size_t>& outer_repeats) const {
    return !is_array && std::ranges::mismatch(repeats, outer_repeats).in1 == repeats.end();
  }
  // If this is false, the reader skips empty lines, as it does elsewhere.
  [[nodiscard]] bool may_be_empty_line() const {
    return type == FieldType::kLine && bounds.low && bounds.low->constant().value_or(1) <= 0;
  }
};

}  // namespace casemill
