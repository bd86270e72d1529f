#include <algorithm>

#include "io/base/columns.h"
#include "pipeline/cli/command.h"
#include "pipeline/problem/catalogue.h"

namespace casemill::cli {
namespace {

std::string list_problems() {
  std::vector problems(built_in_problems().begin(), built_in_problems().end());
  std::ranges::sort(problems, {}, &BuiltInProblem::name);
  io::Table table;
  for (const BuiltInProblem& problem : problems)
    table.push_back({std::string(problem.name), read_problem(std::string(problem.name)).title});
  return io::align_columns(table, "<<");
}

Severity run_problems(const Arguments& arguments) {
  arguments.expect_at_most_operands(1);
  io::print(arguments.operands().empty() ? list_problems()
                                         : std::string(find_built_in(arguments.operands()[0]).toml));
  return Severity::kNone;
}

}  // namespace

Command problems_command() {
  return {.name = "problems",
          .synopsis = "[NAME]",
          .summary = "List the built-in problems, or print one's TOML",
          .description =
              "Lists the built-in problems. With a NAME it prints that problem's file, which is a start for "
              "one of your own.",
          .examples = {"casemill problems", "casemill problems ninja8 > mine.toml"},
          .run = run_problems};
}

}  // namespace casemill::cli
