// Judging a part of a package, judging with sanitizers, and reporting to CI.
#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

class Choosing : public PackageWorkspace {
 protected:
  Choosing() {
    kattis("p");
    add_tests("p/data/sample", {2});
    add_tests("p/data/secret", {3, 10, 11});
    write("p/submissions/wrong_answer/square.sh", kSquares);
  }
};

TEST_F(Choosing, SubmissionsAreChosenByAnyPartOfTheirPath) {
  for (const std::string glob :
       {"wrong_answer", "'wrong_answer/*'", "'sq*'", "submissions/wrong_answer/square.sh"}) {
    EXPECT_THAT(verify("p --submissions " + glob),
                AllOf(ends_with_lines(0, "square.sh WA - ok\n"), succeeds_saying("a part of 1 package")))
        << glob;
  }
  EXPECT_THAT(verify("p --submissions sq"), fails(2, "\"sq\" matches no submission"));
  write("p/problem.yaml", "");
  EXPECT_THAT(verify("p --submissions wrong_answer"),
              AllOf(ends_with_lines(0, "square.sh WA - ok\n"), succeeds_saying("(inferred)")));
}

TEST_F(Choosing, APartOfTheTestsCanShowAForbiddenVerdictButNoMissingOne) {
  write("p/submissions/accepted/good.sh", doubles_but("11", "echo 0"));
  EXPECT_THAT(verify("p --tests sample"), AllOf(ends_with_lines(0, "good.sh AC - ok\nsquare.sh AC - ok\n"),
                                                succeeds_saying("on 1 of 4 tests")));
  EXPECT_THAT(
      verify("p --tests 'secret/1*' --tests sample"),
      AllOf(ends_with_lines(1, "good.sh WA - unexpected\nsquare.sh WA - ok\n"), fails(1, "on 3 of 4 tests")));
  EXPECT_THAT(verify("p --tests 4"), fails(2, "\"4\" matches no test"));
}

TEST_F(Choosing, ASanitizersFindingIsARunTimeErrorInEveryCommand) {
  const std::string start =
      "#include <stdio.h>\n#include <stdlib.h>\nint main() { int n, *a = malloc(8); scanf(\"%d\", &n);";
  write("p/submissions/accepted/leaks.c", start + "a[1] = n; printf(\"%d\", 2 * a[1]); }");
  write("p/submissions/accepted/overruns.c",
        start + "((volatile int*)a)[n == 10 ? 2 : 0] = 1; printf(\"%d\", 2 * n); }");
  EXPECT_THAT(verify("p --submissions '*.c'"), ends_with_lines(0, "leaks.c AC - ok\noverruns.c AC - ok\n"));
  EXPECT_THAT(verify("p --sanitize --submissions accepted"),
              ends_with_lines(1, "good.sh AC - ok\nleaks.c AC - ok\noverruns.c RTE - unexpected\n"));
  EXPECT_THAT(read("lines"), HasSubstr("secret/10: exit status 1; a sanitizer reports"));
  EXPECT_THAT(sh("casemill check --sanitize -s p/submissions/accepted/overruns.c p"), reports("10.in\tRTE"));
  EXPECT_THAT(sh("casemill check --sanitize -s cat p"), fails(2, "--sanitize needs a C or C++ source"));
}

TEST_F(Choosing, JUnitReportsParseAndCountWhatHappened) {
  write("p/submissions/accepted/a&\x01.sh", "echo '<\x02'");
  write("count.py", R"(import sys, xml.etree.ElementTree as tree
root = tree.parse(sys.argv[1]).getroot()
print(*(root.get(name) for name in ("tests", "failures", "errors")), root.find(".//failure").get("type")))");
  EXPECT_THAT(sh("casemill verify p --report r.xml >/dev/null; python3 count.py r.xml"),
              prints("4 2 0 WA\n"));
  EXPECT_THAT(sh("casemill check -s 'echo 4' p --report r.xml >/dev/null; python3 count.py r.xml"),
              prints("4 3 0 WA\n"));
  EXPECT_THAT(sh("casemill check -s absent p --report r.xml; ls r.xml"), fails(2, "No such file"));
}

}  // namespace

}  // namespace casemill::testing
