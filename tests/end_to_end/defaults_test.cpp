// With no flags, casemill writes no doubtful answer, passes nothing that it has not judged, and leaves no
// stale file.
#include <nlohmann/json.hpp>

#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

using Defaults = PackageWorkspace;

TEST_F(Defaults, ASanitizersReportMakesNoAnswerAndNoPass) {
  write("t/1.in", "3\n");
  write("a.sh", "echo 6; echo 'a.c:1:9: runtime error: signed integer overflow' >&2");
  EXPECT_THAT(sh("casemill solve -s 'sh a.sh' t"), fails(1, "signed integer overflow"));
  EXPECT_THAT(files_in("t"), ElementsAre("1.in"));
  write("t/1.ans", "6\n");
  EXPECT_THAT(sh("casemill check -s 'sh a.sh' t"), reports("RTE"));
}

TEST_F(Defaults, FewerAnswersThanCasesMakeNoAnswerUnlessAllowed) {
  write("t/1.in", kTwoCases);
  EXPECT_THAT(sh("casemill solve -p ninja8 -s 'echo 1' t"), fails(1, "only 1 answer for 2 cases"));
  EXPECT_THAT(sh("casemill solve -p ninja8 -s \"echo 'Case #1: 1'\" t"),
              fails(1, "only 1 answer for 2 cases"));
  EXPECT_THAT(files_in("t"), ElementsAre("1.in"));
  EXPECT_THAT(sh("casemill solve -q -p ninja8 -s 'echo 1' t --allow-short && cat t/1.ans"), prints("1\n"));
}

TEST_F(Defaults, ABlankAnswerIsWrittenOnlyBesideOthersThatHaveText) {
  write("t/1.in", "1\n");
  write("t/2.in", "2\n");
  EXPECT_THAT(sh("casemill solve -s true t"), fails(1, "printed nothing on any test"));
  EXPECT_THAT(files_in("t"), ElementsAre("1.in", "2.in"));
  EXPECT_THAT(sh("casemill solve -s 'sed /1/d' t && wc -c <t/1.ans && cat t/2.ans"), prints("0\n2\n"));
}

TEST_F(Defaults, NothingPassesWhereEveryAnswerIsBlank) {
  kattis("p");
  add_tests("p/data/secret", {1, 2});
  write("p/submissions/accepted/good.sh", "");
  sh("truncate -s 0 p/data/secret/*.ans");
  EXPECT_THAT(sh("casemill verify p"), reports("every output that passed is empty"));
  EXPECT_THAT(sh("casemill check -s true p"), fails(1, "printed nothing on any test"));
  EXPECT_THAT(sh("casemill check -s true p --allow-short"), succeeds());
}

TEST_F(Defaults, PythonPrintsASetInTheSameOrderEveryTime) {
  write("set.py", "print(*{str(n) for n in range(50)})");
  EXPECT_THAT(
      sh("unset PYTHONHASHSEED; for run in 1 2; do echo | casemill solve -s set.py; done | uniq | wc -l"),
      prints("1\n"));
}

