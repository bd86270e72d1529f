#include "solvers/short_lists.h"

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

Outcome solve_short_coins(const std::array<Lanes, 4>& counts, std::int32_t first_square) {
  Lanes total{};
  for (std::size_t part = 0; part < counts.size(); ++part) {
    total ^= (kPlaces + (first_square + static_cast<std::int32_t>(part * kLanes))) & -(counts[part] & 1);
  }
  const Grundy sum = reduce(total, std::bit_xor{});
  return {sum != 0, sum, 0};
}

Outcome solve_short_nim(const std::array<Lanes, 4>& heaps, bool counts_moves) {
  const std::uint32_t sum = reduce(heaps[0] ^ heaps[1] ^ heaps[2] ^ heaps[3], std::bit_xor{});
  if (!counts_moves) return {sum != 0, sum, 0};
  const auto top = static_cast<std::int32_t>(std::bit_floor(sum));
  Lanes moves{};
  for (const Lanes part : heaps) moves -= (part & top) != 0;
  return {sum != 0, sum, reduce(moves, std::plus{})};
}

bool has_short_form(const Game& game) {
  return game.kind->is_nim && !game.misere &&
         (game.view == View::kPlain || (game.view == View::kCoins && game.first_square < INT32_MAX - kShort));
}

// Solves lists from `next` on while they are short, and returns the index of the first unsolved list.
CASEMILL_VECTORISED std::size_t solve_while_short(Game game, std::span<const std::uint32_t> numbers,
                                                  std::span<const Slice> lists, std::size_t next,
                                                  Outcome* outcomes) {
  for (; next < lists.size(); ++next) {
    const Slice list = lists[next];
    if (list.size > kShort || list.first + kShort > numbers.size()) break;
    const auto lanes = load_short(numbers.data() + list.first, list.size);
    outcomes[next] = game.view == View::kCoins
                         ? solve_short_coins(lanes, static_cast<std::int32_t>(game.first_square))
                         : solve_short_nim(lanes, game.counts_moves);
  }
  return next;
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
        if (lists[next].size <= kShort && has_short_form(game)) {
          next = solve_while_short(game, numbers, lists, next, outcomes.data());
          if (next == lists.size()) break;
        }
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
