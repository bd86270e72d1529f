#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "io/base/file.h"

namespace casemill::io {

// A read-only mapping of part of a file. Files are mapped a window at a time because resident memory
// counts mapped pages until they are unmapped, and address space may be capped.
//
// If the file shrinks or its device fails, the lost part reads as zeros instead of raising SIGBUS, and
// `is_damaged` becomes true. Thread-safe.
class MappedWindow {
 public:
  // Returns null if mapping fails. Requires: `offset` is a multiple of the page size, and size > 0.
  [[nodiscard]] static std::shared_ptr<const MappedWindow> map(const File& file, std::uint64_t offset,
                                                               std::size_t size);

  MappedWindow(const MappedWindow&) = delete;
  MappedWindow& operator=(const MappedWindow&) = delete;
  ~MappedWindow();

  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] bool is_damaged() const;

 private:
  MappedWindow() = default;

  std::uint64_t offset_ = 0;
  std::string_view bytes_;
  std::size_t guard_ = SIZE_MAX;
};

}  // namespace casemill::io
