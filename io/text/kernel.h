#pragma once

// The text-processing functions that have a version for each instruction set. One such set is a *kernel*.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace casemill::io {

// The next byte for a kernel to read, and the next value for it to write.
template <class T>
struct KernelCursor {
  std::size_t at = 0;
  T* out = nullptr;
};

// Converts tokens from `cursor.at` while they are unsigned integers that fit in T, and leaves the rest to
// scalar code. It starts and stops at a separator, and reads nothing outside `text`.
//
// Requires: room for text.size() / 2 + kKernelSlack values.
template <class T>
using KernelFunction = KernelCursor<T> (*)(std::string_view text, KernelCursor<T> cursor);

inline constexpr std::size_t kKernelSlack = 64;
// A kernel converts nothing before this offset, since it loads the bytes that precede a token's end.
inline constexpr std::size_t kKernelLookBehind = 32;
// A kernel converts or rejects a block of this many bytes as a whole.
inline constexpr std::size_t kKernelBlock = 4096;

// Copies a text of integers, replacing each minus sign with a space, and writes each token's Form. Returns
// false unless every minus starts a token and precedes a byte above '0'. It does not check the other bytes.
//
// Requires: room for text.size() + kKernelSlack bytes, and for text.size() / 2 + kKernelSlack forms.
using StripSignsFunction = bool (*)(std::string_view text, char* copy, std::uint8_t* forms);

// The output of a ClassifyFunction. Each array has room for text.size() / 2 + kKernelSlack tokens.
struct ClassifiedTokens {
  std::uint32_t* edges;  // Two per token: its begin and end offsets.
  std::uint64_t* magnitudes;
  std::uint8_t* forms;  // See classify_token.
  std::size_t count = 0;
};

// Returns false if the text contains a NUL or the byte A0 of a no-break space, which need scalar code.
using ClassifyFunction = bool (*)(std::string_view text, ClassifiedTokens& tokens);

// Bit sets that must start as zeros. See Gaps for their meaning.
struct GapBits {
  std::uint64_t* starts;    // One bit per byte.
  std::uint64_t* breaks;    // One bit per token.
  std::uint64_t* suspects;  // One bit per token.
};

// Requires: the text has no no-break space.
using ScanGapsFunction = void (*)(std::string_view text, const GapBits& bits);

// A set of ASCII characters. Bit j of element i is set if the character 16 * j + i is a member.
using AsciiSet = std::array<std::uint8_t, 16>;

void add_members(std::string_view members, AsciiSet& set);

// The offset of the first byte that is not in the set, or text.size().
using FindNonmemberFunction = std::size_t (*)(std::string_view text, const AsciiSet& set);

// A SqueezeFunction processes this many bytes per step.
inline constexpr std::size_t kSqueezeStep = 64;

// Copies `text`, replacing each run of ASCII whitespace with one space and dropping leading whitespace.
// sizes[i] is set to the size of the copy after i + 1 steps.
//
// Requires: text.size() is a multiple of kSqueezeStep, and `copy` has that much room.
using SqueezeFunction = void (*)(std::string_view text, char* copy, std::uint32_t* sizes);

// Counts every CR, and every LF that does not follow a CR.
using CountLineEndsFunction = std::uint64_t (*)(std::string_view text, bool after_cr);

// The scalar versions, which accept any text.
void classify_bytewise(std::string_view text, ClassifiedTokens& tokens);
void scan_gaps_bytewise(std::string_view text, const GapBits& bits);
std::size_t find_nonmember_bytewise(std::string_view text, const AsciiSet& set);
void squeeze_bytewise(std::string_view text, char* copy, std::uint32_t* sizes);
std::uint64_t count_line_ends_bytewise(std::string_view text, bool after_cr);

struct Kernel {
  std::string_view name;
  KernelFunction<std::uint32_t> narrow = nullptr;  // These four are null for the scalar kernel.
  KernelFunction<std::uint64_t> wide = nullptr;
  StripSignsFunction strip_signs = nullptr;
  ClassifyFunction classify = nullptr;
  ScanGapsFunction scan_gaps = scan_gaps_bytewise;
  FindNonmemberFunction find_nonmember = find_nonmember_bytewise;
  SqueezeFunction squeeze = squeeze_bytewise;
  CountLineEndsFunction count_line_ends = count_line_ends_bytewise;
};

// The kernels that this processor can run, fastest first and "scalar" last.
[[nodiscard]] std::span<const Kernel> available_kernels();

}  // namespace casemill::io
