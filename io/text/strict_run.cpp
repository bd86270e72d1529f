#include "io/text/strict_run.h"

#include <cstdint>

namespace casemill::io {

#if defined(__x86_64__) && !defined(__clang__)
[[gnu::target_clones("arch=x86-64-v3", "default")]]
#endif
StrictRun
skip_strict_run(std::string_view text, std::size_t at, std::size_t most, char separator) {
  constexpr std::size_t kBlock = 384;  // Holds fewer than 256 tokens, so a byte can count them.
  const auto flag = [](bool condition) { return static_cast<std::uint8_t>(condition); };
  const auto digit = [&](char byte) { return flag(static_cast<std::uint8_t>(byte - '0') < 10); };

  std::size_t separators = 0;
  std::size_t end = at;
  for (; end + kBlock + 2 <= text.size() && separators + kBlock / 16 < most; end += kBlock) {
    const char* const block = text.data() + end;
    std::uint8_t faults = 0;
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < kBlock; ++i) {
      const std::uint8_t gap = flag(block[i] == separator);
      const std::uint8_t bad_start =
          (digit(block[i + 1]) ^ 1) | (flag(block[i + 1] == '0') & digit(block[i + 2]));
      faults |= static_cast<std::uint8_t>(((gap | digit(block[i])) ^ 1) | (gap & bad_start));
      count += gap;
    }
    if (faults != 0 || separators + count > most) break;
    separators += count;
  }
  // The token after the last separator may run on past the blocks, so it is not vouched for.
  if (separators == 0) return {0, at};
  return {separators - 1, text.rfind(separator, end - 1)};
}

}  // namespace casemill::io
