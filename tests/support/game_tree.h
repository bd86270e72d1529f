#pragma once

// Brute-force references for the solvers. They play games move by move, using only the rules.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace casemill::testing {

using Numbers = std::vector<std::uint64_t>;
// Every position one move away. For a heap rule: everything that one heap can be turned into.
using Successors = std::function<std::vector<Numbers>(const Numbers&)>;
using HeapMoves = std::function<std::vector<Numbers>(std::uint64_t)>;

struct RuleByDefinition {
  std::string toml;  // Its lines in [game].
  HeapMoves moves;   // Smallest amount first.
  std::uint64_t smallest_heap = 0;
  bool lists_moves = false;        // Its answers can count and print winning moves.
  bool has_fixed_amounts = false;  // It holds under the views "stairs" and "strip".
  std::string written;             // The same as a list of `moves`.
};

const std::vector<RuleByDefinition>& rules_by_definition();
HeapMoves octal_moves(const std::string& code);
std::vector<Numbers> unequal_splits(std::uint64_t heap);

Successors sum_of_heaps(const HeapMoves& moves);
Successors coins_on_squares(const HeapMoves& moves, std::uint64_t first_square);
Successors staircase(const HeapMoves& moves);
Successors coins_on_a_strip(const HeapMoves& moves);

// Searches whole positions. It knows nothing of XOR.
class GameTree {
 public:
  explicit GameTree(Successors successors, bool misere = false)
      : successors_(std::move(successors)), misere_(misere) {}

  bool wins(const Numbers& position) { return value(position) != 0; }
  // The Grundy value under normal play. Under misère play only its being 0 means anything.
  std::uint64_t value(const Numbers& position);
  [[nodiscard]] std::vector<Numbers> moves_from(const Numbers& position) const {
    return successors_(position);
  }

 private:
  Successors successors_;
  bool misere_;
  std::map<Numbers, std::uint64_t> known_;
};

// The values of single heaps from 0, by the mex rule over every move.
Numbers values_by_mex(const HeapMoves& moves, std::size_t count);

// Every list of up to `longest` numbers from `low` to `high`.
std::vector<Numbers> all_lists(std::size_t longest, std::uint64_t low, std::uint64_t high);

}  // namespace casemill::testing
