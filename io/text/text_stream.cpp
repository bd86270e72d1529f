#include "io/text/text_stream.h"

#include <array>

namespace casemill::io {

Encoding encoding_of(std::string_view start) {
  if (start.starts_with("\xef\xbb\xbf")) return Encoding::kUtf8WithMark;
  if (start.starts_with("\xff\xfe")) return Encoding::kUtf16LittleEndian;
  if (start.starts_with("\xfe\xff")) return Encoding::kUtf16BigEndian;
  return Encoding::kPlain;
}

std::size_t mark_size(Encoding encoding) {
  return encoding == Encoding::kPlain ? 0 : encoding == Encoding::kUtf8WithMark ? 3 : 2;
}

std::size_t TextStream::read(std::span<char> buffer) {
  if (!started_) {
    // The usual file starts with ASCII, and its first read goes straight to the caller.
    const std::size_t size = read_raw(buffer);
    started_ = true;
    if (size == 0 || static_cast<unsigned char>(buffer[0]) < 0x80) return size;
    undecoded_.assign(buffer.data(), size);
    start();
  }
  while (is_utf16(encoding_) && decoded_.empty() && !(ended_ && undecoded_.empty())) decode_more();
  if (decoded_.empty()) return read_raw(buffer);
  const std::size_t size = decoded_.copy(buffer.data(), buffer.size());
  decoded_.erase(0, size);
  return size;
}

std::size_t TextStream::read_raw(std::span<char> buffer) {
  const std::size_t size = ended_ ? 0 : file_->read(buffer);
  ended_ = size == 0;
  bytes_read_ += size;
  return size;
}

void TextStream::start() {
  for (char byte = 0; undecoded_.size() < 3 && read_raw({&byte, 1}) == 1;) undecoded_ += byte;
  encoding_ = encoding_of(undecoded_);
  undecoded_.erase(0, mark_size(encoding_));
  if (!is_utf16(encoding_)) {
    decoded_ = std::move(undecoded_);
    return;
  }
  iconv_t converter = ::iconv_open("UTF-8", encoding_ == Encoding::kUtf16BigEndian ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw SystemError("decode", file_->name());
  converter_.reset(converter);
}

void TextStream::decode_more() {
  decoded_.resize(2 * undecoded_.size());
  char* in = undecoded_.data();
  char* out = decoded_.data();
  std::size_t in_left = undecoded_.size();
  std::size_t out_left = decoded_.size();
  const bool is_invalid = ::iconv(converter_.get(), &in, &in_left, &out, &out_left) != 0 && errno == EILSEQ;
  decoded_.resize(decoded_.size() - out_left);
  undecoded_.erase(0, undecoded_.size() - in_left);
  // An unpaired surrogate, or half a character at the end of the file, becomes U+FFFD.
  if (is_invalid || (ended_ && in_left > 0)) {
    decoded_ += "\xef\xbf\xbd";
    undecoded_.erase(0, is_invalid ? 2 : in_left);
  }
  if (!decoded_.empty()) return;
  std::array<char, 1 << 14> block;
  undecoded_.append(block.data(), read_raw(block));
}

}  // namespace casemill::io
