#pragma once

// Users' text, made safe to show. Calls may overlap.

#include <string>
#include <string_view>

namespace casemill::io {

// The length of the valid UTF-8 sequence that `text` starts with, or 0. Requires: !text.empty().
[[nodiscard]] std::size_t utf8_length(std::string_view text);

// `text` on one line, with control characters and bytes that are not UTF-8 escaped.
[[nodiscard]] std::string printable(std::string_view text);

// `text` shortened, printable and in double quotes.
[[nodiscard]] std::string quote(std::string_view text);

// `text` with U+FFFD for each byte that is not UTF-8.
[[nodiscard]] std::string valid_utf8(std::string_view text);

[[nodiscard]] std::string lower_case(std::string_view text);

}  // namespace casemill::io
