#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/archive/lazy_libraries.h"
#include "io/base/file.h"

namespace casemill::io {

// Decompresses Deflate data from a file with ISA-L, which is over twice as fast as zlib. Not thread-safe, but
// several inflaters may share one file.
class Inflater {
 public:
  enum class Format { kRaw, kGzip };

  // `file` must outlive the inflater. `subject` names the data in error messages.
  Inflater(const File& file, std::uint64_t offset, Format format, std::string subject);

  // Returns 0 only at the end of the stream. Throws Error if the data is corrupt or truncated.
  [[nodiscard]] std::size_t read(std::span<char> buffer);

  // Moves to the next of several concatenated gzip streams. Returns false if none follows.
  [[nodiscard]] bool start_next_gzip_stream();

  // The file offset just past the stream, and the CRC-32 of its output. Requires: read() has returned 0.
  [[nodiscard]] std::uint64_t end_offset() const { return offset_ - state_->avail_in; }
  [[nodiscard]] std::uint32_t checksum() const { return state_->crc; }

 private:
  static constexpr std::size_t kInputSize = 1 << 18;

  void refill();

  const File& file_;
  std::uint64_t offset_;
  std::string subject_;
  std::vector<char> input_ = std::vector<char>(kInputSize);
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

}  // namespace casemill::io
