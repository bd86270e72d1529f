#pragma once

#include <functional>
#include <memory>
#include <span>

#include "io/base/file.h"

namespace casemill::io {

// Reads the decompressed contents of a file. Not thread-safe. read() throws Error, naming the file.
class Decompressor {
 public:
  virtual ~Decompressor() = default;

  // Returns 0 only at the end. The checksum is verified last, so do not trust the data before then.
  [[nodiscard]] virtual std::size_t read(std::span<char> buffer) = 0;

  // Returns true if nonzero bytes follow the compressed data, as when the header of a later stream is
  // damaged. Requires: read() has returned 0.
  [[nodiscard]] virtual bool has_trailing_data() const = 0;
};

// Detects the format by content. An uncompressed file is passed through unchanged.
//
// Requires: `file` is a regular file, is positioned at its start, and outlives the result.
// Memory:   the decompression window that the file declares, which for zstd is at most 2 GiB.
[[nodiscard]] std::unique_ptr<Decompressor> open_decompressor(const File& file);

// Decompresses the Deflate stream at `offset` into `consume`, and returns the CRC-32 of the output. Throws
// Error, naming `subject`, if the stream is corrupt or truncated. Calls may overlap, even on one file.
[[nodiscard]] std::uint32_t inflate_raw(const File& file, std::uint64_t offset, std::string subject,
                                        const std::function<void(std::string_view)>& consume);

}  // namespace casemill::io