TEST_F(Defaults, ADeclaredModelSolutionIsNeverReplaced) {
  for (const std::string declaration : {"submissions/submissions.yaml", "generators/generators.yaml"}) {
    sh("rm -rf p");
    kattis("p", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n");
    write("p/data/secret/1.in", "1\n");
    write("p/submissions/accepted/model.py", "print(");
    write("p/" + declaration, declaration.starts_with("sub") ? "accepted/model.py: {model_solution: true}\n"
                                                             : "solution: /submissions/accepted/model.py\n");
    EXPECT_THAT(sh("casemill solve p"), fails(2, "model.py")) << declaration;
    EXPECT_THAT(files_in("p/data"), ElementsAre("secret/1.in"));
  }
}

TEST_F(Defaults, AnAnswerUnderAnotherUsualExtensionIsTheAnswer) {
  write("t/1.in", "1\n");
  write("t/1.sol", "2\n");
  write("t/2.in", "2\n");
  write("a.sh", kDoubles);
  EXPECT_THAT(sh("casemill solve -s 'echo 7' t/1.in"), fails(1, "1.sol"));
  EXPECT_THAT(sh("casemill solve -s 'sh a.sh' t"), succeeds());
  EXPECT_THAT(files_in("t"), ElementsAre("1.in", "1.sol", "2.in", "2.sol"));
}

TEST_F(Defaults, TestsThatAreDeclaredButAbsentAreStatusTwoInEveryCommand) {
  const std::vector<std::tuple<std::string, std::string, std::string>> declarations{
      {"generators/generators.yaml", "data: {secret: {data: [{a: gen 1}, {b: {generate: gen, count: 2}}]}}\n",
       "its generator was not built"},
      {"data/generator.sh", "group g1 40\ngroup g2 60\n", "data/generator.sh"}};
  for (const auto& [file, text, message] : declarations) {
    sh("rm -rf p");
    kattis("p");
    add_tests("p/data/secret/g1", {1});
    write("p/" + file, text);
    for (const std::string command :
         {"verify", "solve", "validate", "check -s 'sh p/submissions/accepted/good.sh'"})
      EXPECT_THAT(sh("casemill " + command + " -q p"), fails(2, message)) << command;
  }
}

TEST_F(Defaults, SamplesAloneAreNoPassButAreStillJudged) {
  kattis("p");
  add_tests("p/data/sample", {1});
  EXPECT_THAT(verify("p"), ends_with_lines(2, "good.sh AC - ok\nsecret MISSING - unexpected\n"));
}

TEST_F(Defaults, WhatAPackageDeclaresAndNobodyJudgesIsStatusTwo) {
  const std::vector<std::pair<std::string, std::string>> additions{
      {"submissions/acepted/a.sh", "did you mean"},
      {"submissions/a.py", "belongs in a folder"},
      {"submissions/accepted/a.cobol", "a.cobol"},
      {"data/secrets/1.in", "tests belong in data/sample or data/secret"}};
  for (const auto& [file, message] : additions) {
    sh("rm -rf p");
    kattis("p");
    add_tests("p/data/secret", {1});
    write("p/" + file, "1\n");
    const ShellResult result = verify("-q p");
    EXPECT_THAT(result, fails(2, message));
    EXPECT_THAT(result.out, HasSubstr("good.sh AC - ok"));
  }
}

TEST_F(Defaults, APackageThatIsNotUnderstoodFailsItsContest) {
  kattis("c/sound");
  add_tests("c/sound/data/secret", {1});
  sh("cp -r c/sound c/odd; mv c/odd/problem.yaml c/odd/problem.yml");
  EXPECT_THAT(verify("-q c"), fails(2, "rename it problem.yaml"));
  sh("rm c/odd/problem.yml");
  const ShellResult result = verify("-q c");
  EXPECT_THAT(result, fails(2, "but no problem.yaml"));
  EXPECT_EQ(result.out, "good.sh AC - ok\n");
}

TEST_F(Defaults, ACrashAfterTheFirstWrongAnswerIsSeen) {
  kattis("p");
  add_tests("p/data/secret", {1, 2, 3});
  write("p/submissions/wrong_answer/a.sh", "read n; test $n = 3 && exit 1; echo 0");
  EXPECT_THAT(verify("-j 1 p"), ends_with_lines(1, "good.sh AC - ok\na.sh WA - unexpected\n"));
}

TEST_F(Defaults, OnlyASubmissionThatMustTimeOutStopsAndTheSummarySaysSo) {
  kattis("p", "limits: {time_limit: 0.2}\n");
  add_tests("p/data/secret", {1, 2});
  write("p/submissions/time_limit_exceeded/a.sh", "read n; test $n = 2 && exit 1; " + kSpins);
  EXPECT_THAT(verify("p"), succeeds_saying("1 stopped early"));
  EXPECT_THAT(verify("--all p"), ends_with_lines(1, "good.sh AC - ok\na.sh TLE - unexpected\n"));
}

TEST_F(Defaults, NoTimeLimitIsOfferedIfNoneWouldKeepTheExpectations) {
  kattis("p");
  add_tests("p/data/secret", {1});
  write("p/submissions/time_limit_exceeded/a.sh", "echo 0");
  const ShellResult result = verify("p");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, Not(HasSubstr("keeps every expectation")));
}

