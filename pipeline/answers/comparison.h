#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/output_reader.h"

namespace casemill {

// When two outputs count as the same. By default, token for token.
struct Comparison {
  bool ignores_case = false;
  bool is_exact = false;
  std::optional<double> tolerance;  // Absolute, or relative to the expected value.

  [[nodiscard]] bool accepts(std::string_view expected, std::string_view found) const {
    return expected == found || ((ignores_case || tolerance) && accepts_loosely(expected, found));
  }

 private:
  [[nodiscard]] bool accepts_loosely(std::string_view expected, std::string_view found) const;
};

struct Mismatch {
  std::string description;  // Expected against found.
  std::uint64_t expected_offset = 0;
  bool found_ended = false;  // What was found is only a start of what was expected.
};

// The first difference between two outputs, from where their readers stand. Takes bounded memory.
[[nodiscard]] std::optional<Mismatch> compare_outputs(io::OutputReader& expected, io::OutputReader& found,
                                                      const Comparison& comparison);
[[nodiscard]] std::optional<Mismatch> compare_outputs(io::File expected, io::File found,
                                                      const Comparison& comparison);

// The rest of the reader's line, as far as a message would quote it. With `keeps_end`, its line end too.
[[nodiscard]] std::string_view rest_of_line(io::OutputReader& reader, bool keeps_end);

}  // namespace casemill
