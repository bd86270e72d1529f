#pragma once

// Compares outputs in bounded memory. Every function throws io::SystemError.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/output_reader.h"
#include "io/text/squeezed_text.h"
#include "pipeline/answers/tolerance.h"

namespace casemill {

// The options that decide whether two outputs match. By default, their tokens must be equal.
struct Comparison {
  bool ignores_case = false;
  bool is_exact = false;
  std::optional<Tolerance> tolerance;
  bool keeps_integers_exact = false;  // The tolerance applies only to expected tokens with a decimal point.

  [[nodiscard]] bool accepts(std::string_view expected, std::string_view found) const;
  bool operator==(const Comparison&) const = default;
};

// Advances two readers while they match. Reusable, but not thread-safe. Identical bytes are compared by
// memcmp, text that differs only in spacing or letter case by a SIMD kernel, and the rest token by token.
class Comparer {
 public:
  // `comparison` must outlive the comparer.
  explicit Comparer(const Comparison& comparison) : comparison_(comparison) {}

  // Returns whether all of `expected` matched. If not, the readers stop at the tokens or bytes that differ.
  // Requires: neither reader is inside a token.
  [[nodiscard]] bool skip_matching(io::OutputReader& expected, io::OutputReader& found);

 private:
  void skip_spacing_differences(io::OutputReader& expected, io::OutputReader& found);
  [[nodiscard]] bool skip_token(io::OutputReader& expected, io::OutputReader& found) const;

  const Comparison& comparison_;
  io::SqueezedText ours_;
  io::SqueezedText theirs_;
};

struct Mismatch {
  std::string description;  // "expected X, found Y".
  std::uint64_t expected_offset = 0;
  std::uint64_t found_offset = 0;
  bool found_ended = false;  // The output is a proper prefix of the expected output.
};

// Returns the first difference between two outputs, reading from their current positions.
[[nodiscard]] std::optional<Mismatch> compare_outputs(io::OutputReader& expected, io::OutputReader& found,
                                                      const Comparison& comparison);
[[nodiscard]] std::optional<Mismatch> compare_outputs(io::File expected, io::File found,
                                                      const Comparison& comparison);

}  // namespace casemill
