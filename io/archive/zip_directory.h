#pragma once

// A zip describes each member twice: before its data, and in a directory at the end. Neither has a checksum,
// and libarchive does not compare them, so one changed bit could rename a test or hide it.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/base/file.h"

namespace casemill::io {

struct ZipEntry {
  std::string stored_name;   // In whatever encoding.
  std::string unicode_name;  // The same in UTF-8, if the archive has that too.
  std::uint64_t offset = 0;
  std::uint64_t data_offset = 0;
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
  bool is_deflated = false;
  bool holds_others = false;  // Whether some member's name continues this one with a slash.
};

// "cannot read ZIP: the archive is damaged (its member NAME FAULT)".
[[nodiscard]] Error damaged_member(const File& zip, const ZipEntry& entry, std::string_view fault);
// The same for a member that is not as the directory describes it.
[[nodiscard]] Error mismatched_member(const File& zip, const ZipEntry& entry);

// One thread. Every function throws Error, naming the archive.
class ZipDirectory {
 public:
  // Requires: `file` outlives this object. Time: constant.
  explicit ZipDirectory(const File& file);

  [[nodiscard]] std::uint64_t member_count() const { return count_; }

  // In the order of their data. Throws unless the two descriptions of each agree, and it can be unpacked.
  // Time: two short reads a member. Memory: their names.
  [[nodiscard]] std::vector<ZipEntry> entries() const;

 private:
  const File& file_;
  std::uint64_t count_ = 0;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace casemill::io
