#pragma once

#include <iconv.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/base/file.h"

namespace casemill::io {

enum class Encoding { kPlain, kUtf8WithMark, kUtf16LittleEndian, kUtf16BigEndian };

// Returns the encoding that the byte-order mark declares, or kPlain if there is no mark.
[[nodiscard]] Encoding encoding_of(std::string_view start);
[[nodiscard]] std::size_t mark_size(Encoding encoding);
[[nodiscard]] constexpr bool is_utf16(Encoding encoding) {
  return encoding == Encoding::kUtf16LittleEndian || encoding == Encoding::kUtf16BigEndian;
}

// Reads a file from its current position as UTF-8, without a byte-order mark. Not thread-safe.
class TextStream {
 public:
  // `file` must outlive the stream. If `decodes` is false, the bytes pass through unchanged.
  explicit TextStream(const File& file, bool decodes = true) : file_(&file), started_(!decodes) {}

  // Returns 0 only at the end. Throws SystemError.
  [[nodiscard]] std::size_t read(std::span<char> buffer);

  // Known after the first read.
  [[nodiscard]] Encoding encoding() const { return encoding_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  std::size_t read_raw(std::span<char> buffer);
  void start();
  void decode_more();

  const File* file_;
  bool started_;
  bool ended_ = false;
  Encoding encoding_ = Encoding::kPlain;
  std::uint64_t bytes_read_ = 0;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, ::iconv_close};
  std::string undecoded_;
  std::string decoded_;
};

}  // namespace casemill::io
