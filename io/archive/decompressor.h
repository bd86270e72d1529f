#pragma once

#include <memory>
#include <span>

#include "io/base/file.h"

namespace casemill::io {

// The bytes that a compressed file stands for. One thread. Reading throws Error, naming the file.
class Decompressor {
 public:
  virtual ~Decompressor() = default;

  // Returns 0 only at the end. The checksum is there, so no data is to be trusted before then.
  [[nodiscard]] virtual std::size_t read(std::span<char> buffer) = 0;

  // After the end: whether the file goes on with more than padding, as it does if the start of one of its
  // streams is damaged.
  [[nodiscard]] virtual bool has_stray_bytes() const = 0;
};

// Goes by content. A file that is not compressed is passed through.
//
// Requires: a regular file at its start, which outlives the result.
// Memory:   the window that the file asks for, which for zstd is at most 2 GiB.
[[nodiscard]] std::unique_ptr<Decompressor> open_decompressor(const File& file);

}  // namespace casemill::io
