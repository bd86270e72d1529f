// Digit t of an octal code says what taking t stones may leave: nothing (1), one heap (2) or two heaps (4).
#include <algorithm>

#include "solvers/splitting_rule.h"

namespace casemill::solvers {
namespace {

constexpr std::size_t kMaxOctalValues = 25'000'000;
constexpr std::size_t kMaxOctalDigits = 64;

class Octal final : public SplittingRule {
 public:
  explicit Octal(const RuleParameters& parameters)
      : SplittingRule(moves_of(parameters.code), {kMaxOctalValues, parameters.work_limit}) {}

 private:
  static Moves moves_of(std::string_view code) {
    Moves moves{{code.front() == '4' ? kTwoHeaps : std::uint8_t{0}}};
    for (const char digit : code.substr(code.find('.') + 1))
      moves.digits.push_back(static_cast<std::uint8_t>(digit - '0'));
    while (moves.digits.size() > 1 && moves.digits.back() == 0) moves.digits.pop_back();
    return moves;
  }

  // The periodicity theorem of Guy and Smith.
  [[nodiscard]] bool proves(Period period, std::size_t known) const override {
    return 2 * std::max<Heap>(period.start, 1) + 2 * period.length + largest_take() <= known;
  }
};

}  // namespace

bool is_octal_code(std::string_view code) {
  if (code.starts_with('0') || code.starts_with('4')) code.remove_prefix(1);
  return code.starts_with('.') && code.size() > 1 && code.size() <= 1 + kMaxOctalDigits &&
         code.find_first_not_of("01234567", 1) == std::string_view::npos;
}

RuleKind octal_rule() {
  return {
      .name = "octal", .parameters = {"code"}, .make = make_rule<Octal>, .tabulated = true, .costly = true};
}

}  // namespace casemill::solvers
