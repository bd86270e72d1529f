#include "io/text/tokenizer.h"

#include <cstring>
#include <limits>

namespace casemill::io {

void Tokens::read(std::string_view text, const Kernel& kernel, bool wants_places) {
  const std::size_t room = text.size() / 2 + kKernelSlack;
  size_ = 0;
  is_wide_ = false;
  is_plain_ = has_ascii_gaps_ = true;
  if (!wants_places) {
    const std::size_t stop = read_plain(text, 0, kernel.narrow, narrow_.reserve(room));
    if (stop == text.size()) return;
    is_wide_ = true;
    std::copy_n(narrow_.data(), size_, wide_.reserve(room));
    if (read_plain(text, stop, kernel.wide, wide_.data()) == text.size()) return;
  }

  ClassifiedTokens tokens{edges_.reserve(2 * room), wide_.reserve(room), forms_.reserve(room)};
  has_ascii_gaps_ = kernel.classify != nullptr && kernel.classify(text, tokens);
  if (!has_ascii_gaps_) classify_bytewise(text, tokens);
  size_ = tokens.count;
  is_wide_ = true;
  is_plain_ = false;
}

template <class T>
std::size_t Tokens::read_plain(std::string_view text, std::size_t at, KernelFunction<T> kernel, T* values) {
  KernelCursor<T> cursor{at, values + size_};
  while (cursor.at < text.size()) {
    if (kernel != nullptr) cursor = kernel(text, cursor);

    // Whatever stopped the kernel lies within its next block.
    const std::size_t resume = cursor.at < kKernelLookBehind ? kKernelLookBehind : cursor.at + kKernelBlock;
    while (cursor.at < std::min(resume, text.size())) {
      std::size_t begin = cursor.at;
      while (begin < text.size() && is_space(text[begin])) ++begin;
      if (begin == text.size()) {
        cursor.at = begin;
        break;
      }
      const std::size_t end = skip_token(text, begin);
      const auto [magnitude, form] = classify_token(text.substr(begin, end - begin));
      if (form != 0 || magnitude > std::numeric_limits<T>::max()) {
        size_ = cursor.out - values;
        return cursor.at;
      }
      *cursor.out++ = static_cast<T>(magnitude);
      cursor.at = end;
    }
  }
  size_ = cursor.out - values;
  return text.size();
}

std::size_t Tokens::count_forms_without(std::uint8_t unwanted, std::size_t first, std::size_t count,
                                        std::size_t stride) const {
  const std::uint8_t* const forms = forms_.data() + first;
  std::size_t passed = 0;
  for (std::uint64_t eight = 0; stride == 1 && passed + 8 <= count; passed += 8) {
    std::memcpy(&eight, forms + passed, 8);
    if ((eight & 0x0101'0101'0101'0101U * unwanted) != 0) break;
  }
  while (passed < count && (forms[passed * stride] & unwanted) == 0) ++passed;
  return passed;
}

}  // namespace casemill::io
