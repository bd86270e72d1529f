// What is peculiar to those two formats.
#include <fmt/format.h>

#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

const std::string kMain = "main.sh AC - ok\n";

class Polygon : public PackageWorkspace {};
class Hydro : public PackageWorkspace {};

TEST_F(Polygon, TestsAndAnswersAreMadeInScratchSpaceAndTagsAreChecked) {
  polygon("p", {.solutions = polygon_solution("p", "square", "wrong-answer", kSquares) +
                             polygon_solution("p", "any", "rejected", "exit 1\n") +
                             polygon_solution("p", "quick", "time-limit-exceeded", kDoubles) +
                             polygon_solution("p", "either", "time-limit-exceeded-or-accepted", kDoubles) +
                             polygon_solution("p", "never", "do-not-run", kSpins) +
                             polygon_solution("p", "gone", "accepted", "")});
  sh("rm p/solutions/gone.sh");
  const std::vector<std::string> before = files_in("p");
  EXPECT_THAT(
      verify("p"),
      ends_with_lines(
          2, kMain + "square.sh WA - ok\nany.sh RTE - ok\nquick.sh AC - unexpected\neither.sh AC - ok\n"
                     "never.sh - - skipped\ngone.sh MISSING - unexpected\n"));
  EXPECT_EQ(files_in("p"), before);
}

TEST_F(Polygon, AnExtraTagTakesThePlaceOfTheSolutionsOwnOnAGroup) {
  write("p/solutions/square.sh", kSquares);
  const auto with_tag_on = [&](const std::string& group) {
    polygon(
        "p",
        {.tests =
             R"(<test method="generated" cmd="say 2" group="a"/><test method="generated" cmd="say 3" group="b"/>)",
         .solutions =
             R"(<solution tag="accepted"><source path="solutions/square.sh"/><extra-tags><extra-tag tag="wrong-answer" group=")" +
             group + R"("/></extra-tags></solution>)"});
    return verify("p").status;
  };
  EXPECT_EQ(with_tag_on("b"), 0);
  EXPECT_EQ(with_tag_on("a"), 1);
}

TEST_F(Polygon, AnAbsentManualTestAFailingGeneratorAndAnInvalidOutputAreEachReported) {
  polygon(
      "p",
      {.tests =
           R"(<test method="manual"/><test method="generated" cmd="say 0"/><test method="generated" cmd="say crash"/><test method="generated" cmd="say 4"/>)"});
  write("p/files/say.sh", "echo $1; [ $1 != crash ]\n");
  EXPECT_THAT(verify("p"),
              ends_with_lines(
                  2, kMain + "01 MISSING - unexpected\n02 INVALID - unexpected\n03 MISSING - unexpected\n"));
}

TEST_F(Polygon, AGeneratorThatWritesSeveralTestsIsRunOnce) {
  polygon(
      "p",
      {.tests =
           R"(<test method="generated" cmd="say x" from-file="1"/><test method="generated" cmd="say x" from-file="2"/>)"});
  write("p/files/say.sh", "echo >>" + path("runs") + "; echo 5 >1; echo 6 >02\n");
  EXPECT_THAT(sh("casemill gen -q p --allow .; cat p/tests/* runs"), prints("5\n6\n\n"));
}

TEST_F(Polygon, ACommandNeverMeetsAShell) {
  polygon("p", {.tests = "<test method='generated' cmd='say $(touch&#32;hit);`touch hit`>hit'/>"});
  EXPECT_THAT(sh("casemill gen -q p; cat p/tests/01; find . ../tmp -name hit"), prints("$(touch\n"));
}

TEST_F(Polygon, TestsFromWindowsAreJudgedWithLineFeeds) {
  polygon("p", {.tests = "<test method='manual'/>"});
  write("p/tests/01", "7\r\n");
  write("p/tests/01.a", "14\r\n");
  EXPECT_THAT(verify("p"), AllOf(ends_with_lines(0, kMain), succeeds_saying("1 input with CRLF")));
  EXPECT_THAT(sh("casemill check -q -s 'bash p/solutions/main.sh' p && casemill validate -q p"), succeeds());
}

