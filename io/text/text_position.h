#pragma once

#include <cstdint>
#include <string_view>

namespace casemill::io {

// Both count from 1. Columns count bytes of UTF-8.
struct TextPosition {
  std::uint64_t line = 1;
  std::uint64_t column = 1;
  bool operator==(const TextPosition&) const = default;
};

// Tracks the line and column through text that arrives in pieces. LF, CRLF and CR each end a line.
class LineCounter {
 public:
  void advance(std::string_view text);
  [[nodiscard]] TextPosition position() const { return position_; }

 private:
  TextPosition position_;
  bool after_cr_ = false;
};

// Time: linear in `offset`.
[[nodiscard]] inline TextPosition position_in(std::string_view text, std::size_t offset) {
  LineCounter lines;
  lines.advance(text.substr(0, offset));
  return lines.position();
}

}  // namespace casemill::io
