// Every command runs a test in the same way, whether the test lies in a plain folder or in a package of any
// format.
#include <fmt/format.h>

#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

// A problem in the folder p, with one test.
struct ProblemLayout {
  std::string name;
  std::string input;
  std::string answer;
  std::string model;  // Where its model solution goes. Empty if it has none.
};

const std::vector<ProblemLayout> kLayouts{
    {"Folder", "p/1.in", "p/1.ans", ""},
    {"Kattis", "p/data/secret/1.in", "p/data/secret/1.ans", "p/submissions/accepted/mine.py"},
    {"Polygon", "p/tests/01", "p/tests/01.a", "p/solutions/mine.py"},
    {"Hydro", "p/1.in", "p/1.out", ""}};

struct Scenario {
  std::string name;
  std::string solution;  // In Python. The problem is to double a number.
  std::string sign;      // A regular expression for what every command must say. Empty if all must succeed.
  int status = 0;
  std::string input = "3\n";
  std::string compressor;  // For the files of the test.
  int status_of_verify = status;
};

std::ostream& operator<<(std::ostream& stream, const Scenario& scenario) { return stream << scenario.name; }

const std::string kRight = "print(2 * int(input()))";

// For verify, a compile error is only a verdict, and a package whose one input is unusable cannot be judged.
const std::vector<Scenario> kScenarios{
    {"Right", kRight},
    {"Wrong", "print(7)", R"(WA|differs)", 1},
    {"Silent", "input()", R"(printed nothing|WA)", 1},
    {"Crashes", kRight + "; exit(3)", "RTE", 1},
    {"Spins", "while True: pass", "TLE", 1},
    {"Hoards", "a = b'x' * (300 << 20); " + kRight, "MLE", 1},
    {"Floods", "while True: print('6' * 999)", "OLE", 1},
    {"PrintsALotOfSpace", "print(2 * int(input()), ' ' * 3000000)"},
    {"HasASyntaxError", "print(", "does not compile", 2, "3\n", "", 1},
    {"RewritesItsInput", kRight + "; open('/dev/stdin', 'a').write('4')", "RTE.*the sandbox", 1},
    {"InputHasAByteOrderMark", "print(6)", "byte-order mark", 1,
     "\xef\xbb\xbf"
     "3\n",
     "", 2},
    {"TestIsCompressed", kRight, "", 0, "3\n", "gzip"},
    {"WrongOnACompressedTest", "print(7)", R"(WA|differs)", 1, "3\n", "gzip"},
};

class OnePath : public PackageWorkspace, public ::testing::WithParamInterface<Scenario> {
 protected:
  void lay_out(const ProblemLayout& layout, const std::string& model) const {
    sh("rm -rf p out");
    const Scenario& scenario = GetParam();
    if (layout.name == "Kattis") {
      write("p/problem.yaml", "limits: {time_limit: 5}\n");
    } else if (layout.name == "Polygon") {
      polygon("p", {.tests = "<test method='manual'/>"});
      write("p/files/check.sh", "read a <\"$2\"; read b <\"$3\"; test \"$a\" = \"$b\"\n");
      write("p/files/range.sh", "grep -q 3 || exit 3");
      sh("sed -i s/main.sh/mine.py/ p/problem.xml");
    } else if (layout.name == "Hydro") {
      write("p/config.yaml", "cases: [{input: 1.in, output: 1.out}]\n");
    }
    if (!layout.model.empty()) write(layout.model, model);
    write("mine.py", scenario.solution);
    write(layout.input, scenario.input);
    write(layout.answer, "6\n");
    if (!scenario.compressor.empty())
      sh(fmt::format("{} {} {}", scenario.compressor, layout.input, layout.answer));
  }

  void expect_outcome(const std::string& command, int status) const {
    const ShellResult result =
        sh(fmt::format("casemill {} --time-limit {} --memory-limit 200 --output-limit 4", command,
                       GetParam().sign == "TLE" ? 0.2 : 60));
    EXPECT_EQ(result.status, status) << command << '\n' << result;
    if (!GetParam().sign.empty()) {
      EXPECT_THAT(result.out + result.err, ::testing::ContainsRegex(GetParam().sign)) << command;
    }
  }
};

TEST_P(OnePath, EveryCommandGivesTheSameOutcomeOnEveryLayout) {
  const Scenario& scenario = GetParam();
  for (const ProblemLayout& layout : kLayouts) {
    SCOPED_TRACE(layout.name);
    std::vector<std::pair<std::string, int>> commands{{"check -s mine.py p", scenario.status},
                                                      {"solve -s mine.py p", scenario.status}};
    if (!layout.model.empty())
      commands.insert(commands.end(), {{"solve p", scenario.status},
                                       {"verify p", std::max(scenario.status, scenario.status_of_verify)}});
    if (layout.name != "Folder") commands.emplace_back("verify -s mine.py p", scenario.status_of_verify);
    for (const auto& [command, status] : commands) {
      lay_out(layout, command.find("-s") == std::string::npos ? scenario.solution : kRight);
      const std::vector<std::string> files = files_in("p");
      expect_outcome(command, status);
      EXPECT_EQ(files_in("p"), files) << command;
      EXPECT_EQ(sh("zcat -f " + layout.answer + (scenario.compressor.empty() ? "" : ".gz")).out, "6\n")
          << command;
    }
  }
}

TEST_P(OnePath, StressGivesThatOutcomeToo) {
  const Scenario& scenario = GetParam();
  write("mine.py", scenario.solution);
  write("input", scenario.input);
  write("generate.sh", "cat input");
  // An input that a generator has just written is the generator's fault, and not the data's.
  expect_outcome("stress -s mine.py --reference 'echo 6' --generator 'sh generate.sh' --seconds 0",
                 scenario.input == "3\n" ? scenario.status : 2);
}

INSTANTIATE_TEST_SUITE_P(Scenarios, OnePath, ::testing::ValuesIn(kScenarios),
                         [](const auto& scenario) { return scenario.param.name; });

}  // namespace

}  // namespace casemill::testing
