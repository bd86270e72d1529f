#pragma once

// A faster integer parser for x86 processors with AVX-512 byte permutations.

#include "io/text/kernel.h"

namespace casemill::io {

// True on Intel processors since Ice Lake, and on AMD processors since Zen 4.
[[nodiscard]] bool has_avx512_permutations();

// A KernelFunction. It also stops at a block where a token and its preceding whitespace exceed 13 bytes.
[[nodiscard]] KernelCursor<std::uint32_t> convert_with_avx512(std::string_view text,
                                                              KernelCursor<std::uint32_t> cursor);

}  // namespace casemill::io
