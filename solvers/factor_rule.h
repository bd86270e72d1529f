#pragma once

#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "solvers/folds.h"
#include "solvers/prime_factors.h"
#include "solvers/rule.h"

namespace casemill::solvers {

// A rule in which a heap's value is its number of prime factors, counting 2 at most `kMaxTwos` times.
template <int kMaxTwos>
class FactorRule : public Rule {
 public:
  [[nodiscard]] Grundy value(Heap heap) const final { return any_value(heap); }

  [[nodiscard]] Grundy sum(std::span<const std::uint32_t> heaps) const final { return sum_of(heaps); }
  [[nodiscard]] Grundy sum(std::span<const std::uint64_t> heaps) const final { return sum_of(heaps); }
  [[nodiscard]] std::vector<Heap> traps(Heap largest) const final { return factoring_traps(largest); }

 protected:
  [[nodiscard]] static int value_of(const Divisor& n) {
    return n.prime_factors - std::max(std::countr_zero(n.value) - kMaxTwos, 0);
  }

 private:
  // The small table fits in the L2 cache and is quick to build. The medium table is built on first use.
  static constexpr Heap kSmall = 1 << 17;
  static constexpr Heap kMedium = 1 << 20;

  template <Heap kSize>
  static const std::uint8_t* table() {
    static const std::vector<std::uint8_t> values = [] {
      std::vector<std::uint8_t> counts = tabulate_prime_factor_counts(kSize);
      for (Heap n = 2; n < kSize; n += 2) counts[n] = static_cast<std::uint8_t>(value_of({n, counts[n]}));
      return counts;
    }();
    return values.data();
  }
  static const std::uint8_t* small_values() { return table<kSmall>(); }

  // `heap - 1` wraps around for 0, so the same comparison sends 0 to large_value.
  static Grundy any_value(Heap heap) {
    return heap - 1 < kSmall - 1 ? small_values()[heap] : large_value(heap);
  }

  [[gnu::noinline]] static Grundy large_value(Heap heap) {
    if (heap == 0) throw HeapError(HeapError::Cause::kEmpty, heap);
    return heap < kMedium ? table<kMedium>()[heap] : value_of({heap, count_prime_factors(heap)});
  }

  template <class T>
  static Grundy sum_of(std::span<const T> heaps) {
    if (!are_all_within(heaps, kSmall)) return sum_of_any_size(heaps);
    const std::uint8_t* const values = small_values();
    std::uint8_t total = 0;
#pragma GCC unroll 8
    for (const T heap : heaps) total ^= values[heap];
    return total;
  }

  // Collects the 32-bit heaps that are too large for the tables, and factors them in batches.
  template <class T>
  [[gnu::noinline]] static Grundy sum_of_any_size(std::span<const T> heaps) {
    Grundy total = 0;
    std::array<std::uint32_t, kFactoringBatch> batch;
    std::size_t size = 0;
    for (const Heap heap : heaps) {
      if (heap < kMedium || heap > UINT32_MAX) {
        total ^= any_value(heap);
      } else {
        batch[size++] = static_cast<std::uint32_t>(heap);
        if (size == batch.size()) total ^= sum_of_batch({batch.data(), std::exchange(size, 0)});
      }
    }
    return total ^ sum_of_batch({batch.data(), size});
  }

  static Grundy sum_of_batch(std::span<const std::uint32_t> heaps) {
    constexpr std::size_t kSmallestBatch = 4;
    Grundy total = 0;
    if (heaps.size() < kSmallestBatch) {
      for (const Heap heap : heaps) total ^= large_value(heap);
      return total;
    }
    std::array<std::uint8_t, kFactoringBatch> counts;
    // The medium table would save a few primality tests, but building it doubles the time of a tiny run.
    count_prime_factors(heaps, {small_values(), kSmall}, counts);
    for (std::size_t place = 0; place < heaps.size(); ++place)
      total ^= value_of({heaps[place], counts[place]});
    return total;
  }
};

}  // namespace casemill::solvers
