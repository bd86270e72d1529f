#pragma once

// Expressions represent a string as a list of code points.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "io/base/quoting.h"

namespace casemill::expression {

// A byte that is not valid UTF-8 becomes this code plus its value, as with Python's "surrogateescape".
inline constexpr std::int64_t kEscapedBytes = 0xdc00;

template <class Use>
void for_each_code_point(std::string_view text, Use use) {
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text[0]);
    const std::size_t length = first < 0x80 ? 1 : io::utf8_length(text);
    std::int64_t code = length == 1 ? first : length == 0 ? kEscapedBytes + first : first & 0x7f >> length;
    for (std::size_t byte = 1; byte < length; ++byte) code = code << 6 | (text[byte] & 0x3f);
    use(code);
    text.remove_prefix(length == 0 ? 1 : length);
  }
}

[[nodiscard]] inline std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for_each_code_point(text, [&](std::int64_t /*code*/) { ++count; });
  return count;
}

// The inverse of for_each_code_point.
[[nodiscard]] std::string text_from(std::span<const std::int64_t> code_points);

}  // namespace casemill::expression
