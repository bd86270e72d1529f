// Kodsport's data/generator.sh, a Bash script that writes the tests of a Kattis package.
#include <re2/re2.h>

#include <filesystem>
#include <sstream>

#include "io/archive/file_format.h"
#include "pipeline/formats/kattis.h"
#include "pipeline/formats/script_results.h"

namespace casemill {
namespace {

constexpr const char* kScript = "data/generator.sh";
// kodsport_library.sh, for a package whose repository lacks the gen.sh that it sources.
constexpr std::string_view kLibrary =
#include "kodsport_library.sh.inc"
    ;

// What `pattern` captures at the start of each line where it matches.
std::vector<std::string> captures_in(const std::string& script, const char* pattern) {
  const RE2 regex(std::string(R"(^\s*)") + pattern, RE2::Latin1);
  std::vector<std::string> found;
  std::istringstream lines(script);
  for (std::string line, capture; std::getline(lines, line);) {
    if (RE2::PartialMatch(line, regex, &capture)) found.push_back(capture);
  }
  return found;
}

bool lacks_tests(PackageFolder& folder, const std::string& script) {
  std::set<std::string> inputs;
  const std::vector<ProgramFile> files = folder.files_of("data/secret");
  for (const ProgramFile& file : files) {
    if (!io::status_of(file.path)) return true;
    if (const std::string name = io::uncompressed_name(file.name); name.ends_with(".in")) inputs.insert(name);
  }
  const auto is_lone_answer = [&](const ProgramFile& file) {
    return file.name.ends_with(".ans") && !inputs.contains(file.name.substr(0, file.name.size() - 3) + "in");
  };
  const auto is_absent = [&](const std::string& part) {
    return std::ranges::none_of(
        inputs, [&](const std::string& name) { return name.find(part) != std::string::npos; });
  };
  return inputs.empty() || std::ranges::any_of(files, is_lone_answer) ||
         std::ranges::any_of(captures_in(script, R"((?:group|tc) +([\w.-]+) +[^\s#])"), is_absent);
}

// The library is the one file that the script may take from above its package.
TestScript script_with_library(PackageFolder& folder, const Package& package, const std::string& text) {
  TestScript script{.file = kScript,
                    .files = files_for_script(folder, {"data/secret", "problem_statement", "statement"}),
                    .folder = "data"};
  for (const std::string& sourced : captures_in(text, R"((?:\.|source) +"?([\w./-]*gen\.sh)\b)")) {
    const std::filesystem::path name = std::filesystem::path("data/" + sourced).lexically_normal();
    if (sourced.starts_with('/') || std::ranges::count(name, "..") >= TestScript::kMaxLevelsAbove) continue;
    const std::string path = io::real_path(package.path_of(name));
    if (!io::is_regular_file(path) || !path.ends_with("gen.sh")) {
      script.written_files[name] = kLibrary;
    } else if (PackageFolder::leads_outside(name)) {
      script.files.push_back({path, name});
    }
  }
  return script;
}

// Versions of the library number the tests differently, so a test that is stored keeps its name.
class StoredNames {
 public:
  explicit StoredNames(PackageFolder& folder) {
    for (const ProgramFile& file : folder.files_of("data/secret")) {
      const std::string base =
          std::filesystem::path(io::uncompressed_name("data/secret/" + file.name)).replace_extension();
      bases_.emplace(without_number(base), base);
    }
  }

  [[nodiscard]] std::string operator()(const std::string& file) const {
    if (!file.starts_with("data/secret/") && !file.starts_with("data/sample/") &&
        file != "data/testdata.yaml")
      return "";
    std::filesystem::path name = file;
    const std::string ending = name.extension();
    const auto stored = bases_.find(without_number(name.replace_extension()));
    return stored == bases_.end() ? file : stored->second + ending;
  }

 private:
  static std::string without_number(std::string base) {
    static const RE2 kNumber(R"(/\d{3}-([^/]*)$)", RE2::Latin1);
    RE2::Replace(&base, kNumber, R"(/\1)");
    return base;
  }

  std::map<std::string, std::string> bases_;
};

}  // namespace

void declare_kodsport_tests(KattisProblem& problem) {
  PackageFolder& folder = problem.folder;
  if (!folder.has_file(kScript) || !folder.recipes().empty()) return;
  const std::string text = folder.read_text(kScript);
  for (const std::string& name : captures_in(text, R"(use_solution +([\w./+-]+))")) {
    const std::string file = folder.checked("submissions/accepted/" + name);
    // A program from elsewhere writes placeholders, which the script has stored.
    if (problem.model_file.empty() && file.starts_with("submissions/") && folder.has_file(file))
      problem.model_file = file;
  }
  if (!folder.script().root_of_copy.empty()) {
    declare_script_results(folder, problem.package, kScript, "data", StoredNames(folder));
  } else if (folder.script().remakes_tests || lacks_tests(folder, text)) {
    problem.package.script = script_with_library(folder, problem.package, text);
  }
}

}  // namespace casemill
