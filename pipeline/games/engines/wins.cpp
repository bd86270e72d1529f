// The engine for `wins`, a condition that is true if the first player wins.
#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/games/engine.h"
#include "pipeline/games/failures.h"
#include "pipeline/games/value_format.h"

namespace casemill {
namespace {

class SolvedCondition final : public SolvedPosition {
 public:
  SolvedCondition(const GameSpec& spec, const expression::Batch& position, bool holds)
      : spec_(spec), position_(position), holds_(holds) {}

  [[nodiscard]] std::string explain() const override {
    const Expression& wins = spec_.position();
    const std::string values = describe_values(spec_, wins.fields(), position_);
    return fmt::format(
        "The problem file says that the first player wins if\n\n  {}\n\n{} {}, so the first player {}.\n",
        io::printable(wins.text()), values.empty() ? "That" : "With " + values + " that",
        holds_ ? "holds" : "does not hold", holds_ ? "wins" : "loses");
  }

 private:
  const GameSpec& spec_;
  expression::Batch position_;
  bool holds_;
};

class WinsEngine final : public GameEngine {
 public:
  explicit WinsEngine(const GameSpec& spec) : spec_(spec) {}

  void solve_batch(const expression::Batch& positions, std::span<PositionResult> position_results,
                   const OnSolved& on_solved) const override {
    expression::Values results;
    evaluate("wins", spec_.position(), positions, results);
    for (std::size_t row = 0; row < positions.rows; ++row) {
      const bool holds = results.numbers[row] != 0;
      position_results[row] = PositionResult::of(holds ? 1 : 0);
      if (on_solved) on_solved(row, SolvedCondition(spec_, positions.slice(row, 1), holds));
    }
  }

 private:
  const GameSpec& spec_;
};

}  // namespace

std::unique_ptr<GameEngine> make_engine(const GameSpec& spec, const WinsGame& /*game*/) {
  return std::make_unique<WinsEngine>(spec);
}

}  // namespace casemill
