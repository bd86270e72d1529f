#include "pipeline/cli/workload.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/files/judge_names.h"
#include "pipeline/answers/saved_failures.h"
#include "pipeline/judge/languages.h"
#include "pipeline/problem/catalogue.h"
#include "pipeline/report/log.h"

namespace casemill::cli {
namespace {

io::FindOptions find_options(const Settings& settings) {
  const Arguments& arguments = settings.arguments;
  std::string extension = arguments.text("answer-ext");
  if (extension.starts_with('.')) extension.erase(0, 1);
  if (arguments.has("answer-ext") && (extension.empty() || extension.find('/') != std::string::npos)) {
    throw UsageError("--answer-ext must be an extension such as \"out\", got " +
                     io::quote(arguments.text("answer-ext")));
  }
  return {extension, unpack_limits(settings)};
}

// As in `-s a.cpp b.cpp data`, where b.cpp would be fed to a.cpp, and never be judged.
void expect_no_sources(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (language_of(path) != nullptr && io::is_regular_file(path))
      throw UsageError(io::printable(path) +
                       " is a source file, not an input; -s takes one solution, and a command "
                       "with arguments needs quotes");
  }
}

// Cases that an earlier run saved are no inputs of this one.
void set_saved_cases_apart(const std::string& directory, io::FoundTests& found) {
  const std::vector<std::string> saved = SavedFailures::set_apart(directory, found.files);
  if (saved.empty()) return;
  found.notes.push_back(fmt::format("skipped {} that --save-failures wrote earlier: {}{}",
                                    io::counted(saved.size(), "case"), io::printable(saved[0]),
                                    saved.size() > 1 ? " and the like" : ""));
}

}  // namespace

Workload empty_workload(const Settings& settings) {
  const Arguments& arguments = settings.arguments;
  Workload workload;
  if (is_problem_path(arguments.text("problem")))
    workload.claims.read(arguments.text("problem"), "the problem file");
  for (const std::string_view program : {"solution", "reference", "generator", "validator", "checker",
                                         "cms-checker", "output-validator", "interactor"}) {
    if (arguments.has(program)) workload.claims.read(arguments.text(program), fmt::format("the {}", program));
  }
  return workload;
}

io::UnpackLimits unpack_limits(const Settings& settings) {
  const auto mebibytes = settings.arguments.integer("archive-limit", 1, UINT32_MAX);
  return {mebibytes ? *mebibytes << 20 : io::kDefaultArchiveLimit, settings.jobs};
}

void claim_inputs(Workload& workload) {
  for (const io::TestFile& file : workload.found.files)
    workload.claims.read(file.status, "the input " + file.input.name);
}

Workload find_inputs(const Settings& settings, const std::vector<std::string>& paths, bool follows_packages) {
  const Arguments& arguments = settings.arguments;
  if (paths.empty()) throw UsageError("name at least one file, directory or archive");
  if (arguments.has("solution")) expect_no_sources(paths);
  Workload workload = empty_workload(settings);
  io::FoundTests& found = workload.found = io::find_tests(paths, find_options(settings));
  workload.packages = add_declared_tests(found, follows_packages, arguments.has("answer-ext"));
  if (arguments.has("save-failures")) set_saved_cases_apart(arguments.text("save-failures"), found);
  if (found.files.empty()) {
    for (const std::string& note : found.notes) log::info(note);
    throw io::Error(io::printable(
        fmt::format("no inputs found in {}: looked for {}", fmt::join(paths, ", "), io::kInputConventions)));
  }
  claim_inputs(workload);
  if (found.extracted) {
    for (const std::string& path : paths) workload.claims.read(path, "the input " + path);
  }
  return workload;
}

}  // namespace casemill::cli
