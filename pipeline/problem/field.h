#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/expression/expression.h"
#include "pipeline/problem/pattern.h"

namespace casemill {

// Either end may be unknown.
struct Bounds {
  std::optional<Expression> low;
  std::optional<Expression> high;

  [[nodiscard]] bool mentions(FieldId field) const {
    return (low && low->mentions(field)) || (high && high->mentions(field));
  }
};

enum class FieldType { kInteger, kReal, kWord, kLine };

// Fields are numbered in the order in which they are read.
struct Field {
  // How many digits may follow a real's point.
  struct Decimals {
    std::size_t fewest = 0;
    std::size_t most = 0;
  };

  std::string name;
  FieldType type = FieldType::kInteger;
  bool is_array = false;  // Written with a length, as in a[n].
  // The repeats around it, outermost first, by the step that opens each.
  std::vector<std::size_t> repeats;
  bool is_named = false;  // By a length, a bound, a condition or a total.

  Bounds bounds;  // Of a text: its length in bytes. Of a real: in units of 10^-kMostDecimals.
  bool is_signed = false;
  std::optional<Integer> total;
  bool needs_nonzero = false;

  std::optional<Decimals> decimals;
  int scale = 0;  // Expressions count a real in units of 10^-scale.

  std::string letters;
  io::AsciiSet letter_set{};  // The same letters, as the kernels take them.
  std::optional<Pattern> pattern;
  std::vector<std::string> keywords;  // The words that lengths and bounds compare it with.

  // Lengths and bounds see a text as one number. Its low bits are the length in characters, and the bits from
  // kKeywordShift on say which keyword the text is, counting from 1, or 0 for none.
  static constexpr int kKeywordShift = 32;
  [[nodiscard]] Integer summary_of(std::string_view text) const {
    const auto keyword = std::ranges::find(keywords, text);
    return expression::count_code_points(text) |
           (keyword == keywords.end() ? 0 : keyword - keywords.begin() + 1) << kKeywordShift;
  }

  [[nodiscard]] bool is_text() const { return type == FieldType::kWord || type == FieldType::kLine; }
  [[nodiscard]] bool is_list() const { return list_depth() > 0; }
  [[nodiscard]] std::size_t list_depth() const { return repeats.size() + (is_array ? 1 : 0); }
  // The decimals of its bounds.
  [[nodiscard]] int bound_decimals() const { return type == FieldType::kReal ? kMostDecimals : 0; }
  // Whether a place inside `outer_repeats` can name this field and mean one value.
  [[nodiscard]] bool is_single_within(const std::vector<std::size_t>& outer_repeats) const {
    return !is_array && std::ranges::mismatch(repeats, outer_repeats).in1 == repeats.end();
  }
  // If not, an empty line is passed over, like a blank line anywhere else.
  [[nodiscard]] bool may_be_empty_line() const {
    return type == FieldType::kLine && bounds.low && bounds.low->constant().value_or(1) <= 0;
  }
};

}  // namespace casemill
