#include "io/text/tokenizer.h"

#include <cstring>
#include <limits>

namespace casemill::io {

void Tokens::read(std::string_view text, const Kernel& kernel, bool wants_offsets) {
  const std::size_t room = text.size() / 2 + kKernelSlack;
  has_ascii_gaps_ = is_plain_ = true;
  has_offsets_ = false;
  if (!wants_offsets) {
    const std::size_t stop = read_unsigned(text, kernel);
    if (stop == text.size()) return;
    is_plain_ = false;
    if (kernel.strip_signs != nullptr &&
        classify_token(TokenScanner(text.substr(stop)).token(0)).form == Form::kNegative) {
      char* const copy = unsigned_text_.reserve(text.size() + kKernelSlack);
      if (kernel.strip_signs(text, copy, forms_.reserve(room)) &&
          read_unsigned({copy, text.size()}, kernel) == text.size())
        return;
    }
  }

  ClassifiedTokens tokens{edges_.reserve(2 * room), wide_.reserve(room), forms_.reserve(room)};
  has_ascii_gaps_ = kernel.classify != nullptr && kernel.classify(text, tokens);
  if (!has_ascii_gaps_) classify_bytewise(text, tokens);
  size_ = tokens.count;
  is_plain_ = false;
  is_wide_ = has_offsets_ = true;
}

std::size_t Tokens::read_unsigned(std::string_view text, const Kernel& kernel) {
  const std::size_t room = text.size() / 2 + kKernelSlack;
  size_ = 0;
  const std::size_t stop = read_plain(text, 0, kernel.narrow, narrow_.reserve(room));
  is_wide_ = stop < text.size() && classify_token(TokenScanner(text.substr(stop)).token(0)).form == 0;
  if (!is_wide_) return stop;
  std::copy_n(narrow_.data(), size_, wide_.reserve(room));
  return read_plain(text, stop, kernel.wide, wide_.data());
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
  for (std::array<std::uint64_t, 4> words; stride == 1 && passed + sizeof words <= count;
       passed += sizeof words) {
    std::memcpy(words.data(), forms + passed, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x0101'0101'0101'0101U * unwanted) != 0) break;
  }
  while (passed < count && (forms[passed * stride] & unwanted) == 0) ++passed;
  return passed;
}

}  // namespace casemill::io
