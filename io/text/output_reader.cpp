#include "io/text/output_reader.h"

#include <cstring>

#include "io/text/token_scanner.h"

namespace casemill::io {
namespace {

constexpr std::size_t kReadAhead = 1 << 16;

// A no-break space is C2 A0 in UTF-8, and A0 in Windows code pages. After any other non-ASCII byte, A0 is
// part of a letter. Returns true if a no-break space was replaced.
bool blank_no_break_spaces(std::span<char> text, std::size_t from) {
  const std::string_view view(text.data(), text.size());
  bool has_any = false;
  for (std::size_t at = view.find('\xa0', from); at != std::string_view::npos;
       at = view.find('\xa0', at + 1)) {
    if (at > 0 && text[at - 1] == '\xc2') text[at - 1] = ' ';
    if (at > 0 && static_cast<unsigned char>(text[at - 1]) >= 0x80) continue;
    text[at] = ' ';
    has_any = true;
  }
  return has_any;
}

}  // namespace

OutputReader::OutputReader(File file, Leniency leniency)
    : file_(std::move(file)),
      stream_(std::in_place, file_, leniency != Leniency::kNone),
      leniency_(leniency) {}

void OutputReader::refill(std::size_t size) {
  const std::size_t dropped = at_ - std::min(at_, kLookBack);
  std::size_t settled = text_.size() - dropped;
  at_ -= dropped;
  filled_ -= dropped;
  if (dropped > 0) std::memmove(buffer_.data(), buffer_.data() + dropped, filled_);
  while (settled - at_ < size && !ended_) {
    const std::size_t room = std::max(at_ + size, filled_) + kReadAhead;
    const std::size_t added = stream_->read({buffer_.reserve(room, filled_) + filled_, room - filled_});
    filled_ += added;
    ended_ = added == 0;
    settled = leniency_ == Leniency::kNone ? filled_ : apply_leniency(settled);
  }
  text_ = {buffer_.data(), settled};
}

// Applies the leniency to the buffer from `from` on, and returns how many bytes are final. A Ctrl-Z that may
// end the file is held back, and so is a byte that may start a no-break space.
std::size_t OutputReader::apply_leniency(std::size_t from) {
  const std::span text(buffer_.data(), filled_);
  if (const Encoding encoding = stream_->encoding(); encoding != Encoding::kPlain)
    note(encoding == Encoding::kUtf8WithMark ? "a byte-order mark" : "UTF-16");
  if (leniency_ == Leniency::kEncodingAndSpaces && blank_no_break_spaces(text, from))
    note("a no-break space");

  std::size_t end = filled_;
  while (end > from && is_space(text[end - 1])) --end;
  if (end > from && text[end - 1] == kCtrlZ && filled_ - end < kReadAhead) {
    if (ended_) note("a Ctrl-Z byte");
    return end - 1;
  }
  return !ended_ && filled_ > from && text.back() == '\xc2' ? filled_ - 1 : filled_;
}

std::string_view OutputReader::peek_token() {
  for (std::size_t wanted = 1;;) {
    const std::string_view text = peek(wanted);
    const auto* const begin = std::ranges::find_if_not(text, is_space);
    consume(begin - text.begin());
    const std::string_view rest = std::string_view(begin, text.end()).substr(0, kLongestPiece);
    const std::string_view token(begin, std::ranges::find_if(rest, is_space));
    if (ended_ || token.size() < rest.size() || token.size() == kLongestPiece) return token;
    wanted = 2 * token.size() + 1;
  }
}

std::uint64_t OutputReader::skip_tokens(std::uint64_t most) {
  for (std::uint64_t count = 0; count < most; ++count) {
    const std::size_t size = peek_token().size();
    if (size == 0) return count;
    consume(size);
  }
  return most;
}

std::string_view OutputReader::peek_line(bool keeps_end) {
  constexpr std::size_t kEnough = 64;
  const std::string_view text = peek(kEnough).substr(0, kEnough);
  const auto* const end =
      std::ranges::find_if(text, [&](char byte) { return byte == '\n' || (byte == '\r' && !keeps_end); });
  return {text.begin(), keeps_end && end != text.end() ? end + 1 : end};
}

void OutputReader::skip_line() {
  for (std::string_view text = peek(1); !text.empty(); text = peek(1)) {
    const auto* const end =
        std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; });
    consume(end - text.begin());
    if (end == text.end()) continue;
    consume(peek(2).starts_with("\r\n") ? 2 : 1);
    return;
  }
}

}  // namespace casemill::io
