#pragma once

#include <cstdint>
#include <utility>

#include "pipeline/result/integer.h"

namespace casemill {

// A SplitMix64 generator with its own distributions. The standard distributions differ between libraries, and
// a seed must give the same bytes on every machine.
class Random {
 public:
  // Different streams of the same seed are independent.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = next() ^ stream;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e37'79b9'7f4a'7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d0'49bb'1331'11eb;
    return bits ^ (bits >> 31);
  }

  // Returns a uniform value from 0 to `most`, inclusive.
  std::uint64_t up_to(std::uint64_t most) {
    const std::uint64_t bits = next();
    return static_cast<std::uint64_t>((static_cast<unsigned __int128>(bits) * most + bits) >> 64);
  }

  bool one_in(std::uint64_t chances) { return up_to(chances - 1) == 0; }

  template <class List>
  void shuffle(List& values) {
    for (std::size_t placed = 1; placed < values.size(); ++placed)
      std::swap(values[placed], values[up_to(placed)]);
  }

  // Requires: low <= high.
  Integer between(Integer low, Integer high) {
    const Integer span = high - low;
    if (span <= UINT64_MAX) return low + up_to(static_cast<std::uint64_t>(span));
    const Integer half = up_to(static_cast<std::uint64_t>(span / 2));
    return one_in(2) ? low + half : high - half;
  }

  // Returns a value whose distance from `low` has a uniformly random number of bits.
  Integer between_any_size(Integer low, Integer high) {
    int bits = 0;
    while (((high - low) >> bits) != 0) ++bits;
    const Integer reach = (Integer{1} << up_to(bits)) - 1;
    return between(low, reach < high - low ? low + reach : high);
  }

 private:
  std::uint64_t state_;
};

}  // namespace casemill
