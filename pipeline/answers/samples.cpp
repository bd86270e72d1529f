#include "pipeline/answers/samples.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/file_solver.h"
#include "pipeline/games/formula_check.h"

namespace casemill {
namespace {

// Both texts come from the problem file, so both are read leniently.
void expect_same_tokens(const Sample& sample, std::string_view solved) {
  io::OutputReader ours(io::File::in_memory(solved, "a sample"), io::Leniency::kEncodingAndSpaces);
  io::OutputReader theirs(io::File::in_memory(sample.output.value_or(""), "a sample"),
                          io::Leniency::kEncodingAndSpaces);
  if (const auto mismatch = compare_outputs(ours, theirs, {})) {
    const std::uint64_t line = io::position_in(sample.output.value_or(""), mismatch->found_offset).line;
    throw ProblemError(
        sample.place,
        fmt::format("this sample fails at line {} of its output: the game gives {}, but the sample has {}",
                    line, io::quote(ours.peek_token()), io::quote(theirs.peek_token())));
  }
}

}  // namespace

void check_samples(const Problem& problem) {
  if (problem.game) check_formula(*problem.game);
  if (problem.samples.empty()) return;
  const Reading reading{&problem.layout};
  std::unique_ptr<CaseSolver> solver;
  if (problem.game) solver = CaseSolver::make(problem);
  for (const Sample& sample : problem.samples) {
    io::File input = io::File::in_memory(sample.input, "a sample");
    try {
      if (solver) {
        std::string solved;
        solve_serially(std::move(input), reading, *solver, [&](std::string_view text) { solved += text; });
        expect_same_tokens(sample, solved);
      } else {
        walk_serially(std::move(input), reading, [](Walker& walker) {
          CaseVisitor reader({});
          walker.walk(reader);
          return true;
        });
      }
    } catch (const Failure& failure) {
      throw ProblemError(sample.place,
                         fmt::format("this sample fails at line {} of its input: {}",
                                     failure.position.value_or(io::TextPosition{}).line, failure.message));
    }
  }
  // The samples have their own answers to be checked against.
  if (solver && checks_inputs(*problem.game)) *std::get<MovesGame>(problem.game->kind).largest_unchecked = 0;
}

}  // namespace casemill