TEST_F(Defaults, AValidatorOrACheckerThatAcceptsAllJunkIsAFault) {
  kattis("p", "limits: {time_limit: 5}\nvalidation: custom\n");
  add_tests("p/data/secret", {1});
  sh("rm p/input_validators/*");
  write("p/input_validators/v.sh", "exit 42");
  write("p/output_validators/c.sh", "exit 42");
  EXPECT_THAT(verify("p"),
              ends_with_lines(1, "good.sh AC - ok\nv.sh AC - unexpected\nc.sh AC - unexpected\n"));

  write("p/input_validators/v.sh", "read n; test \"$n\" = 1 && exit 42; exit 43");
  write("p/output_validators/c.sh", "read n; test \"$n\" = 2 && exit 42; exit 43");
  const ShellResult lax = verify("p");
  EXPECT_THAT(lax, succeeds_saying("input validation accepts a real file with gibberish after it"));
  EXPECT_THAT(lax, succeeds_saying("the checker accepts a real file with gibberish after it"));
}

TEST_F(Defaults, CopiesOfATestArePointedOutButLinksAreNot) {
  kattis("p");
  add_tests("p/data/secret", {1});
  sh("cd p/data/secret; ln -s 1.in 2.in; ln -s 1.ans 2.ans");
  EXPECT_THAT(verify("p").err, Not(HasSubstr("same input")));
  sh("cd p/data/secret; cp 1.in 3.in; cp 1.ans 3.ans");
  EXPECT_THAT(verify("p"), succeeds_saying("secret/3 has the same input as secret/1"));
}

TEST_F(Defaults, AnAcceptedSubmissionBelowTheBestScoreIsPointedOut) {
  kattis("p", "type: scoring\nlimits: {time_limit: 5}\n");
  add_tests("p/data/secret", {1, 2});
  write("p/data/testdata.yaml", "range: 0 100\naccept_score: 40\n");
  EXPECT_THAT(verify("p"), succeeds_saying("scores 80 where the best score is 100"));
}

TEST_F(Defaults, ARegeneratedInputLosesItsOldAnswer) {
  polygon("p", {});
  ASSERT_THAT(sh("casemill gen p && casemill solve p && sed -i 's/say 3/say 4/' p/problem.xml"), succeeds());
  EXPECT_THAT(sh("casemill gen --force p"), succeeds());
  EXPECT_THAT(files_in("p/tests"), ElementsAre("01", "01.a", "02"));
}

TEST_F(Defaults, AFailedRunLeavesNoEarlierReportBehind) {
  add_tests("t", {0});
  write("broken.py", "print(");
  for (const std::string report : {"r.json", "r.html"}) {
    ASSERT_THAT(sh("casemill check -s cat t --report " + report), succeeds());
    EXPECT_THAT(sh("casemill check -s broken.py t --report " + report), fails(2, "does not compile"));
    EXPECT_EQ(read(report), "<no such file>");
  }
  write("notes.json", "{}");
  sh("casemill check -s broken.py t --report notes.json");
  EXPECT_EQ(read("notes.json"), "{}");
}

TEST_F(Defaults, AStressTestThatTestsNothingIsStatusTwo) {
  EXPECT_THAT(sh("casemill stress -s true --reference true --generator echo --seconds 0"),
              fails(2, "never printed anything"));
}

TEST_F(Defaults, SettingsOfOpenBracketsAreRefusedBeforeTheyAreParsed) {
  kattis("p", "a: " + std::string(4 << 20, '['));
  add_tests("p/data/secret", {1});
  EXPECT_THAT(verify("p"), fails(2, "problem.yaml:1:10004: error: this is nested too deep"));
}

}  // namespace

}  // namespace casemill::testing
