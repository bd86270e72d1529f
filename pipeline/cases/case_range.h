#pragma once

#include <compare>
#include <cstdint>

namespace casemill {

// Cases `first` to `last`, counting from 1.
struct CaseRange {
  std::uint64_t first = 1;
  std::uint64_t last = 1;

  [[nodiscard]] std::uint64_t size() const { return last - first + 1; }
  auto operator<=>(const CaseRange&) const = default;
};

}  // namespace casemill
