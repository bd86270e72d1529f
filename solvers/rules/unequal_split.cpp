// Grundy's game: a move splits a heap into two unequal heaps. No period is known, so none is assumed.
#include "solvers/splitting_rule.h"

namespace casemill::solvers {
namespace {

constexpr std::size_t kLargestUnequalSplit = 2'000'000;

class UnequalSplit final : public SplittingRule {
 public:
  UnequalSplit()
      : SplittingRule(
            {.digits = {kTwoHeaps}, .unequal = true},
            {.values = kLargestUnequalSplit + 1, .work = kNoWorkLimit, .values_for_proof = UINT64_MAX}) {}

 private:
  [[nodiscard]] bool proves(Period /*period*/, std::size_t /*known*/) const override { return false; }
};

}  // namespace

RuleKind unequal_split_rule() {
  return {.name = "unequal-split", .make = make_rule<UnequalSplit>, .tabulated = true, .costly = true};
}

}  // namespace casemill::solvers
