// task.yaml, and the programs of a task for CMS or task-maker.
#include "pipeline/formats/cms.h"

#include <fnmatch.h>
#include <re2/re2.h>

#include <filesystem>
#include <sstream>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/formats/formats.h"
#include "pipeline/formats/schema.h"

namespace casemill {
namespace {

void check_settings(const CmsTask& task) {
  const Schema schema{
      "name nome_breve time_limit timeout memory_limit memlimit infile outfile n_input total_value "
      "score_type score_type_parameters num_processes user_io output_only output_only_testcases "
      "output_optional_testcases",
      "title nome version primary_language public_testcases risultati feedback_level score_mode "
      "score_precision difficulty syllabuslevel token_mode token_initial token_total token_max "
      "token_max_number token_min_interval "
      "token_gen_initial token_gen_number token_gen_time token_gen_interval token_gen_max "
      "max_submission_number max_user_test_number min_submission_interval min_user_test_interval "
      "controller_time_limit controller_wall_time_limit controller_memory_limit controller_process_limit "
      "interactive_concurrent"};
  schema.check(task.settings, task.package);
  if (task.settings["output_only"].flag_or(false))
    task.settings["output_only"].fail(unsupported("output-only tasks"));
  if (const Yaml tests = task.settings["output_only_testcases"]; !tests.text().empty())
    tests.fail(unsupported("output-only tests"));
  if (const ProgramSource controller = task.tool_among({"check/controller", "cor/controller"});
      !controller.given.empty())
    task.folder.refuse(controller.given, unsupported("task-maker's controllers"));
}

// Returns whether there are stubs, which talk to a manager.
bool read_additions(const CmsTask& task) {
  Bundle& additions = task.package.additions;
  additions.flags = {{"c", {"-DEVAL"}}, {"cpp", {"-DEVAL"}}};
  const std::vector<std::string> stubs = task.folder.sources_named("sol", "stub");
  for (const std::string& file : stubs.empty() ? task.folder.sources_named("sol", "grader") : stubs) {
    additions.included.push_back(grader_at(task.folder, file));
    additions.module_name = io::split_path(task.settings.any_of({"name", "nome_breve"}).text()).name;
  }
  for (const std::string& name : task.folder.list("sol")) {
    if (is_header(name) || name.ends_with("lib.pas"))
      additions.included.push_back(
          {{task.folder.path_of("sol/" + name), name}, "", IncludedFile::Role::kLibrary});
  }
  return !stubs.empty();
}

// A key that is absent and one that is empty differ here.
std::string named_file(const CmsTask& task, std::string_view key, const char* otherwise) {
  for (const auto& [name, value] : task.settings.entries()) {
    if (name.text() != key) continue;
    if (value.text().find('/') != std::string::npos || value.text().starts_with('.'))
      value.fail("expected a name with no folder");
    return value.text();
  }
  return task.is_task_makers ? "" : otherwise;
}

Rules read_rules(const CmsTask& task, bool has_stubs) {
  const Yaml& settings = task.settings;
  Rules rules;
  if (const Yaml seconds = settings.any_of({"time_limit", "timeout"})) {
    rules.limits.cpu_seconds = seconds.number(0.001, 1e6);
    task.package.timing.origin = task.is_task_makers ? "from task.yaml.orig" : "from task.yaml";
  }
  if (const Yaml mib = settings.any_of({"memory_limit", "memlimit"}))
    rules.limits.memory_bytes = static_cast<std::uint64_t>(mib.number(1, 1 << 24)) << 20;

  if (ProgramSource manager = task.tool_among({"check/manager", "cor/manager"}); !manager.given.empty()) {
    const bool uses_streams = settings["user_io"] ? settings["user_io"].choice({"std_io", "fifo_io"}) == 0
                                                  : task.is_task_makers || !has_stubs;
    use_manager(
        task.package, rules, std::move(manager),
        {.processes = static_cast<int>(settings["num_processes"].number_or(1, 1, kMaxProcessesOfASolution)),
         .uses_standard_streams = uses_streams});
    return rules;
  }
  rules.files = {named_file(task, "infile", "input.txt"), named_file(task, "outfile", "output.txt"), true};
  rules.checker = {.source = task.tool_among({"check/checker", "cor/correttore"}),
                   .spacing = Spacing::kSameLines};
  if (!rules.checker.source.given.empty()) rules.checker.convention = CheckerChoice::Convention::kCms;
  return rules;
}

// What "@check-NAME" in a comment asks of each subtask that it names.
std::optional<Expectation> meaning_of_check(const std::string& name) {
  using enum Verdict;
  constexpr double kAnyPoints = 1e-4;
  if (name == "accepted") return Expectation{.permitted = {kAccepted}};
  if (name == "partial-score")
    return Expectation{
        .permitted = {kAccepted, kWrongAnswer}, .required = {kWrongAnswer}, .score = ScoreRange{kAnyPoints}};
  if (name == "wrong-answer") return Expectation{.required = {kWrongAnswer}};
  if (name == "time-limit-exceeded" || name == "wall-time-limit-exceeded")
    return Expectation{.required = {kTimeLimit}};
  if (name == "memory-limit-exceeded") return Expectation{.required = {kMemoryLimit}};
  if (name == "runtime-error") return Expectation{.required = {kRuntimeError, kOutputLimit}};
  if (name == "zero") return Expectation{.required = kAnyFailure};
  return {};
}

void read_checks(Package& package, Submission& submission) {
  static const RE2 kCheck(R"(@check-([\w-]*):(.*))", RE2::Latin1);
  const std::string text = text_of_source(submission.source.bundle->files[0]);
  re2::StringPiece rest(text);
  for (std::string name, patterns; RE2::FindAndConsume(&rest, kCheck, &name, &patterns);) {
    const auto complain = [&](const std::string& what) {
      package.findings.push_back(Finding::unjudged(submission.source.given, "its @check names " + what));
    };
    std::optional<Expectation> meaning = meaning_of_check(name);
    if (!meaning) complain("the unknown result " + io::quote(name));
    std::istringstream words(meaning ? patterns : "");
    for (std::string pattern; words >> pattern && pattern != "*/";) {
      const std::size_t before = submission.expectations.size();
      for (std::size_t group = 1; group < package.groups.size(); ++group) {
        if (::fnmatch(pattern.c_str(), package.groups[group].name.c_str(), 0) != 0) continue;
        Expectation expected = in_group(package, group, *meaning);
        if (package.groups[group].points == 0) expected.score.reset();
        submission.expectations.push_back(package.add(std::move(expected)));
      }
      if (submission.expectations.size() == before) complain("the unknown subtask " + io::quote(pattern));
    }
  }
}

void read_solutions(const CmsTask& task) {
  Package& package = task.package;
  std::vector<std::string> official = task.folder.sources_named("sol", "solution");
  if (official.empty()) official = task.folder.sources_named("sol", "soluzione");
  package.may_lack_submissions = official.empty();
  for (const std::string& name : task.folder.list("sol")) {
    const std::string file = "sol/" + name;
    if (!is_source(name) || name.ends_with("lib.pas") ||
        io::is_among(std::filesystem::path(name).stem().native(), {"grader", "stub"}))
      continue;
    Submission submission{task.folder.program_at(file, package.additions)};
    if (std::ranges::count(official, file) > 0)
      submission.expectations.push_back(
          package.add(Expectation{.permitted = {Verdict::kAccepted}, .bounds_limit_below = true}));
    if (!official.empty() && file == official[0]) package.model_solutions = {package.submissions.size()};
    read_checks(package, submission);
    package.submissions.push_back(std::move(submission));
  }
}

bool is_cms_task(const ListedFolder& folder) {
  constexpr const char* kKeys = R"((?m)^(time_limit|timeout|memory_limit|memlimit|n_input|output_only)\s*:)";
  return (folder.has("input") || folder.has("gen") || folder.has("sol")) &&
         (folder.has_file_with("task.yaml", kKeys) || folder.has_file_with("task.yaml.orig", kKeys));
}

bool is_cms_material(const ListedFolder& folder, const std::string& name) {
  return io::is_among(name, {"gen", "sol", "att", "check", "cor", "statement", "testo"}) &&
         is_cms_task(folder);
}

void read_cms(PackageFolder& folder, Package& package) {
  const std::string file = folder.first_of("", {"task.yaml.orig", "task.yaml"});
  const CmsTask task{folder, package, Yaml::read(folder, file), file != "task.yaml"};
  check_settings(task);
  package.add(read_rules(task, read_additions(task)));
  read_cms_tests(task);
  read_solutions(task);
}

}  // namespace

ProgramSource CmsTask::tool_among(std::initializer_list<const char*> paths) const {
  for (const char* const path : paths) {
    const auto [place, stem] = io::split_path(path);
    const std::vector<std::string> sources = folder.sources_named(place, stem);
    if (!sources.empty() || folder.has_file(path)) return tool_at(sources.empty() ? path : sources[0]);
  }
  return {};
}

// task-maker gives generators and validators these files of limits.
ProgramSource CmsTask::tool_at(const std::string& file) const {
  Bundle bundle;
  for (const std::string name : {"limiti.yaml", "constraints.yaml", "limiti.py", "constraints.py"}) {
    if (file.starts_with("gen/") && folder.has_file("gen/" + name))
      bundle.included.push_back({{folder.path_of("gen/" + name), name}, "", IncludedFile::Role::kCompanion});
  }
  return folder.program_among_neighbours(file, std::move(bundle));
}

extern const Format kCmsFormat{"CMS", "task.yaml", is_cms_task, read_cms, is_cms_material};

}  // namespace casemill
