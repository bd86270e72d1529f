#pragma once

// For reading archives' headers.

#include <zlib.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "io/base/file.h"

namespace casemill::io {

// Little-endian. Bytes past the end count as zeros.
[[nodiscard]] inline std::uint64_t number_at(std::string_view bytes, std::size_t offset, std::size_t width) {
  std::uint64_t number = 0;
  for (std::size_t at = std::min(offset + width, bytes.size()); at > offset; --at)
    number = number << 8 | static_cast<unsigned char>(bytes[at - 1]);
  return number;
}

// Fewer than `size` if the file ends first, wherever `offset` points.
[[nodiscard]] inline std::string bytes_from(const File& file, std::uint64_t offset, std::size_t size) {
  constexpr std::uint64_t kBeyondAnyFile = std::uint64_t{1} << 62;
  std::string bytes;
  if (offset < kBeyondAnyFile)
    read_range(file, offset, offset + size, [&](std::string_view block) { bytes += block; });
  return bytes;
}

// CRC-32, continued from that of the bytes before.
[[nodiscard]] inline std::uint64_t checksum_of(std::string_view bytes, std::uint64_t so_far = 0) {
  return ::crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace casemill::io
