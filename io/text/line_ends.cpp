#include "io/text/line_ends.h"

#include <array>

namespace casemill::io {

bool first_line_ends_in_crlf(const File& file) {
  std::array<char, 1 << 13> block;
  char before = 0;
  for (std::uint64_t offset = 0; const std::size_t size = file.read_at(offset, block); offset += size) {
    const std::string_view text(block.data(), size);
    if (const std::size_t end = text.find('\n'); end != std::string_view::npos)
      return (end > 0 ? text[end - 1] : before) == '\r';
    before = text.back();
  }
  return false;
}

void copy_with_line_feeds(const File& source, const File& destination) {
  std::string text;  // Between blocks, holds a final CR that may be half of a CRLF.
  read_whole(source, [&](std::string_view block) {
    for (std::size_t end = 0; (end = block.find('\n')) != std::string_view::npos;
         block.remove_prefix(end + 1)) {
      text += block.substr(0, end);
      if (text.ends_with('\r')) text.pop_back();
      text += '\n';
    }
    text += block;
    const std::size_t sure = text.size() - (text.ends_with('\r') ? 1 : 0);
    destination.write(std::string_view(text).substr(0, sure));
    text.erase(0, sure);
  });
  destination.write(text);
}

}  // namespace casemill::io
