#include "pipeline/problem/catalogue.h"

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/text/output_reader.h"
#include "pipeline/problem/names.h"

namespace casemill {
namespace {

constexpr BuiltInProblem kBuiltInProblems[] = {
#include "built_in_problems.inc"
};

}  // namespace

std::span<const BuiltInProblem> built_in_problems() { return kBuiltInProblems; }

const BuiltInProblem& find_built_in(std::string_view name) {
  const auto* const problem = std::ranges::find(kBuiltInProblems, name, &BuiltInProblem::name);
  if (problem != std::end(kBuiltInProblems)) return *problem;
  const std::string advice = io::suggest(name, names_of(kBuiltInProblems));
  throw io::Error("unknown problem " + io::quote(name) +
                  (advice.empty()
                       ? "; \"casemill problems\" lists the built-in ones, and a file's name ends in .toml"
                       : advice));
}

bool is_problem_path(std::string_view name_or_path) {
  return io::lower_case(name_or_path).ends_with(".toml") || name_or_path.find('/') != std::string_view::npos;
}

Problem read_problem(const std::string& name_or_path) {
  if (!is_problem_path(name_or_path)) {
    Problem problem = parse_problem(std::string(find_built_in(name_or_path).toml), name_or_path + ".toml");
    if (auto* const game = problem.game ? std::get_if<MovesGame>(&problem.game->kind) : nullptr)
      game->largest_unchecked = nullptr;
    return problem;
  }
  io::OutputReader reader(io::File::open(name_or_path), io::Leniency::kEncoding);
  const std::string_view text = reader.peek(kLargestProblemFile + 1);
  if (text.size() > kLargestProblemFile)
    throw ProblemError(io::printable(name_or_path) + ":1:1", "a problem file may hold at most 1 MiB");
  return parse_problem(std::string(text), name_or_path);
}

}  // namespace casemill
