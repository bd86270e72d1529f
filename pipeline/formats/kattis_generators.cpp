// The two ways in which Kattis packages describe generated tests. casemill runs neither, so the tests must
// exist.
#include <fmt/format.h>
#include <re2/re2.h>

#include <sstream>

#include "io/base/numbers.h"
#include "io/base/wording.h"
#include "pipeline/formats/kattis.h"

namespace casemill {
namespace {

// The least number of tests that a value in generators.yaml stands for.
std::uint64_t count_declared(const Yaml& value) {
  if (!value.is_map()) return value && !value.is_list() ? 1 : 0;
  if (value.any_of({"generate", "copy", "in", "input"})) {
    const Yaml count = value["count"];
    return count.is_list() ? count.items().size() : io::to_number<std::uint32_t>(count.text()).value_or(1);
  }
  std::uint64_t tests = 0;
  for (const Yaml& members : value["data"].items()) {
    if (!members.is_map()) continue;
    for (const auto& [name, member] : members.entries()) tests += count_declared(member);
  }
  return tests;
}

std::uint64_t count_stored(const Package& package, const std::string& folder) {
  return std::ranges::count_if(package.tests,
                               [&](const Test& test) { return test.name.starts_with(folder + '/'); });
}

void note_missing(Package& package, const std::string& folder, std::string why) {
  const std::string place = "data/" + folder;
  std::erase_if(package.findings, [&](const Finding& vaguer) { return vaguer.file == place; });
  package.findings.push_back(Finding::fault(place, Verdict::kMissing, std::move(why)));
}

}  // namespace

void note_ungenerated_tests(const KattisProblem& problem) {
  Package& package = problem.package;
  const Yaml data = problem.generators["data"];
  for (const std::string folder : {"sample", "secret"}) {
    const std::uint64_t declared = data.is_map() ? count_declared(data[folder]) : 0;
    if (const std::uint64_t stored = count_stored(package, folder); stored < declared)
      note_missing(package, folder,
                   fmt::format("generators.yaml declares {} here, but there are {}; run bt generate",
                               io::counted(declared, "test"), stored));
  }

  const std::string script =
      problem.folder.has_file("data/generator.sh") ? problem.folder.read_text("data/generator.sh") : "";
  std::istringstream lines(script);
  for (std::string line; std::getline(lines, line);) {
    static const RE2 kGroup(R"(group +([\w.-]+)\s.*)", RE2::Latin1);
    std::string group;
    if (RE2::FullMatch(line, kGroup, &group) && count_stored(package, "secret/" + group) == 0)
      note_missing(package, "secret/" + group,
                   "data/generator.sh declares this group, but it has no tests; run that script");
  }
  if (!script.empty() && count_stored(package, "secret") == 0)
    note_missing(package, "secret", "there are no secret tests; run data/generator.sh");
}

}  // namespace casemill
