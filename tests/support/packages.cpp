#include "tests/support/packages.h"

#include <fmt/format.h>

namespace casemill::testing {

std::string doubles_but(const std::string& pattern, const std::string& action) {
  return fmt::format("read n; case $n in {}) {};; *) echo $((2 * n));; esac\n", pattern, action);
}

void PackageWorkspace::kattis(const std::string& name, const std::string& settings) const {
  write(name + "/problem.yaml", settings);
  write(name + "/input_validators/range.ctd", "INT(1, 99) NEWLINE\n");
  write(name + "/submissions/accepted/good.sh", kDoubles);
}

void PackageWorkspace::add_tests(const std::string& folder, std::initializer_list<int> numbers) const {
  for (const int number : numbers) {
    write(fmt::format("{}/{}.in", folder, number), fmt::format("{}\n", number));
    write(fmt::format("{}/{}.ans", folder, number), fmt::format("{}\n", 2 * number));
  }
}

void PackageWorkspace::polygon(const std::string& name, const PolygonParts& parts) const {
  write(name + "/files/say.sh", "echo \"$1\"\n");
  write(name + "/files/check.sh",
        "test \"$(cat \"$2\")\" = \"$(cat \"$3\")\" || { echo wrong answer >&2; exit 1; }\n");
  write(name + "/files/range.sh", "grep -qx '[1-9][0-9]\\?' || { echo FAIL out of range >&2; exit 3; }\n");
  write(name + "/problem.xml",
        fmt::format(R"(<?xml version="1.0" encoding="utf-8"?>
<problem>
  <judging {}><testset name="tests">
    <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests>{}</tests><groups>{}</groups>
  </testset></judging>
  <files><executables><executable><source path="files/say.sh"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.sh"/>{}</checker>
    <validators><validator><source path="files/range.sh"/>{}</validator></validators>
    <solutions>{}{}</solutions>{}
  </assets>
</problem>
)",
                    parts.judging, parts.tests, parts.groups, parts.checker, parts.validator,
                    polygon_solution(name, "main", "main", kDoubles), parts.solutions, parts.assets));
}

std::string PackageWorkspace::polygon_solution(const std::string& package, const std::string& name,
                                               const std::string& tag, const std::string& script) const {
  write(fmt::format("{}/solutions/{}.sh", package, name), script);
  return fmt::format(R"(<solution tag="{}"><source path="solutions/{}.sh"/></solution>)", tag, name);
}

ShellResult PackageWorkspace::verify(const std::string& arguments) const {
  return sh("set -o pipefail; casemill verify " + arguments +
            R"( | tee lines | awk -F'\t' '{ sub(".*/", "", $2); print $2, $3, $4, $5 }')");
}

::testing::Matcher<ShellResult> ends_with_lines(int status, const std::string& lines) {
  return AllOf(::testing::Field("status", &ShellResult::status, status),
               ::testing::Field("stdout", &ShellResult::out, lines));
}

}  // namespace casemill::testing
