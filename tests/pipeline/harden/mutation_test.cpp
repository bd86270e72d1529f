#include "pipeline/harden/mutation.h"

#include <gmock/gmock.h>

#include "tests/support/in_process.h"
#include "tests/support/random_problem.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

// harden validates each mutant, so only enough of them must be new and valid.
TEST(Mutation, OftenGivesANewValidInputForRandomProblems) {
  Random random(1);
  int mutants = 0;
  int useful = 0;
  for (std::uint64_t seed = 0; seed < (kIsSanitized ? 14 : 40); ++seed) {
    const std::optional<Problem> problem = load_random_problem(seed);
    for (const std::string& text : problem ? generated_inputs(*problem, seed) : std::vector<std::string>()) {
      if (text.size() > 2000) continue;
      auto input = stress::ParsedInput::read(io::File::in_memory(text, "input"), {&problem->layout});
      mutate(input, random);
      ++mutants;
      useful += input.repair() && input.text() != text && validation_failures(*problem, input.text()).empty()
                    ? 1
                    : 0;
    }
  }
  EXPECT_GT(mutants, kIsSanitized ? 20 : 100);
  EXPECT_GT(useful, mutants / 10);
}

}  // namespace
}  // namespace casemill::testing
