#include "io/text/text_position.h"

#include <algorithm>

namespace casemill::io {
namespace {

// Counts the line ends that start after text[0]. Byte-wide sums over short blocks vectorise well.
std::uint64_t count_later_line_ends(std::string_view text) {
  constexpr std::size_t kBlock = 240;
  std::uint64_t total = 0;
  for (std::size_t start = 1; start < text.size(); start += kBlock) {
    const std::size_t end = std::min(start + kBlock, text.size());
    std::uint8_t ends = 0;
    for (std::size_t i = start; i < end; ++i) {
      const auto is = [](char byte, char wanted) { return static_cast<std::uint8_t>(byte == wanted); };
      ends += static_cast<std::uint8_t>(is(text[i], '\r') | (is(text[i], '\n') & ~is(text[i - 1], '\r')));
    }
    total += ends;
  }
  return total;
}

}  // namespace

void LineCounter::advance(std::string_view text) {
  if (text.empty()) return;
  const bool starts_with_end = text[0] == '\r' || (text[0] == '\n' && !after_cr_);
  const std::uint64_t ends = count_later_line_ends(text) + (starts_with_end ? 1 : 0);
  position_.line += ends;
  if (ends == 0 && text[0] != '\n') {
    position_.column += text.size();
  } else {
    const auto last_end = std::ranges::find_if(text.rbegin(), text.rend(),
                                               [](char byte) { return byte == '\n' || byte == '\r'; });
    position_.column = 1 + (last_end - text.rbegin());
  }
  after_cr_ = text.back() == '\r';
}

}  // namespace casemill::io
