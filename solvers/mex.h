#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace casemill::solvers {

// Computes the minimum excludant of one set after another. Timestamps avoid clearing between the sets.
class Mex {
 public:
  // Under misère play a piece with no move has the value 1, so that 0 still means a loss.
  explicit Mex(bool misere = false) : value_without_moves_(misere ? 1 : 0) {}

  void begin() { ++stamp_; }

  // Marks a value as present. A loop can keep this struct in registers. It is valid until `finish`.
  struct Marker {
    std::uint64_t* stamps;
    std::uint64_t stamp;
    // Requires: `value` is an XOR of values that `finish` has returned.
    void operator()(std::uint32_t value) const { stamps[value] = stamp; }
  };
  [[nodiscard]] Marker marker() { return {stamps_.data(), stamp_}; }

  [[nodiscard]] std::uint32_t finish(bool has_moves) {
    std::uint32_t value = has_moves ? 0 : value_without_moves_;
    while (stamps_[value] == stamp_) ++value;
    // Make room for any XOR of results, plus one entry that is never marked.
    if (value + 1 >= stamps_.size()) stamps_.resize(std::bit_ceil(value + 1) + 1);
    return value;
  }

 private:
  std::uint32_t value_without_moves_;
  std::vector<std::uint64_t> stamps_ = std::vector<std::uint64_t>(3);
  std::uint64_t stamp_ = 0;
};

}  // namespace casemill::solvers
