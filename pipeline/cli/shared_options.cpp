#include "pipeline/cli/shared_options.h"

#include <fmt/format.h>

#include <cstdlib>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/answers/samples.h"
#include "pipeline/problem/catalogue.h"
#include "pipeline/report/log.h"

namespace casemill::cli {

Options run_options() {
  return {{"jobs", 'j', "N", "Threads or child processes (default: the usable cores)."},
          {"report", 0, "FILE", "Write a report, as .json or .html."},
          {"stats", 0, "", "Print time by stage and the slowest files."},
          {"quiet", 'q', "", "Print errors only."},
          {"verbose", 'v', "", "Print a line for each file."},
          {"log-file", 0, "FILE", "Append the full log, with timestamps."}};
}

Options joined(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

const io::Kernel& chosen_kernel() {
  const char* const wanted = std::getenv("CASEMILL_KERNEL");
  std::vector<std::string_view> names;
  for (const io::Kernel& kernel : io::available_kernels()) {
    if (wanted == nullptr || *wanted == '\0' || kernel.name == wanted) return kernel;
    names.push_back(kernel.name);
  }
  throw io::Error(fmt::format("CASEMILL_KERNEL is {}, but this processor can run only: {}", io::quote(wanted),
                              fmt::join(names, ", ")));
}

Problem load_problem(const std::string& name_or_path) {
  Problem problem = read_problem(name_or_path);
  for (const ProblemWarning& warning : problem.warnings) log::warning(warning.place, warning.message);
  // The built-in samples are run by the tests, and not at every start.
  if (is_problem_path(name_or_path)) check_samples(problem);
  return problem;
}

void expect_game(const Problem& problem, std::string_view otherwise) {
  if (!problem.game)
    throw io::Error(fmt::format("the problem {} has no [game], so there is no built-in solver for it{}",
                                io::quote(problem.name), otherwise));
}

}  // namespace casemill::cli