TEST_F(Polygon, TheValidatorIsToldTheGroupAndBothToolsHaveTheirOwnTests) {
  const auto test_set = [](const std::string& tests) {
    return "<testset><input-path-pattern>t/%d</input-path-pattern>"
           "<output-path-pattern>t/%d.o</output-path-pattern>"
           "<answer-path-pattern>t/%d.a</answer-path-pattern><tests>" +
           tests + "</tests></testset>";
  };
  polygon("p",
          {.tests = R"(<test method="generated" cmd="say 2" group="big"/>)",
           .checker = test_set(R"(<test verdict="ok"/><test verdict="ok"/>)"),
           .validator = test_set(R"(<test verdict="invalid" group="small"/><test verdict="invalid"/>)")});
  write("p/files/range.sh",
        "grep -qx '[0-9]' && [ \"$*\" != '--group small' ] && [ -z \"$1\" -o \"$*\" = '--testset tests "
        "--group big' ] || exit 3\n");
  sh("mkdir p/t; cd p/t; for file in 1 1.o 1.a 2 2.o; do echo 1 >$file; done; echo 2 >2.a");
  EXPECT_THAT(verify("p"), ends_with_lines(1, kMain + "2 AC - unexpected\n2.o WA - unexpected\n"));
}

TEST_F(Polygon, FilesAreOpenedByName) {
  polygon("p", {.solutions = polygon_solution("p", "streams", "wrong-answer", kDoubles),
                .judging = R"(input-file="a.in" output-file="a.out")"});
  write("p/solutions/main.sh", "exec <a.in >a.out; " + kDoubles);
  EXPECT_THAT(verify("p"), ends_with_lines(0, kMain + "streams.sh WA - ok\n"));
  EXPECT_THAT(read("lines"), HasSubstr("the solution wrote no file a.out"));
}

TEST_F(Polygon, ProgramsFindThePackagesHeadersAndAreBuiltToTheirTypesStandard) {
  write("p/files/factor.h", "const int kFactor = 2;\n");
  write("p/solutions/old.cpp",
        "#include <cstdio>\n#include \"factor.h\"\nint main() { int requires; scanf(\"%d\", &requires); "
        "printf(\"%d\", kFactor * requires); }\n");
  polygon("p",
          {.solutions =
               R"(<solution tag="accepted"><source path="solutions\old.cpp" type="cpp.g++17"/></solution>)"});
  EXPECT_THAT(verify("p"), ends_with_lines(0, kMain + "old.cpp AC - ok\n"));
}

TEST_F(Hydro, ListedCasesAreTakenWhateverTheirNamesAndAnAbsentOneFails) {
  write("h/config.yaml",
        "time: 5000ms\nsubtasks:\n  - cases: [{input: first, output: second}, {input: third, output: "
        "second}]\n");
  write("h/first", "2\n");
  write("h/second", "4\n");
  write("mine.sh", kDoubles);
  EXPECT_THAT(
      sh("casemill check -s 'bash mine.sh' h"),
      AllOf(fails(2, "h/third is missing: the package declares this test"), fails(2, "1 of 2 files passed")));
  EXPECT_THAT(verify("h"), ends_with_lines(2, ". - - skipped\n. - - skipped\nthird MISSING - unexpected\n"));
}

