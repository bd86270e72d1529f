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
  std::string name;    // As stored in the archive, so it may be malicious.
  std::string target;  // Set only for a link.
  std::uint64_t declared_size = 0;
  bool is_executable = false;
};

// Reads an archive sequentially and verifies its checksums. It keeps members' names in memory, but not their
// data. Not thread-safe. Every function throws Error on failure, naming the archive.
class ArchiveReader {
 public:
  virtual ~ArchiveReader() = default;

  // The number of members that the archive declares, or 0 if its format has no such count.
  [[nodiscard]] virtual std::uint64_t declared_members() const { return 0; }

  // Returns nothing after the last member. Only that final call verifies that no member was lost.
  [[nodiscard]] virtual std::optional<ArchiveMember> next() = 0;

  // Reads more of the current member's data. Returns 0 at the member's end.
  [[nodiscard]] virtual std::size_t read(std::span<char> buffer) = 0;

  // Passes exactly the declared size of one member to `consume`. Thread-safe while the reader exists.
  using DetachedData = std::function<void(const std::function<void(std::string_view)>& consume)>;
  // An alternative to read(). Returns null if the member must be read in order, or is too small to benefit.
  [[nodiscard]] virtual DetachedData detach() const { return nullptr; }
};

// Opens a zip, 7z, rar, tar or compressed tar, detecting the format by content. Throws Error.
[[nodiscard]] std::unique_ptr<ArchiveReader> open_archive(const std::string& path);

}  // namespace casemill::io
