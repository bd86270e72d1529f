#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace casemill::solvers {

using Heap = std::uint64_t;
using Grundy = std::uint64_t;
// A position can have more than 2^64 winning moves.
using Count = unsigned __int128;

// Tables are indexed in this order. kNeither is a draw.
enum class Winner : std::uint8_t { kSecond, kFirst, kNeither };

// What a move leaves of a heap: `copies` heaps of `size`, and one of `other` unless that is 0.
struct MoveResult {
  Heap size = 0;
  std::uint64_t copies = 1;
  Heap other = 0;
  bool operator==(const MoveResult&) const = default;
};

// Returns false to stop the enumeration.
using MoveResultVisitor = std::function<bool(const MoveResult&)>;

// Thrown for a number that has no value in the game at hand.
struct HeapError : std::exception {
  enum class Cause { kEmpty, kTooLarge, kSharedSquare, kSquareTooLow, kSquareOverflow };

  HeapError(Cause why, Heap which, Heap reach = 0) : cause(why), heap(which), largest(reach) {}

  Cause cause;
  Heap heap;
  Heap largest;  // With kTooLarge: the largest heap that can be answered.
};

// From heap `start` on, the values repeat every `length` heaps.
struct Period {
  Heap start = 0;
  Heap length = 0;
  bool operator==(const Period&) const = default;
};

// How one heap may be played, under normal play.
//
// Threads: every member may be called concurrently.
// Errors:  members that take a heap throw HeapError if it has no value.
class Rule {
 public:
  virtual ~Rule() = default;

  [[nodiscard]] virtual Grundy value(Heap heap) const = 0;

  // The XOR of the heaps' values. Throws for the first heap that has none.
  [[nodiscard]] virtual Grundy sum(std::span<const std::uint32_t> heaps) const = 0;
  [[nodiscard]] virtual Grundy sum(std::span<const std::uint64_t> heaps) const = 0;

  // Visits moves from `heap` to a position of value `target`. A rule whose kind `lists_moves` visits all
  // of them, smallest amount taken first; any other visits at least one if there is one.
  virtual void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const = 0;

  // Requires: the kind `lists_moves`.
  [[nodiscard]] virtual Count count_moves(Heap heap, Grundy target) const {
    Count moves = 0;
    for_each_move(heap, target, [&](const MoveResult&) {
      ++moves;
      return true;
    });
    return moves;
  }

  // Some heap of that value, where a formula gives one.
  [[nodiscard]] virtual std::optional<Heap> heap_with_value(Grundy /*value*/) const { return {}; }

  // Heaps up to `largest` on which careless solutions of this rule go wrong.
  [[nodiscard]] virtual std::vector<Heap> traps(Heap /*largest*/) const { return {}; }

  // The period proved by the work done so far.
  [[nodiscard]] virtual std::optional<Period> period() const { return {}; }

  // Bytes held in tables.
  [[nodiscard]] virtual std::size_t memory() const { return 0; }
};

// Implements Rule::sum by calling Concrete::value. That must be final, so that the loop inlines it.
template <class Concrete>
class RuleWithInlineSum : public Rule {
 public:
  [[nodiscard]] Grundy sum(std::span<const std::uint32_t> heaps) const final { return sum_of(heaps); }
  [[nodiscard]] Grundy sum(std::span<const std::uint64_t> heaps) const final { return sum_of(heaps); }

 private:
  friend Concrete;
  RuleWithInlineSum() = default;

  template <class T>
  [[nodiscard]] Grundy sum_of(std::span<const T> heaps) const {
    Grundy total = 0;
    for (const Heap heap : heaps) total ^= static_cast<const Concrete&>(*this).value(heap);
    return total;
  }
};

// Elementary steps that one rule may spend on its table: some seconds of one core.
inline constexpr std::uint64_t kDefaultWorkLimit = 4'000'000'000;

struct RuleParameters {
  std::vector<Heap> set;  // Ascending and distinct, without 0.
  Heap min = 1;           // 1 <= min <= max.
  Heap max = 1;
  std::string code;  // See is_octal_code.
  std::uint64_t work_limit = kDefaultWorkLimit;
  bool misere = false;  // Only for "subtract", on a single heap. See Mex for its values.
  bool operator==(const RuleParameters&) const = default;
};

// True for "0." or "4." followed by up to 64 octal digits. The leading 0 may be left out.
[[nodiscard]] bool is_octal_code(std::string_view code);

// What is known of a rule before its parameters are.
struct RuleKind {
  std::string_view name;
  std::vector<std::string_view> parameters;
  std::unique_ptr<Rule> (*make)(const RuleParameters&) = nullptr;
  std::string_view piece = "heap";
  Heap smallest_heap = 0;
  bool is_nim = false;             // A heap is its own value, and misère play is solved.
  bool lists_moves = false;        // A move only lowers a heap, and all moves can be enumerated.
  bool has_fixed_amounts = false;  // Legal amounts do not depend on the heap, so a raise can be undone.
  bool tabulated = false;          // Making the rule again would repeat work.
  bool costly = false;             // One value can take microseconds or more.
};

[[nodiscard]] std::span<const RuleKind> rule_kinds();
// Requires: there is one of that name.
[[nodiscard]] inline const RuleKind& rule_kind(std::string_view name) {
  return *std::ranges::find(rule_kinds(), name, &RuleKind::name);
}

template <class Concrete>
std::unique_ptr<Rule> make_rule([[maybe_unused]] const RuleParameters& parameters) {
  if constexpr (std::is_constructible_v<Concrete, const RuleParameters&>) {
    return std::make_unique<Concrete>(parameters);
  } else {
    return std::make_unique<Concrete>();
  }
}

}  // namespace casemill::solvers
