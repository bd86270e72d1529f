#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "pipeline/cases/serial_walk.h"

namespace casemill {

// Buffers text and writes it in whole blocks; call flush() to write the remainder. A write call costs as much
// as copying tens of kilobytes, and the kernel writes aligned blocks nearly twice as fast.
class WriteBuffer {
 public:
  explicit WriteBuffer(TextSink write) : write_(std::move(write)) {}

  void append(std::string_view text) {
    while (pending_.size() + text.size() >= kBlock) {
      const std::size_t missing = kBlock - pending_.size();
      pending_ += text.substr(0, missing);
      text.remove_prefix(missing);
      flush();
    }
    pending_ += text;
  }

  void flush() {
    if (pending_.empty()) return;
    // Empty the buffer first, so that a failed write is not repeated.
    std::string block = std::exchange(pending_, {});
    write_(block);
    block.clear();
    pending_ = std::move(block);
  }

 private:
  static constexpr std::size_t kBlock = 256 << 10;
  TextSink write_;
  std::string pending_;
};

}  // namespace casemill
