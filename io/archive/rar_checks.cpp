#include "io/archive/rar_checks.h"

#include <optional>

#include "io/archive/binary_fields.h"

namespace casemill::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kVersion4Start = "Rar!\x1a\7\0"sv;
constexpr std::string_view kVersion5Start = "Rar!\x1a\7\1\0"sv;
constexpr std::string_view kVersion4End = "\xc4\x3d\x7b\0\x40\7\0"sv;
constexpr std::string_view kVersion5End = "\x1d\x77\x56\x51\3\5\4\0"sv;

// A header, and the data that follows it.
struct Block {
  std::uint64_t header_size = 0;
  std::uint64_t data_size = 0;
  std::optional<std::uint64_t> checksum;  // Only for a member that is stored uncompressed.
};

// Enough for every field that is read here, in either version.
constexpr std::size_t kFieldsSize = 128;
constexpr std::uint64_t kShortestHeader = 7;

Block version4_block(std::string_view fields) {
  constexpr std::uint64_t kMemberType = 0x74;
  constexpr std::uint64_t kHasData = 0x8000;
  constexpr std::uint64_t kHasLargeSizes = 0x100;
  constexpr std::uint64_t kStoredMethod = 0x30;
  const bool is_member = number_at(fields, 2, 1) == kMemberType;
  const std::uint64_t flags = number_at(fields, 3, 2);
  Block block{.header_size = number_at(fields, 5, 2)};
  if (is_member || (flags & kHasData) != 0) block.data_size = number_at(fields, 7, 4);
  if (is_member && (flags & kHasLargeSizes) != 0) block.data_size |= number_at(fields, 32, 4) << 32;
  if (is_member && number_at(fields, 25, 1) == kStoredMethod) block.checksum = number_at(fields, 16, 4);
  return block;
}

// Seven bits a byte, lowest first. The eighth says that more follow.
std::uint64_t take_number(std::string_view fields, std::size_t& at) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint64_t byte = number_at(fields, at++, 1);
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  return number;
}

Block version5_block(std::string_view fields) {
  constexpr std::uint64_t kMemberType = 2;
  constexpr std::uint64_t kHasExtraArea = 1;
  constexpr std::uint64_t kHasData = 2;
  constexpr std::uint64_t kHasTime = 2;
  constexpr std::uint64_t kHasChecksum = 4;
  constexpr std::uint64_t kMethodBits = 0x380;
  std::size_t at = 4;  // Past the header's own checksum.
  Block block{.header_size = take_number(fields, at)};
  block.header_size += at;
  const std::uint64_t type = take_number(fields, at);
  const std::uint64_t flags = take_number(fields, at);
  if ((flags & kHasExtraArea) != 0) take_number(fields, at);
  if ((flags & kHasData) != 0) block.data_size = take_number(fields, at);
  if (type != kMemberType || block.data_size == 0) return block;

  const std::uint64_t member_flags = take_number(fields, at);
  take_number(fields, at);  // Its size.
  take_number(fields, at);  // Its attributes.
  if ((member_flags & kHasTime) != 0) at += 4;
  if ((member_flags & kHasChecksum) == 0) return block;
  const std::uint64_t checksum = number_at(fields, at, 4);
  at += 4;
  if ((take_number(fields, at) & kMethodBits) == 0) block.checksum = checksum;
  return block;
}

}  // namespace

bool has_rar_end_marker(const File& rar) {
  const std::uint64_t size = rar.size();
  const std::string tail =
      bytes_from(rar, size - std::min<std::uint64_t>(size, kVersion5End.size()), kVersion5End.size());
  return tail.ends_with(kVersion4End) || tail.ends_with(kVersion5End);
}

bool rar_blocks_are_intact(const File& rar) {
  const bool is_version4 = bytes_from(rar, 0, kVersion4Start.size()) == kVersion4Start;
  const std::uint64_t size = rar.size();
  std::uint64_t at = (is_version4 ? kVersion4Start : kVersion5Start).size();
  while (at < size) {
    const Block block = (is_version4 ? version4_block : version5_block)(bytes_from(rar, at, kFieldsSize));
    if (block.header_size < kShortestHeader || block.header_size > size || block.data_size > size)
      return false;
    const std::uint64_t data = at + block.header_size;
    at = data + block.data_size;
    if (!block.checksum) continue;
    std::uint64_t checksum = 0;
    read_range(rar, data, at, [&](std::string_view bytes) { checksum = checksum_of(bytes, checksum); });
    if (checksum != block.checksum) return false;
  }
  return at == size;
}

}  // namespace casemill::io
