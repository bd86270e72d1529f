// The vector tokenizer for plain text. This file and its parts are included once per instruction set, so they
// have no include guards.
//
// Text is processed in blocks that start at a separator, and every byte is checked. A block of one- and
// two-digit numbers is converted in place. In other blocks, a fixed-width *window* that ends at each token's
// end is copied out, which aligns the digits. The bytes before each token are masked off, and the windows are
// converted in parallel lanes. The narrowest window that fitted the previous block is tried first.

// Each part depends on the parts before it.
// clang-format off
#include "io/text/simd/classify-inl.h"
#include "io/text/simd/two_digits-inl.h"
#include "io/text/simd/windows-inl.h"
#include "io/text/simd/digits-inl.h"
#include "io/text/simd/signs-inl.h"
#include "io/text/simd/any_token-inl.h"
#include "io/text/simd/scans-inl.h"
#include "io/text/simd/squeeze-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

// Converts blocks through windows, and adapts the window width and slot count after each block.
template <class T>
class WindowConverter {
 public:
  HWY_INLINE bool convert(const char* text, std::size_t size, KernelCursor<T>& cursor) {
    const char* const block = text + cursor.at;
    Fit fit = attempt(block, size, cursor.out);
    while (!fit.fits && width_ < kKernelLookBehind) {
      width_ *= 2;
      fit = attempt(block, size, cursor.out);
    }
    if (!fit.fits) return false;

    // The next block starts at the last separator, since a number may continue past this block.
    std::size_t used = size - 1;
    while (used > 0 && is_digit(block[used])) --used;
    cursor = {cursor.at + used, cursor.out + windows_.count};
    if (fit.has_room && width_ > kNarrowest) width_ /= 2;
    if (windows_.excess_tokens > size / kCacheLine / 8) ++spare_slots_;
    slots_ = (windows_.count * kCacheLine + size / 4) / size + 1 + spare_slots_;
    return used > 0;
  }

 private:
  static constexpr std::size_t kNarrowest = sizeof(T) == 4 ? 8 : 32;

  HWY_INLINE Fit attempt(const char* block, std::size_t size, T* out) {
    if constexpr (sizeof(T) == 4) {
      if (width_ == 8) return attempt_8(block, size, out);
      if (width_ == 16)
        return copy_windows<16>(block, size, slots_, windows_) ? convert_16(windows_, out) : Fit{};
    }
    return copy_windows<32>(block, size, slots_, windows_) ? convert_32(windows_, out) : Fit{};
  }

  HWY_INLINE Fit attempt_8(const char* block, std::size_t size, std::uint32_t* out) {
    // One dense block may be chance, but after four in a row the cheaper shuffle is no longer tried.
    if (dense_blocks_ < 4) {
      if (!shuffle_windows<2>(block, size, windows_)) return {};
      dense_blocks_ = windows_.excess_tokens > 0 ? dense_blocks_ + 1 : 0;
    }
    if (dense_blocks_ > 0 && !shuffle_windows<4>(block, size, windows_)) return {};
    return convert_8(windows_, out);
  }

  Windows windows_;
  std::size_t dense_blocks_ = 0;
  std::size_t width_ = std::max<std::size_t>(kNarrowest, 16);
  std::size_t slots_ = 7;
  std::size_t spare_slots_ = 0;
};

// A KernelFunction.
template <class T>
KernelCursor<T> convert(std::string_view text, KernelCursor<T> cursor) {
  if (cursor.at < kKernelLookBehind) return cursor;
  WindowConverter<T> converter;
  while (text.size() - cursor.at >= kCacheLine) {
    const std::size_t size = std::min(kKernelBlock, (text.size() - cursor.at) / kCacheLine * kCacheLine);
    if constexpr (sizeof(T) == 4) {
      if (convert_two_digits(text.data(), size, cursor)) continue;
    }
    if (!converter.convert(text.data(), size, cursor)) break;
  }
  return cursor;
}

constexpr Kernel kKernel{HWY_TARGET == HWY_AVX2   ? "avx2"
                         : HWY_TARGET == HWY_SSE4 ? "sse4"
                                                  : "neon",
                         convert<std::uint32_t>,
                         convert<std::uint64_t>,
                         strip_signs,
                         classify,
                         scan_gaps,
                         find_nonmember,
                         squeeze,
                         count_line_ends};

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
