#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/base/buffer.h"
#include "io/base/file.h"
#include "io/text/text_stream.h"

namespace casemill::io {

// Which changes by text editors an OutputReader undoes.
enum class Leniency {
  kNone,               // For a program's output, which a judge reads as it is.
  kEncoding,           // A byte-order mark, UTF-16, and a final Ctrl-Z.
  kEncodingAndSpaces,  // Also no-break spaces, each byte of which becomes a space.
};

// Reads an answer or a program's output in bounded memory, as bytes or as tokens. Only the six ASCII
// whitespace characters separate tokens. A returned view is valid until the next call. Not thread-safe. Every
// member throws SystemError on failure.
class OutputReader {
 public:
  // A longer token is returned in pieces of this size.
  static constexpr std::size_t kLongestPiece = 1 << 16;

  // Reads from the file's current position.
  explicit OutputReader(File file, Leniency leniency = Leniency::kNone);
  // `text` must outlive the reader.
  explicit OutputReader(std::string_view text) : text_(text), ended_(true) {}
  OutputReader(const OutputReader&) = delete;
  OutputReader& operator=(const OutputReader&) = delete;

  // Returns at least `size` bytes, unless the file ends first. Consumes nothing.
  [[nodiscard]] std::string_view peek(std::size_t size) {
    if (text_.size() - at_ < size && !ended_) refill(size);
    return text_.substr(at_);
  }
  // Requires: peek() has returned at least `size` bytes.
  void consume(std::size_t size) {
    at_ += size;
    offset_ += size;
  }
  // The last few bytes consumed, for a message to quote.
  [[nodiscard]] std::string_view look_back() const {
    return text_.substr(0, at_).substr(at_ - std::min(at_, kLookBack));
  }

  // Skips whitespace, and returns the next token without consuming it. Returns "" at the end of the file.
  [[nodiscard]] std::string_view peek_token();
  // Consumes up to `most` tokens, and returns how many there were.
  std::uint64_t skip_tokens(std::uint64_t most);

  // Returns as much of the rest of the line as a message would quote. `keeps_end` includes the line end.
  [[nodiscard]] std::string_view peek_line(bool keeps_end = false);
  // Consumes the rest of the line, including the line end.
  void skip_line();

  // The number of bytes consumed so far.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  // Names the first change that the reader undid, such as "a byte-order mark". Empty if there was none.
  [[nodiscard]] std::string_view oddity() const { return oddity_; }

 private:
  static constexpr std::size_t kLookBack = 16;

  void refill(std::size_t size);
  [[nodiscard]] std::size_t apply_leniency(std::size_t from);
  void note(std::string_view oddity) { oddity_ = oddity_.empty() ? oddity : oddity_; }

  File file_;
  std::optional<TextStream> stream_;
  Leniency leniency_ = Leniency::kNone;
  Buffer<char> buffer_;
  std::size_t filled_ = 0;  // Can exceed text_.size(), when the last bytes' meaning depends on the next read.
  std::string_view text_;
  std::size_t at_ = 0;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
  std::string_view oddity_;
};

}  // namespace casemill::io
