#include "pipeline/answers/samples.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/chunk_solver.h"

namespace casemill {
namespace {

void expect_same_tokens(const Sample& sample, std::string_view claimed, std::string_view solved) {
  io::TokenScanner theirs(claimed);
  io::TokenScanner ours(solved);
  for (std::size_t index = 0; !(theirs.token(index).empty() && ours.token(index).empty()); ++index) {
    if (theirs.token(index) == ours.token(index)) continue;
    throw ProblemError(
        sample.place,
        fmt::format("this sample fails at token {} of its output: the game gives {}, but the sample has {}",
                    index + 1, io::quote(ours.token(index)), io::quote(theirs.token(index))));
  }
}

}  // namespace

void check_samples(const Problem& problem) {
  if (problem.samples.empty()) return;
  const Reading reading{&problem.layout};
  std::optional<GameSolver> solver;
  if (problem.game) solver.emplace(problem);
  for (const Sample& sample : problem.samples) {
    io::File input = io::File::in_memory(sample.input, "a sample");
    try {
      if (solver) {
        expect_same_tokens(sample, sample.output.value_or(""),
                           solve_serially(std::move(input), reading, *solver));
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
}

}  // namespace casemill
