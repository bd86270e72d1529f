// The formats that casemill recognises but does not read. Taking one for a plain folder would ignore its
// checker.
#include <fmt/format.h>

#include "pipeline/formats/formats.h"

namespace casemill {
namespace {

struct OtherJudge {
  std::string_view name;
  const char* file;
  const char* sign;        // A regular expression that the file matches.
  std::string_view flags;  // What its tests need as a plain folder, besides --as-folder.
};

constexpr std::array<OtherJudge, 7> kOtherJudges{{
    {"DMOJ", "init.yml", "test_cases|archive|interactive",
     "its --time-limit, and any --checker or --float-tolerance, and name the archive of its tests"},
    {"Rime", "PROBLEM", R"(problem\s*\()",
     "--answer-ext diff and its --time-limit, and name the tests under rime-out/"},
    {"UOJ", "problem.conf", "n_tests|use_builtin_judger",
     "its --time-limit, and --checker chk.cpp if it has one"},
    {"rbx", "problem.rbx.yml", "", "its --time-limit and --checker, and name the tests under build/"},
    {"pisek", "config", R"((?m)^\[task\])",
     "its --time-limit and any --cms-checker, and name the tests that pisek has made"},
    {"tcframe", "spec.cpp", "tcframe/", "its --time-limit, and name the tests under tc/"},
    {"task-maker's task.toml", "task.toml", "time_limit|memory_limit",
     "its --time-limit and any --cms-checker"},
}};

const OtherJudge* judge_of(const ListedFolder& folder) {
  const auto* const found = std::ranges::find_if(
      kOtherJudges, [&](const OtherJudge& judge) { return folder.has_file_with(judge.file, judge.sign); });
  return found == kOtherJudges.end() ? nullptr : found;
}

bool is_another_judges(const ListedFolder& folder) { return judge_of(folder) != nullptr; }

void refuse(PackageFolder& folder, Package& package) {
  const OtherJudge* const judge = judge_of({package.root, io::list_folder(package.root)});
  if (judge == nullptr) folder.refuse("", "it has changed while it was read");
  folder.refuse(
      judge->file,
      unsupported(fmt::format(
          "the format of {}; to check a solution on its tests as on a plain folder, give --as-folder, {}",
          judge->name, judge->flags)));
}

}  // namespace

extern const Format kOtherJudgesFormat{
    .name = "another judge's", .detect = is_another_judges, .read = refuse, .is_refused = true};

}  // namespace casemill
