#pragma once

// Handles the "Case #k:" or "Case k:" label with which many problems start each answer.

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/text/output_reader.h"

namespace casemill {

struct CaseLabel {
  std::size_t begin = 0;  // The offsets of the case number in the line.
  std::size_t end = 0;
  std::uint64_t number = 0;
};

[[nodiscard]] std::optional<CaseLabel> case_label_of(std::string_view line);

// Returns whether the next line starts with the label of `case_number`. Consumes nothing.
[[nodiscard]] bool is_at_label(io::OutputReader& output, std::uint64_t case_number);

struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
};

// Appends part of an output to `destination`, adding `shift` to the number of each label.
// Throws io::SystemError.
void copy_renumbered(const io::File& output, ByteRange part, std::int64_t shift, const io::File& destination);

}  // namespace casemill
