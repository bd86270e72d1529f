#include "solvers/short_lists.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "solvers/vectorised.h"

namespace casemill::solvers {
namespace {

using Lanes = std::int32_t __attribute__((vector_size(32)));
using HalfLanes = std::int32_t __attribute__((vector_size(16)));

constexpr std::uint32_t kLanes = 8;
constexpr std::uint32_t kShort = 4 * kLanes;
constexpr Lanes kPlaces{0, 1, 2, 3, 4, 5, 6, 7};

// Loads a list of at most kShort numbers, padded with zeros. Requires: kShort numbers are readable.
std::array<Lanes, 4> load_short(const std::uint32_t* numbers, std::uint32_t size) {
  std::array<Lanes, 4> list;
  for (std::size_t part = 0; part < list.size(); ++part) {
    Lanes lanes;
    std::memcpy(&lanes, numbers + part * kLanes, sizeof lanes);
    list[part] =
        lanes & (kPlaces + static_cast<std::int32_t>(part * kLanes) < static_cast<std::int32_t>(size));
  }
  return list;
}

template <class Combine>
std::uint32_t reduce(Lanes lanes, Combine combine) {
  HalfLanes half = combine(HalfLanes{lanes[0], lanes[1], lanes[2], lanes[3]},
                           HalfLanes{lanes[4], lanes[5], lanes[6], lanes[7]});
  half = combine(half, HalfLanes{half[2], half[3], half[2], half[3]});
  return combine(half, HalfLanes{half[1], half[1], half[1], half[1]})[0];
}

Outcome solve_short_nim(const std::array<Lanes, 4>& heaps, bool counts_moves) {
  const std::uint32_t sum = reduce(heaps[0] ^ heaps[1] ^ heaps[2] ^ heaps[3], std::bit_xor{});
  if (!counts_moves) return {sum != 0, sum, 0};
  const auto top = static_cast<std::int32_t>(std::bit_floor(sum));
  Lanes moves{};
  for (const Lanes part : heaps) moves -= (part & top) != 0;
  return {sum != 0, sum, reduce(moves, std::plus{})};
}

// This and the next solve lists while they are short, and return how many.
CASEMILL_VECTORISED std::size_t solve_short_nims(std::span<const std::uint32_t> numbers,
                                                 std::span<const Slice> lists, bool counts_moves,
                                                 Outcome* outcomes) {
  std::size_t done = 0;
  for (; done < lists.size(); ++done) {
    const Slice list = lists[done];
    if (list.size > kShort || list.first + kShort > numbers.size()) break;
    outcomes[done] = solve_short_nim(load_short(numbers.data() + list.first, list.size), counts_moves);
  }
  return done;
}

std::uint32_t parity_of(std::uint32_t bits) {
  constexpr std::uint32_t kNibbles = 0x1111'1111;
  bits ^= bits >> 1;
  bits ^= bits >> 2;
  return (bits & kNibbles) * kNibbles >> 28 & 1;
}

// Bit k of the result is the parity of those places whose number has bit k.
std::uint32_t xor_of_places(std::uint32_t places) {
  return parity_of(places & 0xaaaa'aaaa) | parity_of(places & 0xcccc'cccc) << 1 |
         parity_of(places & 0xf0f0'f0f0) << 2 | parity_of(places & 0xff00'ff00) << 3 |
         parity_of(places & 0xffff'0000) << 4;
}

// Only the parity of each count matters. So the numbers are first packed to a bit each, which makes each list
// one word, and then the words are solved side by side.
CASEMILL_WIDELY_VECTORISED std::size_t solve_short_strips(std::span<const std::uint32_t> numbers,
                                                          std::span<const Slice> lists,
                                                          std::uint32_t first_square, Outcome* outcomes) {
  constexpr std::size_t kMaxLists = 256;
  constexpr std::uint32_t kWordBits = 32;
  std::array<std::uint32_t, kMaxLists + 1> odd;
  const std::uint32_t start = lists[0].first;
  const Slice last = lists[std::min(lists.size(), kMaxLists) - 1];
  const std::size_t words = std::min({std::size_t{last.first + last.size - start} / kWordBits + 1,
                                      (numbers.size() - start) / kWordBits, kMaxLists});
  for (std::size_t word = 0; word < words; ++word) {
    const std::uint32_t* const counts = numbers.data() + start + word * kWordBits;
    std::uint32_t bits = 0;
#pragma GCC unroll 1
    for (std::uint32_t bit = 0; bit < kWordBits; ++bit) bits |= (counts[bit] & 1) << bit;
    odd[word] = bits;
  }
  odd[words] = 0;

  std::array<std::uint32_t, kMaxLists> sums;
  std::size_t done = 0;
  for (; done < std::min(lists.size(), kMaxLists); ++done) {
    const std::uint32_t at = lists[done].first - start;
    const std::uint32_t size = lists[done].size;
    if (size > kWordBits - first_square || std::size_t{at} + size >= words * kWordBits) break;
    std::uint64_t pair = 0;
    std::memcpy(&pair, &odd[at / kWordBits], sizeof pair);
    sums[done] = static_cast<std::uint32_t>((pair >> at % kWordBits & ((std::uint64_t{1} << size) - 1))
                                            << first_square);
  }
  for (std::size_t list = 0; list < done; ++list) sums[list] = xor_of_places(sums[list]);
  for (std::size_t list = 0; list < done; ++list) outcomes[list] = {sums[list] != 0, sums[list], 0};
  return done;
}

// Packing the numbers pays only if many lists in a row are short, so a few are looked at first.
std::size_t solve_while_short(const Game& game, std::span<const std::uint32_t> numbers,
                              std::span<const Slice> lists, Outcome* outcomes) {
  constexpr std::size_t kLookAhead = 8;
  if (lists[0].size > kShort || !game.kind->is_nim || game.misere) return 0;
  if (game.view == View::kPlain) return solve_short_nims(numbers, lists, game.counts_moves, outcomes);
  const auto fits_a_word = [&](Slice list) {
    return game.first_square < kShort && list.size <= kShort - game.first_square;
  };
  return game.view == View::kCoins &&
                 std::ranges::all_of(lists.first(std::min(lists.size(), kLookAhead)), fits_a_word)
             ? solve_short_strips(numbers, lists, static_cast<std::uint32_t>(game.first_square), outcomes)
             : 0;
}

}  // namespace

template <class T>
std::size_t solve_lists(const Game& game, std::span<const T> numbers, std::span<const Slice> lists,
                        std::span<Outcome> outcomes) {
  const bool sum_decides = game.view == View::kPlain && !game.misere && !game.counts_moves;
  std::size_t next = 0;
  try {
    for (; next < lists.size(); ++next) {
      if constexpr (std::is_same_v<T, std::uint32_t>) {
        next += solve_while_short(game, numbers, lists.subspan(next), &outcomes[next]);
        if (next == lists.size()) break;
      }
      const auto list = numbers.subspan(lists[next].first, lists[next].size);
      if (sum_decides) {
        const Grundy sum = game.rule->sum(list);
        outcomes[next] = {sum != 0, sum, 0};
      } else {
        outcomes[next] = solve_list(game, list);
      }
    }
  } catch (const HeapError&) {
    return next;
  }
  return next;
}

template std::size_t solve_lists(const Game&, std::span<const std::uint32_t>, std::span<const Slice>,
                                 std::span<Outcome>);
template std::size_t solve_lists(const Game&, std::span<const std::uint64_t>, std::span<const Slice>,
                                 std::span<Outcome>);

}  // namespace casemill::solvers
