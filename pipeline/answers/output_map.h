#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/base/file.h"

namespace casemill {

// The number in a "Case #k:" or "Case k:" prefix.
struct CaseLabel {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint64_t number = 0;
};

[[nodiscard]] std::optional<CaseLabel> case_label_of(std::string_view line);

// Where each case's answer starts in an output, if the output shows it: every case has a label, or there
// are just enough lines with text for the cases. Takes eight bytes a case.
class OutputMap {
 public:
  // `cases` may be 0 for unknown, and then only labels tell. Throws io::SystemError.
  OutputMap(io::File output, std::uint64_t cases, std::uint64_t lines_a_case = 1);

  [[nodiscard]] bool is_known() const { return !starts_.empty(); }
  [[nodiscard]] bool has_labels() const { return has_labels_; }
  [[nodiscard]] std::uint64_t lines() const { return lines_; }

  // Both require is_known(). Cases count from 1, and the one past the last starts at the end.
  [[nodiscard]] std::uint64_t start_of(std::uint64_t case_number) const { return starts_[case_number - 1]; }
  [[nodiscard]] std::uint64_t case_at(std::uint64_t offset) const;

 private:
  std::vector<std::uint64_t> starts_;
  bool has_labels_ = false;
  std::uint64_t lines_ = 0;
};

}  // namespace casemill
