#include "io/files/non_tests.h"

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill::io {
namespace {

bool is_kattis_data(const JudgeNames::Directory& folder) {
  return folder.role == "data" && (folder.find("sample") || folder.find("secret"));
}

bool is_kattis_package(JudgeNames& names, const std::string& folder) {
  const JudgeNames::Directory& here = names.directory(folder);
  if (here.find("problem.yaml") || here.find("domjudge-problem.ini")) return true;
  const auto data = here.find("data");
  return data && is_kattis_data(names.directory(join_path(folder, *data)));
}

bool is_kattis_material(std::string_view name) {
  return is_among(name, {"attachments", "generators", "submissions", "include", "graders", "statement",
                         "problem_statement", "solution", "input_validators", "input_format_validators",
                         "answer_validators", "output_validator", "output_validators", "static_validator",
                         "input_visualizer", "output_visualizer"});
}

}  // namespace

bool is_ignored(std::string_view name, bool is_directory) {
  const std::string lower = lower_case(name);
  if (name.starts_with('.')) return true;
  if (is_directory) {
    return is_among(lower,
                    {"__macosx", "invalid_input", "invalid_inputs", "invalid_answer", "invalid_answers",
                     "invalid_output", "invalid_outputs", "valid_output", "valid_outputs"});
  }
  return name.ends_with('~') || (name.starts_with('#') && name.ends_with('#')) || lower.ends_with(".bak") ||
         lower.ends_with(".orig") || lower.ends_with(".swp") || lower.ends_with(".tmp");
}

bool is_package_material(JudgeNames& names, const std::string& folder, const std::string& name) {
  const std::string lower = lower_case(name);
  const JudgeNames::Directory& here = names.directory(folder);
  // Kattis: the files that a solution may open while it runs on X.in.
  if (lower.ends_with(".files"))
    return here.in_kattis_package || here.find(lower.substr(0, lower.rfind('.')) + ".in");
  // Kattis: tests of the validators, which older packages call "bad".
  if (lower.starts_with("invalid_") || lower == "bad") {
    return is_kattis_data(here) ||
           (here.role == "data" && is_kattis_package(names, split_path(here.real_path).folder));
  }
  // Polygon.
  if (here.find("problem.xml") && is_among(lower, {"files", "solutions", "statements", "statement-sections"}))
    return true;
  // Library Checker.
  if (here.find("info.toml") && lower == "gen") return true;
  return is_kattis_material(lower) && is_kattis_package(names, folder);
}

}  // namespace casemill::io
