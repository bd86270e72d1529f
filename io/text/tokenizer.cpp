#include "io/text/tokenizer.h"

#include <limits>

#include "io/text/token_scanner.h"

namespace casemill::io {

void squeeze_bytewise(std::string_view text, char* copy, std::uint32_t* sizes) {
  std::uint32_t size = 0;
  bool after_space = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool space = is_space(text[at]);
    copy[size] = space ? ' ' : text[at];
    size += space && after_space ? 0 : 1;
    after_space = space;
    sizes[at / kSqueezedStep] = size;
  }
}

void Tokens::read(std::string_view text, const Kernel& kernel) {
  const std::size_t room = text.size() / 2 + kKernelSlack;
  size_ = 0;
  irregular_.clear();
  const std::size_t stop = read_from(text, 0, kernel.narrow, narrow_.reserve(room));
  is_wide_ = stop < text.size();
  if (!is_wide_) return;
  std::copy_n(narrow_.data(), size_, wide_.reserve(room));
  read_from(text, stop, kernel.wide, wide_.data());
}

template <class T>
std::size_t Tokens::read_from(std::string_view text, std::size_t at, KernelFunction<T> kernel, T* values) {
  KernelCursor<T> cursor{at, values + size_};
  while (cursor.at < text.size()) {
    if (kernel != nullptr) cursor = kernel(text, cursor);

    // Whatever stopped the kernel lies within its next block.
    const std::size_t resume = cursor.at < kKernelLookBehind ? kKernelLookBehind : cursor.at + kKernelBlock;
    while (cursor.at < std::min(resume, text.size())) {
      const std::size_t begin = skip_separators(text, cursor.at);
      const std::size_t end = skip_token(text, begin);
      if (begin == end) {
        cursor.at = end;
        break;
      }
      Number number = parse_number(text.substr(begin, end - begin));
      if (number.kind != Number::Kind::kUnsigned) {
        irregular_.push_back(static_cast<std::uint32_t>(cursor.out - values));
        number.magnitude = 0;
      }
      if (number.magnitude > std::numeric_limits<T>::max()) {
        size_ = cursor.out - values;
        return cursor.at;
      }
      *cursor.out++ = static_cast<T>(number.magnitude);
      cursor.at = end;
    }
  }
  size_ = cursor.out - values;
  return text.size();
}

}  // namespace casemill::io
