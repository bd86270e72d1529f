#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include "io/base/scratch_directory.h"

namespace casemill::io {

// An append-only list that can be read many times in bounded memory: all but its last megabyte is kept in a
// scratch file. Not thread-safe. Every member throws SystemError on failure.
template <class T>
requires std::is_trivially_copyable_v<T>
class Spool {
 public:
  void push_back(const T& value) {
    if (latest_.size() == kBlock) spill();
    latest_.push_back(value);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    std::vector<T> block(spilled_blocks_ > 0 ? kBlock : 0);
    for (std::uint64_t index = 0; index < spilled_blocks_; ++index) {
      char* out = reinterpret_cast<char*>(block.data());
      read_range(file_, index * kBlockBytes, (index + 1) * kBlockBytes,
                 [&](std::string_view bytes) { out += bytes.copy(out, bytes.size()); });
      for (const T& value : block) visit(value);
    }
    for (const T& value : latest_) visit(value);
  }

 private:
  static constexpr std::size_t kBlock = (1 << 20) / sizeof(T);
  static constexpr std::size_t kBlockBytes = kBlock * sizeof(T);

  void spill() {
    if (!scratch_) file_ = File::create(scratch_.emplace().fresh_path());
    file_.write({reinterpret_cast<const char*>(latest_.data()), kBlockBytes});
    latest_.clear();
    ++spilled_blocks_;
  }

  std::optional<ScratchDirectory> scratch_;
  File file_;
  std::uint64_t spilled_blocks_ = 0;
  std::vector<T> latest_;
};

}  // namespace casemill::io
