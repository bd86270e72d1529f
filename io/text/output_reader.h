#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/base/buffer.h"
#include "io/base/file.h"
#include "io/text/text_stream.h"

namespace casemill::io {

// What an editor may have done to a file, and a reader is to undo.
enum class Leniency {
  kNone,               // For a program's output, which a judge takes as it is.
  kEncoding,           // A byte-order mark, UTF-16, and a closing Ctrl-Z.
  kEncodingAndSpaces,  // Those, and no-break spaces, which become as many plain spaces as they had bytes.
};

// Reads an answer or a program's output in bounded memory, as bytes or as tokens. Only the six ASCII spaces
// separate tokens. One thread at a time. Every member throws SystemError. A view that it returns lasts until
// the next call.
class OutputReader {
 public:
  // A token longer than this comes in pieces of this size.
  static constexpr std::size_t kLongestPiece = 1 << 16;

  // From the file's current position.
  explicit OutputReader(File file, Leniency leniency = Leniency::kNone);
  // `text` must outlive the reader.
  explicit OutputReader(std::string_view text) : text_(text), ended_(true) {}
  OutputReader(const OutputReader&) = delete;
  OutputReader& operator=(const OutputReader&) = delete;

  // At least `size` bytes, unless the file ends first. Consumes nothing.
  [[nodiscard]] std::string_view peek(std::size_t size) {
    if (text_.size() - at_ < size && !ended_) refill(size);
    return text_.substr(at_);
  }
  // Requires: that many bytes have been peeked.
  void consume(std::size_t size) {
    at_ += size;
    offset_ += size;
  }
  // The last few bytes consumed, for a message to quote.
  [[nodiscard]] std::string_view look_back() const {
    return text_.substr(0, at_).substr(at_ - std::min(at_, kLookBack));
  }

  // Consumes spaces, and returns the token after them without consuming it. Empty at the end.
  [[nodiscard]] std::string_view peek_token();
  // Consumes up to `most` tokens, and returns how many there were.
  std::uint64_t skip_tokens(std::uint64_t most);

  // The rest of the line, as far as a message would quote it. With `keeps_end`, its line end too.
  [[nodiscard]] std::string_view peek_line(bool keeps_end = false);
  // Consumes the rest of the line, with its end.
  void skip_line();

  // How many bytes have been consumed.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  // The first thing that leniency has undone so far, such as "a byte-order mark". Empty if there was none.
  [[nodiscard]] std::string_view oddity() const { return oddity_; }

 private:
  static constexpr std::size_t kLookBack = 16;

  void refill(std::size_t size);
  [[nodiscard]] std::size_t mend(std::size_t from);
  void note(std::string_view oddity) { oddity_ = oddity_.empty() ? oddity : oddity_; }

  File file_;
  std::optional<TextStream> stream_;
  Leniency leniency_ = Leniency::kNone;
  Buffer<char> buffer_;
  std::size_t filled_ = 0;  // Past `text_`, the buffer holds bytes whose meaning waits on what follows them.
  std::string_view text_;
  std::size_t at_ = 0;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
  std::string_view oddity_;
};

}  // namespace casemill::io
