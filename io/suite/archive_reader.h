#pragma once

#include <cstdint>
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

// Reads a zip or tar archive from start to end in bounded memory, verifying every checksum that it has.
// One thread. Every member throws Error, naming the archive.
class ArchiveReader {
 public:
  explicit ArchiveReader(const std::string& path);
  ~ArchiveReader();

  [[nodiscard]] std::optional<ArchiveMember> next();

  // More of the current member's data, or 0 at its end.
  [[nodiscard]] std::size_t read(std::span<char> buffer);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace casemill::io
