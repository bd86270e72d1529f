#include "io/text/gaps.h"

#include <bit>

namespace casemill::io {

void Gaps::read(std::string_view text, const Tokens& tokens, const Kernel& kernel) {
  starts_.assign(text.size() / 64 + 1, 0);
  breaks_.assign(tokens.size() / 64 + 2, 0);
  suspects_.assign(tokens.size() / 64 + 2, 0);
  word_ = tokens_before_ = 0;
  (tokens.has_ascii_gaps() ? kernel.scan_gaps : scan_gaps_bytewise)(
      text, {starts_.data(), breaks_.data(), suspects_.data()});
}

std::size_t Gaps::count_strict(std::size_t first, std::size_t count, std::uint64_t pattern,
                               std::size_t period) const {
  for (; period <= 32 && period < count; period *= 2) pattern |= pattern << period;
  const std::uint64_t compared = ~std::uint64_t{0} >> (64 - period);
  for (std::size_t passed = 0; passed < count; passed += period) {
    const std::uint64_t unusual = unusual_from(first + passed, pattern) & compared;
    if (unusual != 0) return std::min(passed + std::countr_zero(unusual), count);
  }
  return count;
}

std::size_t Gaps::offset_of(std::size_t token) {
  while (token < tokens_before_) tokens_before_ -= std::popcount(starts_[--word_]);
  while (token >= tokens_before_ + std::popcount(starts_[word_]))
    tokens_before_ += std::popcount(starts_[word_++]);
  std::uint64_t starts = starts_[word_];
  for (std::size_t skipped = tokens_before_; skipped < token; ++skipped) starts &= starts - 1;
  return 64 * word_ + std::countr_zero(starts);
}

}  // namespace casemill::io
