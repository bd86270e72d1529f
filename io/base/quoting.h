#pragma once

// Makes text from users safe to display. All functions are thread-safe.

#include <string>
#include <string_view>

namespace casemill::io {

// The length of the valid UTF-8 sequence that `text` starts with, or 0. Requires: !text.empty().
[[nodiscard]] std::size_t utf8_length(std::string_view text);

// Returns the first UTF-8 character of `text`, or its first byte if that is invalid. Requires: !text.empty().
[[nodiscard]] std::string_view first_character(std::string_view text);

// Escapes control characters and invalid UTF-8, so that the text prints on one line.
[[nodiscard]] std::string printable(std::string_view text);

// Shortens and escapes `text`, and puts it in double quotes.
[[nodiscard]] std::string quote(std::string_view text);

// Replaces each byte that is not valid UTF-8 with U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view text);

[[nodiscard]] std::string lower_case(std::string_view text);

}  // namespace casemill::io
