#include "io/text/squeezed_text.h"

#include "io/base/ascii.h"

namespace casemill::io {

std::span<char> SqueezedText::squeeze(std::string_view source, const Kernel& kernel) {
  const std::size_t steps = source.size() / kSqueezeStep;
  source_ = source.substr(0, steps * kSqueezeStep);
  if (steps == 0) return {};
  kernel.squeeze(source_, copy_.reserve(source_.size()), sizes_.reserve(steps));
  return {copy_.data(), sizes_.data()[steps - 1]};
}

std::size_t SqueezedText::source_of(std::size_t index) const {
  const std::span sizes(sizes_.data(), source_.size() / kSqueezeStep);
  const std::size_t step = std::ranges::upper_bound(sizes, index) - sizes.begin();
  std::size_t copied = step == 0 ? 0 : sizes[step - 1];
  for (std::size_t at = step * kSqueezeStep;; ++at) {
    const bool is_kept = !is_space(source_[at]) || (at > 0 && !is_space(source_[at - 1]));
    if (is_kept && copied++ == index) return at;
  }
}

}  // namespace casemill::io
