#pragma once

#include <cstdint>
#include <span>

namespace casemill {

// The buffer space that put_decimals needs for each number. It writes past the end of the digits.
inline constexpr std::size_t kDecimalRoom = 32;

// Prints the numbers with `separator` between them, and returns the end. Requires: `numbers` is not empty.
char* put_decimals(char* out, std::span<const std::uint64_t> numbers, char separator);

}  // namespace casemill
