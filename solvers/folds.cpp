#include "solvers/folds.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "solvers/vectorised.h"

namespace casemill::solvers {
namespace {

using Bits = std::uint64_t __attribute__((vector_size(32)));

// For each of the 256 bit positions, counts the vectors that have that bit set. Carry-save adders keep the
// low four bits of each count as bit planes, so the byte counters are updated only once per 16 vectors.
class ColumnCounter {
 public:
  static constexpr std::size_t kRoundBytes = 16 * sizeof(Bits);
  static constexpr std::size_t kMaxRounds = 255;  // More rounds would overflow a byte counter.

  void add_round(const char* bytes) {
    const Bits sixteens = carry_out<3>(bytes);
    for (int bit = 0; bit < 8; ++bit) sixteens_[bit] += (sixteens >> bit) & kLowBits;
  }

  void add_to(BitCounts& counts, std::size_t value_bytes) const {
    for (int bit = 0; bit < 8; ++bit) {
      Bits units{};
      for (int level = 0; level < 4; ++level) units |= ((planes_[level] >> bit) & kLowBits) << level;
      const auto low = std::bit_cast<std::array<std::uint8_t, sizeof(Bits)>>(units);
      const auto high = std::bit_cast<std::array<std::uint8_t, sizeof(Bits)>>(sixteens_[bit]);
      for (std::size_t byte = 0; byte < sizeof(Bits); ++byte) {
        counts[byte % value_bytes * 8 + bit] += 16U * high[byte] + low[byte];
      }
    }
  }

 private:
  static constexpr std::uint64_t kLowBits = 0x0101'0101'0101'0101;

  // Adds 2^(level + 1) vectors into the planes up to `level`, and returns the carry.
  template <int level>
  Bits carry_out(const char* bytes) {
    Bits first;
    Bits second;
    if constexpr (level == 0) {
      std::memcpy(&first, bytes, sizeof(Bits));
      std::memcpy(&second, bytes + sizeof(Bits), sizeof(Bits));
    } else {
      first = carry_out<level - 1>(bytes);
      second = carry_out<level - 1>(bytes + (sizeof(Bits) << level));
    }
    const Bits either = first ^ second;
    const Bits carry = (first & second) | (either & planes_[level]);
    planes_[level] ^= either;
    return carry;
  }

  std::array<Bits, 4> planes_{};
  std::array<Bits, 8> sixteens_{};
};

template <class Place, class T>
Place xor_places(std::span<const T> values, Place place) {
  Place total = 0;
  for (const T value : values) total ^= place++ & -static_cast<Place>(value & 1);
  return total;
}

}  // namespace

template <class T>
CASEMILL_VECTORISED std::uint64_t xor_of(std::span<const T> values) {
  T total = 0;
  for (const T value : values) total ^= value;
  return total;
}

template <class T>
CASEMILL_VECTORISED std::uint64_t xor_of_alternate(std::span<const T> values) {
  T total = 0;
  T keep = ~T{0};
  for (const T value : values) {
    total ^= value & keep;
    keep = ~keep;
  }
  return total;
}

template <class T>
CASEMILL_VECTORISED std::uint64_t xor_of_odd_places(std::span<const T> values, std::uint64_t first) {
  const bool narrow = first < UINT32_MAX && values.size() < UINT32_MAX - first;
  return narrow ? xor_places(values, static_cast<std::uint32_t>(first)) : xor_places(values, first);
}

template <class T>
CASEMILL_VECTORISED std::uint64_t count_with_bit(std::span<const T> values, int bit) {
  if (bit >= std::numeric_limits<T>::digits) return 0;
  std::uint64_t count = 0;
  for (const T value : values) count += (value >> bit) & 1;
  return count;
}

template <class T>
CASEMILL_WIDELY_VECTORISED void add_bit_counts(std::span<const T> values, BitCounts& counts) {
  constexpr std::size_t kRound = ColumnCounter::kRoundBytes / sizeof(T);
  while (!values.empty()) {
    ColumnCounter counter;
    for (std::size_t round = 0; round < ColumnCounter::kMaxRounds && !values.empty(); ++round) {
      if (values.size() >= kRound) {
        counter.add_round(reinterpret_cast<const char*>(values.data()));
        values = values.subspan(kRound);
      } else {
        std::array<T, kRound> padded{};
        std::ranges::copy(values, padded.begin());
        counter.add_round(reinterpret_cast<const char*>(padded.data()));
        values = {};
      }
    }
    counter.add_to(counts, sizeof(T));
  }
}

// 0 wraps around to all ones.
template <class T>
CASEMILL_WIDELY_VECTORISED bool are_all_within(std::span<const T> values, std::uint64_t end) {
  T bits = 0;
  for (const T value : values) bits |= value | (value - 1);
  return bits < end;
}

template <class T>
CASEMILL_VECTORISED Extent extent_of(std::span<const T> values) {
  if (values.empty()) return {};
  T lowest = ~T{0};
  T highest = 0;
  std::uint64_t low_halves = 0;
  std::uint64_t high_halves = 0;
  for (const T value : values) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    low_halves += static_cast<std::uint32_t>(value);
    high_halves += std::uint64_t{value} >> 32;
  }
  return {lowest, highest, (static_cast<unsigned __int128>(high_halves) << 32) + low_halves};
}

template std::uint64_t xor_of(std::span<const std::uint32_t>);
template std::uint64_t xor_of(std::span<const std::uint64_t>);
template std::uint64_t xor_of_alternate(std::span<const std::uint32_t>);
template std::uint64_t xor_of_alternate(std::span<const std::uint64_t>);
template std::uint64_t xor_of_odd_places(std::span<const std::uint32_t>, std::uint64_t);
template std::uint64_t xor_of_odd_places(std::span<const std::uint64_t>, std::uint64_t);
template std::uint64_t count_with_bit(std::span<const std::uint32_t>, int);
template std::uint64_t count_with_bit(std::span<const std::uint64_t>, int);
template void add_bit_counts(std::span<const std::uint32_t>, BitCounts&);
template void add_bit_counts(std::span<const std::uint64_t>, BitCounts&);
template bool are_all_within(std::span<const std::uint32_t>, std::uint64_t);
template bool are_all_within(std::span<const std::uint64_t>, std::uint64_t);
template Extent extent_of(std::span<const std::uint32_t>);
template Extent extent_of(std::span<const std::uint64_t>);

}  // namespace casemill::solvers