TEST_F(Hydro, ItsComparisonsMindTheSpacesWithinLines) {
  write("h/a1.in", "");
  write("h/a1.out", "1 2\r\n3\r\n");
  const auto status = [&](const std::string& type, const std::string& output) {
    write("h/config.yaml", "checker_type: " + type + '\n');
    return sh("casemill check h -s 'printf \"" + output + "\"'").status;
  };
  EXPECT_EQ(status("default", "1 2 \\n3\\n\\n"), 0);
  EXPECT_EQ(status("default", "1\\n2 3"), 1);
  EXPECT_EQ(status("strict", "1 2\\n3"), 0);
  EXPECT_EQ(status("strict", "1 2 \\n3\\n"), 1);
  EXPECT_EQ(status("lemon", ""), 2);
}

TEST_F(Hydro, ACheckerWithoutTestlibSaysWhereToPutIt) {
  add_tests("h", {1});
  write("h/config.yaml", "checker_type: testlib\nchecker: checker.cc\nfilename: sum\n");
  write("h/checker.cc", "#include \"testlib.h\"\nint main() { fputs(\"ok \", stderr); }\n");
  write("elsewhere/testlib.h", "#include <stdio.h>\n");
  EXPECT_THAT(sh("env -u CPATH -u CPLUS_INCLUDE_PATH casemill check -s true h"),
              fails(2, "CPLUS_INCLUDE_PATH"));
  EXPECT_THAT(sh("CPLUS_INCLUDE_PATH=$PWD/elsewhere casemill check -s 'cp sum.in sum.out' h"), succeeds());
}

TEST_F(Hydro, ItsCheckerMustRunButNeedNotAcceptTheAnswers) {
  add_tests("h", {1});
  write("h/config.yaml", "checker_type: testlib\nchecker: check.sh\n");
  write("h/check.sh", "echo wrong answer no >&2; exit 1\n");
  EXPECT_THAT(verify("h"), succeeds());
  write("h/check.sh", "exit 3\n");
  EXPECT_THAT(verify("h"), ends_with_lines(2, ". - - skipped\n. - - skipped\n1.ans JE - unexpected\n"));
}

TEST_F(Hydro, AnotherProgramsSettingsMakeNoPackage) {
  add_tests("d", {1});
  write("d/config.yaml", "theme: dark\n");
  EXPECT_THAT(sh("casemill check -s 'echo \"\n\" 2' d"), succeeds());
  EXPECT_THAT(verify("d"), fails(2, "no package found in d"));
}

TEST_F(Polygon, AMainSolutionThatMakesNoAnswerHasThatVerdict) {
  polygon("p", {});
  write("p/solutions/main.sh", doubles_but("3", "exit 1"));
  EXPECT_THAT(verify("p"), ends_with_lines(2, "main.sh RTE - unexpected\n02.a MISSING - unexpected\n"));
}

TEST_F(Polygon, AnAnswerCannotTakeAnAbsentInputsPlace) {
  polygon("p", {});
  EXPECT_THAT(sh("sed -i 's|%02d.a|%02d|' p/problem.xml; casemill solve p"),
              fails(2, "both an input and an answer"));
}

TEST_F(Polygon, CheckSaysNothingOfHavingFoundNoInputs) {
  polygon("p", {});
  EXPECT_THAT(sh("casemill check -s 'bash p/solutions/main.sh' p").err,
              AllOf(HasSubstr("2 files passed"), Not(HasSubstr("skipped"))));
}

TEST_F(Hydro, EachSubtaskHasItsOwnLimitsSoThereIsNoOneRange) {
  add_tests("h", {1, 2});
  write("h/config.yaml",
        "subtasks: [{time: 9s, cases: [{input: 1.in, output: 1.ans}]}, {time: 100, cases: [{input: 2.in, "
        "output: 2.ans}]}]\n");
  write("mine.sh", doubles_but("2", "while :; do :; done"));
  EXPECT_THAT(verify("h -s 'bash mine.sh'"),
              fails(1, "time limit 9 s (from config.yaml, and less on some tests)\n"));
  EXPECT_THAT(read("lines"), HasSubstr("TLE\t50\tunexpected\t2.in: over the time limit of 0.1 s"));
}

}  // namespace
}  // namespace casemill::testing
