#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace casemill::io {

struct ArchiveMember {
  enum class Kind { kFile, kSymbolicLink, kHardLink, kOther };

  Kind kind = Kind::kOther;
  std::string name;    // As stored: not to be trusted.
  std::string target;  // Of a link.
  std::uint64_t declared_size = 0;
};

// Reads an archive from start to end, verifying every checksum that it has. It keeps members' names in
// memory, but not their data. One thread. Every function throws Error, naming the archive.
class ArchiveReader {
 public:
  virtual ~ArchiveReader() = default;

  // How many members it claims to have, or 0 if only reading them all can tell.
  [[nodiscard]] virtual std::uint64_t declared_members() const { return 0; }

  // Empty at the end, and only then is it known that no member was lost.
  [[nodiscard]] virtual std::optional<ArchiveMember> next() = 0;

  // More of the current member's data, or 0 at its end.
  [[nodiscard]] virtual std::size_t read(std::span<char> buffer) = 0;

  // Passes on one member's data, exactly its declared size. Any thread may call it while the reader lives.
  using DetachedData = std::function<void(const std::function<void(std::string_view)>& consume)>;
  // In place of read(). Null where the current member can be read only in its turn, or is too small to gain.
  [[nodiscard]] virtual DetachedData detach() const { return nullptr; }
};

// Opens a zip, 7z, rar or tar, the last of which may be compressed. Its content tells which. Throws Error.
[[nodiscard]] std::unique_ptr<ArchiveReader> open_archive(const std::string& path);

}  // namespace casemill::io
