#include "io/text/output_reader.h"

#include <cstring>

#include "io/text/token_scanner.h"

namespace casemill::io {
namespace {

constexpr std::size_t kReadAhead = 1 << 16;
// Enough to see a whole character, or a Ctrl-Z and the line end after it.
constexpr std::size_t kMargin = 4;

}  // namespace

OutputReader::OutputReader(File file, bool is_exact)
    : file_(std::move(file)), stream_(file_, !is_exact), is_exact_(is_exact) {}

void OutputReader::refill(std::size_t size) {
  end_ -= begin_;
  if (end_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_);
  begin_ = 0;
  const std::size_t room = size + kReadAhead;
  char* const text = buffer_.reserve(room, end_);
  while (end_ < size + kMargin && !ended_) {
    const std::size_t added = stream_.read({text + end_, room - end_});
    end_ += added;
    ended_ = added == 0;
  }
  if (!ended_ || is_exact_) return;
  std::size_t last = end_;
  while (last > 0 && is_space(text[last - 1])) --last;
  if (last > 0 && text[last - 1] == kCtrlZ) end_ = last - 1;
}

std::string_view OutputReader::peek_token() {
  for (std::size_t wanted = 2 * kMargin;;) {
    const std::string_view text = peek(wanted);
    const std::size_t begin = skip_separators(text, 0);
    const std::size_t end = skip_token(text, begin);
    consume(begin);
    if (ended_ || end + kMargin <= text.size() || end - begin > kLongestPiece + kMargin) {
      return text.substr(begin, std::min(end - begin, kLongestPiece));
    }
    wanted = 2 * (text.size() - begin + kMargin);
  }
}

std::string_view OutputReader::next_token() {
  const std::string_view token = peek_token();
  consume(token.size());
  return token;
}

void OutputReader::skip_line() {
  for (std::string_view text = peek(1); !text.empty(); text = peek(1)) {
    const auto end = std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; });
    consume(end - text.begin());
    if (end == text.end()) continue;
    consume(peek(2).starts_with("\r\n") ? 2 : 1);
    return;
  }
}

}  // namespace casemill::io
