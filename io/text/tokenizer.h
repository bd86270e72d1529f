#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "io/base/buffer.h"
#include "io/text/kernel.h"
#include "io/text/token_scanner.h"

namespace casemill::io {

// The tokens of a piece of text. Not thread-safe.
//
// A text is *plain* if it has only unsigned integers. For plain text, only the values are stored, in 32 bits
// each unless one needs 64. Signed integers add each token's Form. Any other text adds forms and offsets.
class Tokens {
 public:
  // Replaces the contents. It never fails, since only the parser knows what kind of token is expected. With
  // `wants_offsets`, offsets are stored for any text.
  //
  // Requires: text.size() < 2^32.
  void read(std::string_view text, const Kernel& kernel, bool wants_offsets = false);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_plain() const { return is_plain_; }
  [[nodiscard]] bool has_offsets() const { return has_offsets_; }
  // False if the text may hold a no-break space.
  [[nodiscard]] bool has_ascii_gaps() const { return has_ascii_gaps_; }

  // A token's magnitude and form, as classify_token gives them.
  [[nodiscard]] std::uint64_t operator[](std::size_t index) const {
    return is_wide_ ? wide_.data()[index] : narrow_.data()[index];
  }
  [[nodiscard]] std::uint8_t form(std::size_t index) const { return is_plain_ ? 0 : forms_.data()[index]; }

  // Calls `use` with all magnitudes, as a span of either width.
  template <class Use>
  decltype(auto) visit(Use&& use) const {  // NOLINT(modernize-use-nodiscard): `use` may return nothing.
    return is_wide_ ? use(std::span<const std::uint64_t>(wide_.data(), size_))
                    : use(std::span<const std::uint32_t>(narrow_.data(), size_));
  }

  // Counts tokens `stride` apart from `first`, up to `count`, until one's form has a bit of `unwanted`.
  [[nodiscard]] std::size_t count_without(std::uint8_t unwanted, std::size_t first, std::size_t count,
                                          std::size_t stride = 1) const {
    return is_plain_ ? count : count_forms_without(unwanted, first, count, stride);
  }

  // Null for plain text.
  [[nodiscard]] const std::uint8_t* forms() const { return is_plain_ ? nullptr : forms_.data(); }
  // These require: has_offsets().
  [[nodiscard]] std::size_t begin_of(std::size_t index) const { return edges_.data()[2 * index]; }
  [[nodiscard]] std::size_t end_of(std::size_t index) const { return edges_.data()[2 * index + 1]; }

 private:
  // Returns where it stopped: at the end, or before a token that is not an unsigned 64-bit integer.
  std::size_t read_unsigned(std::string_view text, const Kernel& kernel);
  // Like read_unsigned, for integers that fit in T.
  template <class T>
  std::size_t read_plain(std::string_view text, std::size_t at, KernelFunction<T> kernel, T* values);
  [[nodiscard]] std::size_t count_forms_without(std::uint8_t unwanted, std::size_t first, std::size_t count,
                                                std::size_t stride) const;

  Buffer<std::uint32_t> narrow_;
  Buffer<std::uint64_t> wide_;
  Buffer<std::uint8_t> forms_;
  Buffer<std::uint32_t> edges_;
  Buffer<char> unsigned_text_;
  std::size_t size_ = 0;
  bool is_wide_ = false;
  bool is_plain_ = true;
  bool has_offsets_ = false;
  bool has_ascii_gaps_ = true;
};

}  // namespace casemill::io
