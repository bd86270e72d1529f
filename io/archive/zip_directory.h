#pragma once

// A zip describes each member twice: in a local header and in the central directory. Neither has a checksum,
// and libarchive does not compare them, so one changed bit could rename a test or hide it.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/base/file.h"

namespace casemill::io {

struct ZipEntry {
  std::string stored_name;   // In an unknown encoding.
  std::string unicode_name;  // The name in UTF-8, if the archive also stores that.
  std::uint64_t offset = 0;
  std::uint64_t data_offset = 0;
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
  bool is_deflated = false;
  bool is_parent_folder = false;  // True if another member's path has this one as a folder.
};

// "cannot read ZIP: the archive is damaged (its member NAME FAULT)".
[[nodiscard]] Error damaged_member(const File& zip, const ZipEntry& entry, std::string_view fault);
// The error for a member that does not match the central directory.
[[nodiscard]] Error mismatched_member(const File& zip, const ZipEntry& entry);

// Parses a zip's central directory. Not thread-safe. Every function throws Error, naming the archive.
class ZipDirectory {
 public:
  // Requires: `file` outlives this object. Time: constant.
  explicit ZipDirectory(const File& file);

  [[nodiscard]] std::uint64_t member_count() const { return count_; }

  // Returns the entries by offset. Throws if a member's two headers disagree or its method is unsupported.
  // Time: two short reads per member. Memory: the members' names.
  [[nodiscard]] std::vector<ZipEntry> entries() const;

 private:
  const File& file_;
  std::uint64_t count_ = 0;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace casemill::io
