#pragma once

// The one way in which outputs are compared. All of it takes bounded memory, and throws io::SystemError.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/output_reader.h"
#include "io/text/squeezed_text.h"
#include "pipeline/answers/tolerance.h"

namespace casemill {

// When two outputs count as the same. By default, token for token.
struct Comparison {
  bool ignores_case = false;
  bool is_exact = false;
  std::optional<Tolerance> tolerance;

  [[nodiscard]] bool accepts(std::string_view expected, std::string_view found) const;
  bool operator==(const Comparison&) const = default;
};

// Moves two readers along for as long as they agree. Reusable. One thread at a time.
//
// Identical bytes go at the speed of memcmp, text that differs only in spacing or letter case through the
// vector kernel, and the rest token by token.
class Comparer {
 public:
  // `comparison` must outlive the comparer.
  explicit Comparer(const Comparison& comparison) : comparison_(comparison) {}

  // Returns whether all of `expected` agreed. If not, both stand at the tokens or bytes that differ.
  // Requires: neither stands inside a token.
  [[nodiscard]] bool skip_matching(io::OutputReader& expected, io::OutputReader& found);

 private:
  void skip_spacing_differences(io::OutputReader& expected, io::OutputReader& found);
  [[nodiscard]] bool skip_token(io::OutputReader& expected, io::OutputReader& found) const;

  const Comparison& comparison_;
  io::SqueezedText ours_;
  io::SqueezedText theirs_;
};

struct Mismatch {
  std::string description;  // Expected against found.
  std::uint64_t expected_offset = 0;
  std::uint64_t found_offset = 0;
  bool found_ended = false;  // What was found is only a start of what was expected.
};

// The first difference between two outputs, from where they stand.
[[nodiscard]] std::optional<Mismatch> compare_outputs(io::OutputReader& expected, io::OutputReader& found,
                                                      const Comparison& comparison);
[[nodiscard]] std::optional<Mismatch> compare_outputs(io::File expected, io::File found,
                                                      const Comparison& comparison);

}  // namespace casemill
