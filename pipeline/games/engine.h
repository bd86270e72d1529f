#pragma once

#include <functional>
#include <memory>
#include <string>

#include "pipeline/problem/game_spec.h"
#include "solvers/move_source.h"

namespace casemill {

struct PositionResult {
  solvers::Winner winner = solvers::Winner::kSecond;
  solvers::Grundy grundy = 0;  // Where the game has such values.

  [[nodiscard]] static PositionResult of(solvers::Grundy value) {
    return {value != 0 ? solvers::Winner::kFirst : solvers::Winner::kSecond, value};
  }
};

struct WinningMove {
  std::size_t heap = 0;   // The index of the piece that it is made in.
  solvers::Pieces after;  // What it leaves of that one.
};

// A decided position with its rule at hand, to find its moves or explain it. Every member throws Failure.
class SolvedPosition {
 public:
  // Returns false to stop. The move lasts for the call.
  using MoveVisitor = std::function<bool(const WinningMove&)>;

  virtual ~SolvedPosition() = default;

  // For a person, in whole lines.
  [[nodiscard]] virtual std::string explain() const = 0;

  // ---- These require a game whose answers may name moves, and a position that is won.
  // Its heaps, tokens or edges.
  [[nodiscard]] virtual solvers::Pieces pieces() const { return {}; }
  // Lowest heap first, and then in the rule's order.
  virtual void for_each_winning_move(const MoveVisitor& /*visit*/) const {}
  [[nodiscard]] virtual solvers::Count count_winning_moves() const {
    solvers::Count moves = 0;
    for_each_winning_move([&](const WinningMove&) {
      ++moves;
      return true;
    });
    return moves;
  }
};

// One way to decide positions: by a built-in rule, by moves or a formula, on a graph, and so on. It keeps
// its tables. Calls may overlap.
class GameEngine {
 public:
  // The position lasts for the call.
  using OnSolved = std::function<void(std::size_t row, const SolvedPosition&)>;

  virtual ~GameEngine() = default;

  // Decides each row. `inspect`, unless null, is called for each in turn once that is decided.
  // Throws Failure, with no place, if any row has a fault.
  virtual void solve_batch(const expression::Batch& positions, std::span<PositionResult> position_results,
                           const OnSolved& on_solved) const = 0;
};

// Each overload is defined in its own file in families/.
[[nodiscard]] std::unique_ptr<GameEngine> make_engine(const GameSpec& spec, const RuleGame& game);
[[nodiscard]] std::unique_ptr<GameEngine> make_engine(const GameSpec& spec, const MovesGame& game);
[[nodiscard]] std::unique_ptr<GameEngine> make_engine(const GameSpec& spec, const WinsGame& game);
[[nodiscard]] std::unique_ptr<GameEngine> make_engine(const GameSpec& spec, const GraphGame& game);
[[nodiscard]] std::unique_ptr<GameEngine> make_engine(const GameSpec& spec, const HackenbushGame& game);

}  // namespace casemill
