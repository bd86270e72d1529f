#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "io/base/buffer.h"

namespace casemill::io {

// Where a kernel stands: the next byte to read and the next value to write.
template <class T>
struct KernelCursor {
  std::size_t at = 0;
  T* out = nullptr;
};

// A kernel converts tokens from `cursor.at` on, for as long as they are plain digits that fit T, and leaves
// the rest to scalar code. It starts and stops at a separator, and reads nothing outside `text`.
//
// Requires: room for text.size() / 2 + kKernelSlack values.
template <class T>
using KernelFunction = KernelCursor<T> (*)(std::string_view text, KernelCursor<T> cursor);

inline constexpr std::size_t kKernelSlack = 64;
// A kernel converts nothing before this offset, since it loads the bytes that precede a token's end.
inline constexpr std::size_t kKernelLookBehind = 32;
// A kernel takes or leaves this many bytes at a time.
inline constexpr std::size_t kKernelBlock = 4096;

// A kernel squeezes this many bytes at a time.
inline constexpr std::size_t kSqueezedStep = 64;

// Copies `text` with one ' ' after each token in place of any ASCII spaces, and none before the first.
// sizes[i] becomes the size of the copy after i + 1 steps.
//
// Requires: text.size() is a multiple of kSqueezedStep, and `copy` has that much room.
using SqueezeFunction = void (*)(std::string_view text, char* copy, std::uint32_t* sizes);

void squeeze_bytewise(std::string_view text, char* copy, std::uint32_t* sizes);

struct Kernel {
  std::string_view name;
  KernelFunction<std::uint32_t> narrow = nullptr;  // Both null for the scalar kernel.
  KernelFunction<std::uint64_t> wide = nullptr;
  SqueezeFunction squeeze = squeeze_bytewise;
};

// The kernels that this processor can run, fastest first and "scalar" last.
[[nodiscard]] std::span<const Kernel> available_kernels();

// The tokens of a piece of text as integers: 32 bits each, or 64 if one needs it. One thread at a time.
class Tokens {
 public:
  // Replaces the contents. It never fails, since it cannot know whether "-3" or "IXI" is due: a token that
  // is no unsigned 64-bit integer is listed in `irregular`, and has the value 0.
  //
  // Requires: text.size() < 2^32.
  void read(std::string_view text, const Kernel& kernel);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint64_t operator[](std::size_t index) const {
    return is_wide_ ? wide_.data()[index] : narrow_.data()[index];
  }
  // Ascending.
  [[nodiscard]] std::span<const std::uint32_t> irregular() const { return irregular_; }

  // Calls `use` with all values, as a span of either width.
  template <class Use>
  decltype(auto) visit(Use&& use) const {
    return is_wide_ ? use(std::span<const std::uint64_t>(wide_.data(), size_))
                    : use(std::span<const std::uint32_t>(narrow_.data(), size_));
  }

 private:
  // Returns where it stopped: the end, or before a token that does not fit T.
  template <class T>
  std::size_t read_from(std::string_view text, std::size_t at, KernelFunction<T> kernel, T* values);

  Buffer<std::uint32_t> narrow_;
  Buffer<std::uint64_t> wide_;
  std::vector<std::uint32_t> irregular_;
  std::size_t size_ = 0;
  bool is_wide_ = false;
};

}  // namespace casemill::io
