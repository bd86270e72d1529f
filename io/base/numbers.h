#pragma once

// Numbers in settings, messages and other short texts. Test data goes through io/text instead.

#include <charconv>
#include <optional>
#include <string_view>

namespace casemill::io {

// Parses the number at the start of `text`, and removes it from `text`. The syntax is std::from_chars's.
// Returns nothing, and leaves `text` alone, if no number is there or it does not fit in T.
template <class T>
[[nodiscard]] std::optional<T> take_number(std::string_view& text) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return {};
  text.remove_prefix(end - text.data());
  return number;
}

// Like take_number, but `text` must hold one number and nothing else.
template <class T>
[[nodiscard]] std::optional<T> to_number(std::string_view text) {
  const std::optional<T> number = take_number<T>(text);
  return text.empty() ? number : std::nullopt;
}

}  // namespace casemill::io
