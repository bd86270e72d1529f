#include <algorithm>
#include <bit>

#include "pipeline/cases/conditions/faults.h"
#include "solvers/vectorised.h"

namespace casemill::conditions {
namespace {

std::uint64_t mixed(std::uint64_t bits) {
  const auto product = static_cast<unsigned __int128>(bits ^ 0x2545'f491'4f6c'dd1d) * 0x9e37'79b9'7f4a'7c15;
  return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
}

std::uint64_t hash_of(Integer number) {
  return mixed(static_cast<std::uint64_t>(number) ^ mixed(static_cast<std::uint64_t>(number >> 64)));
}

template <class T>
CASEMILL_VECTORISED std::pair<T, T> extremes_of(std::span<const T> values) {
  T lowest = values[0];
  T highest = values[0];
  for (const T value : values) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  return {lowest, highest};
}

template <class T>
CASEMILL_VECTORISED std::size_t ascents_in(std::span<const T> values) {
  std::size_t ascents = 0;
  for (std::size_t index = 1; index < values.size(); ++index)
    ascents += values[index] > values[index - 1] ? 1 : 0;
  return ascents;
}

}  // namespace

// Uses open addressing. Each slot holds an index and part of a hash, so values are rarely compared in vain.
std::optional<Duplicate> first_duplicate(std::span<const List> lists, bool ignores_order) {
  const std::size_t size = lists[0].size;
  PooledVector<std::uint64_t> hashes(size);
  for (const List& list : lists) {
    list.visit([&](auto values) {
      for (std::size_t row = 0; row < size; ++row)
        hashes[row] = (ignores_order ? hashes[row] : mixed(hashes[row])) + hash_of(values[row]);
    });
  }
  const auto are_equal = [&](std::size_t a, std::size_t b) {
    return std::ranges::all_of(lists, [&](const List& list) { return list[a] == list[b]; }) ||
           (ignores_order && lists[0][a] == lists[1][b] && lists[1][a] == lists[0][b]);
  };

  const std::uint64_t mask = std::bit_ceil(2 * size + 1) - 1;
  PooledVector<std::uint64_t> slots(mask + 1);  // 0 marks an empty slot.
  constexpr std::size_t kLookAhead = 16;
  for (std::size_t row = 0; row < size; ++row) {
    if (row + kLookAhead < size) __builtin_prefetch(&slots[hashes[row + kLookAhead] & mask]);
    const std::uint64_t tag = hashes[row] & ~mask;
    std::uint64_t slot = hashes[row] & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      const std::size_t earlier = (slots[slot] & mask) - 1;
      if ((slots[slot] & ~mask) == tag && are_equal(earlier, row)) return Duplicate{earlier, row};
    }
    slots[slot] = tag | (row + 1);
  }
  return {};
}

std::optional<std::size_t> first_outside(const List& list, Integer low, Integer high) {
  if (list.size == 0) return {};
  return list.visit([&](auto values) -> std::optional<std::size_t> {
    const auto is_outside = [&](Integer value) { return value < low || value > high; };
    const auto [lowest, highest] = extremes_of(values);
    if (!is_outside(lowest) && !is_outside(highest)) return {};
    return std::ranges::find_if(values, is_outside) - values.begin();
  });
}

// n values can mark all n slots only if they are distinct and in range.
bool is_permutation(const List& list, Integer first) {
  PooledVector<char> is_present(list.size + 1);  // The extra slot collects values that are out of range.
  const bool may_fit = list.visit([&]<class T>(std::span<const T> values) {
    using Unsigned = std::make_unsigned_t<T>;
    char* const present = is_present.data();
    const auto lowest = static_cast<Unsigned>(first);
    for (const T value : values)
      present[static_cast<std::size_t>(
          std::min<Unsigned>(static_cast<Unsigned>(value) - lowest, values.size()))] = 1;
    const Integer last = first + values.size() - 1;
    return values.empty() || (first == static_cast<T>(first) && last == static_cast<T>(last));
  });
  return may_fit && std::string_view(is_present.data(), list.size).find('\0') == std::string_view::npos;
}

std::optional<std::size_t> first_out_of_order(const List& list, bool descends, bool is_strict) {
  return list.visit([&](auto values) -> std::optional<std::size_t> {
    const auto before = std::ranges::adjacent_find(
        values, [&](auto a, auto b) { return a == b ? is_strict : (a < b) == descends; });
    if (before == values.end()) return {};
    return before + 1 - values.begin();
  });
}

std::size_t count_ascents(const List& list) {
  return list.visit([](auto values) { return ascents_in(values); });
}

}  // namespace casemill::conditions
