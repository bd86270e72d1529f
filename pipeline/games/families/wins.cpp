// A condition that says whether the first player wins.
#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/games/family.h"
#include "pipeline/games/faults.h"
#include "pipeline/games/value_wording.h"

namespace casemill {
namespace {

class OpenCondition final : public OpenPosition {
 public:
  OpenCondition(const GameSpec& spec, const expression::Batch& position, bool holds)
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

class WinsFamily final : public Family {
 public:
  explicit WinsFamily(const GameSpec& spec) : spec_(spec) {}

  void play(const expression::Batch& positions, std::span<Decision> decisions,
            const Inspect& inspect) const override {
    expression::Values results;
    evaluate("wins", spec_.position(), positions, results);
    for (std::size_t row = 0; row < positions.rows; ++row) {
      const bool holds = results.numbers[row] != 0;
      decisions[row] = Decision::of(holds ? 1 : 0);
      if (inspect) inspect(row, OpenCondition(spec_, positions.slice(row, 1), holds));
    }
  }

 private:
  const GameSpec& spec_;
};

}  // namespace

std::unique_ptr<Family> make_family(const GameSpec& spec, const WinsGame& /*game*/) {
  return std::make_unique<WinsFamily>(spec);
}

}  // namespace casemill
