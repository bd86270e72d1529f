#pragma once

#include <string_view>

#include "io/base/buffer.h"
#include "io/text/kernel.h"

namespace casemill::io {

// A piece of text with its spacing made uniform, so that comparing bytes compares tokens: "1 \r\n 22" becomes
// "1 22". Reusable. One thread at a time.
class SqueezedText {
 public:
  // Takes as many whole steps as `source` has, and returns their copy. Both must last while `source_of` is
  // used.
  std::span<char> squeeze(std::string_view source, const Kernel& kernel);

  // Where that byte of the copy stands in the source. Takes a binary search and part of one step.
  [[nodiscard]] std::size_t source_of(std::size_t index) const;

 private:
  std::string_view source_;
  Buffer<char> copy_;
  Buffer<std::uint32_t> sizes_;
};

}  // namespace casemill::io
