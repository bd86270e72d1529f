#pragma once

// Small problem packages. Their problem is to double a number, and their programs are shell scripts, which
// need no compiler and start at once.

#include "tests/support/workspace.h"

namespace casemill::testing {

inline const std::string kDoubles = "read n; echo $((2 * n))\n";
// Right for 0 and 2 only.
inline const std::string kSquares = "read n; echo $((n * n))\n";
inline const std::string kSpins = "while :; do :; done\n";

// A solution that is right, except that it does `action` on inputs that match the shell pattern.
std::string doubles_but(const std::string& pattern, const std::string& action);

class PackageWorkspace : public Workspace {
 protected:
  // A Kattis package with a validator for 1 to 99, submissions/accepted/good.sh, and no tests.
  void kattis(const std::string& name, const std::string& settings = "limits: {time_limit: 5}\n") const;
  // NUMBER.in and NUMBER.ans in that folder, for each.
  void add_tests(const std::string& folder, std::initializer_list<int> numbers) const;

  // A Polygon package with a checker, a validator for 1 to 99, the main solution solutions/main.sh, and the
  // generator "say", which prints its argument. Each text is XML that goes into the element of that name.
  struct PolygonParts {
    std::string tests = R"(<test method="generated" cmd="say 2"/><test method="generated" cmd="say 3"/>)";
    std::string groups;
    std::string solutions;
    std::string assets;
    std::string judging;  // Its attributes.
    std::string checker;
    std::string validator;
  };
  void polygon(const std::string& name, const PolygonParts& parts) const;
  // Writes the script as solutions/NAME.sh, and returns its <solution> element.
  [[nodiscard]] std::string polygon_solution(const std::string& package, const std::string& name,
                                             const std::string& tag, const std::string& script) const;

  // With standard output cut down to "NAME VERDICT SCORE STANDING" for each line, where NAME has no folder.
  [[nodiscard]] ShellResult verify(const std::string& arguments) const;
};

// Matches what verify() returns. `lines` is the whole output, and each line ends in a newline.
::testing::Matcher<ShellResult> ends_with_lines(int status, const std::string& lines);

}  // namespace casemill::testing
