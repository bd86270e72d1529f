#pragma once

#include <string_view>

#include "io/base/buffer.h"
#include "io/text/kernel.h"

namespace casemill::io {

// A copy of a text with its whitespace collapsed, so that comparing bytes compares tokens: "1 \r\n 22"
// becomes "1 22". Reusable. Not thread-safe.
class SqueezedText {
 public:
  // Collapses `source`, rounded down to a multiple of kSqueezeStep bytes, and returns the copy. `source`
  // must stay valid while `source_of` is used.
  std::span<char> squeeze(std::string_view source, const Kernel& kernel);

  // Maps an offset in the copy to an offset in the source. Time: a binary search, plus up to one step.
  [[nodiscard]] std::size_t source_of(std::size_t index) const;

 private:
  std::string_view source_;
  Buffer<char> copy_;
  Buffer<std::uint32_t> sizes_;
};

}  // namespace casemill::io
