#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/base/buffer.h"
#include "io/base/file.h"
#include "io/text/text_stream.h"

namespace casemill::io {

// Reads an answer or a program's output in bounded memory, as bytes or as tokens. One thread at a time.
// Every member throws SystemError. A view that it returns lasts until the next call.
class OutputReader {
 public:
  // A token longer than this comes in pieces of this size.
  static constexpr std::size_t kLongestPiece = 1 << 16;

  // With `is_exact`, a byte-order mark and a closing Ctrl-Z are bytes like any other.
  OutputReader(File file, bool is_exact);
  OutputReader(const OutputReader&) = delete;
  OutputReader& operator=(const OutputReader&) = delete;

  // At least `size` bytes, unless the file ends first. Consumes nothing.
  [[nodiscard]] std::string_view peek(std::size_t size) {
    if (end_ - begin_ < size && !ended_) refill(size);
    return {buffer_.data() + begin_, end_ - begin_};
  }
  // Requires: that many bytes have been peeked.
  void consume(std::size_t size) {
    begin_ += size;
    offset_ += size;
  }

  // Consumes separators, and returns the token after them without consuming it. Empty at the end.
  [[nodiscard]] std::string_view peek_token();
  std::string_view next_token();

  // Consumes the rest of the current line, with its end.
  void skip_line();

  // How many bytes have been consumed.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  void refill(std::size_t size);

  File file_;
  TextStream stream_;
  bool is_exact_;
  Buffer<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace casemill::io
