// The olympiads' formats: CMS, TPS and sinol.
#include <fmt/format.h>

#include <array>

#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

// Gives half of the points for an output that ends in a question mark.
const std::string kCmsChecker =
    R"sh(case $(cat $3) in $(cat $2)) echo 1;; $(cat $2)\?) echo 0.5;; *) echo 0;; esac)sh";

class Cms : public PackageWorkspace {
 protected:
  Cms() {
    write("t/task.yaml", "name: twice\ntime_limit: 5\nmemory_limit: 256\ninfile: ''\noutfile: ''\n");
    write("t/gen/GEN", "#ST: 30\n#COPY: gen/one\n2\n#ST: 70\n30 # large\n");
    write("t/gen/one", "1\n");
    write("t/gen/generator.sh", "echo $1\n");
    write("t/gen/validator.sh", "read n <$1 && [ $n -lt $((20 * $2)) ]\n");
    write("t/sol/solution.sh", kDoubles);
  }
};

TEST_F(Cms, SolveWritesTheInputsAndTheOutputs) {
  EXPECT_THAT(sh("casemill solve -q t && cat t/input/input[012].txt t/output/output[012].txt"),
              prints("1\n2\n30\n2\n4\n60\n"));
}

TEST_F(Cms, TheValidatorIsToldTheSubtask) {
  EXPECT_THAT(sh("casemill validate t"), succeeds());
  write("t/gen/one", "30\n");
  EXPECT_THAT(sh("casemill validate t"), fails(1, "input0.txt: error"));
}

TEST_F(Cms, ASubtaskScoresAsItsWorstTestAndChecksBind) {
  write("t/check/checker.sh", kCmsChecker);
  write("t/sol/unsure.sh",
        "# @check-accepted: subtask0\n# @check-partial-score: *1\n" + doubles_but("30", "echo '60?'"));
  write("t/sol/wrong.sh", "# @check-accepted: *\n" + doubles_but("1", "echo 0"));
  EXPECT_THAT(verify("t"),
              ends_with_lines(1, "solution.sh AC 100 ok\nunsure.sh WA 65 ok\nwrong.sh WA 70 unexpected\n"));
  write("class/a.py", "n = int(input())\nprint('60?' if n == 30 else 2 * n)");
  EXPECT_THAT(sh("casemill grade t class").out, HasSubstr("\t65"));
}

TEST_F(Cms, FilesAreNamedUnlessTheTaskSaysOtherwise) {
  write("t/task.yaml", "time_limit: 5\n");
  write("t/sol/solution.sh", "read n <input.txt; echo $((2 * n)) >output.txt\n");
  EXPECT_THAT(sh("casemill solve -q t && cat t/output/*"), prints("2\n4\n60\n"));
}

TEST_F(Cms, AGraderJoinsEachSolution) {
  write("t/sol/grader.c",
        "#include <stdio.h>\n#include \"twice.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", "
        "twice(n)); }");
  write("t/sol/twice.h", "int twice(int);");
  write("mine.c", "#include \"twice.h\"\n#ifdef EVAL\nint twice(int n) { return 2 * n; }\n#endif");
  EXPECT_THAT(sh("casemill check -s mine.c t"), succeeds());
}

TEST_F(Cms, AManagerTalksToEachProcess) {
  write("t/task.yaml", "time_limit: 5\nnum_processes: 2\n");
  write("t/check/manager.sh", R"(exec 3>$2 4<$1 5>$4 6<$3; read n <input.txt
    echo $n >&3; read a <&4; echo $a >&5; read b <&6; [ "$b" = $((4 * n)) ] && echo 1 || echo 0)");
  write("t/sol/dies.sh", "# @check-runtime-error: *\nexit 1\n");
  write("t/sol/wrong.sh", doubles_but("60", "echo 0"));
  EXPECT_THAT(verify("t"),
              ends_with_lines(0, "dies.sh RTE 0 ok\nsolution.sh AC 100 ok\nwrong.sh WA 30 ok\n"));
}

TEST_F(Cms, CasesGenComesFirst) {
  write("t/gen/cases.gen",
        ": GEN default gen/generator.sh N\n: SUBTASK 10 easy\n5\n: SUBTASK 20\n: STDEP easy\n: RUN default "
        "6\n");
  write("t/sol/wrong.sh", doubles_but("5", "echo 0"));
  EXPECT_THAT(verify("t"), ends_with_lines(0, "solution.sh AC 30 ok\nwrong.sh WA 0 ok\n. - - skipped\n"));
  write("t/gen/cases.gen", ": SUBTASC 10\n");
  EXPECT_THAT(verify("t"), fails(2, "t/gen/cases.gen:1: error: unknown command"));
}

class Tps : public PackageWorkspace {
 protected:
  Tps() {
    write(
        "t/problem.json",
        R"({"name": "twice", "type": "Batch", "time_limit": 5, "has_grader": false, "has_checker": false})");
    write("t/subtasks.json", R"({"subtask_sensitive_validators": ["v.sh {subtask}"],
      "subtasks": {"small": {"score": 25}, "large": {"score": 75}}})");
    write("t/solutions.json", R"({"good.sh": {"verdict": "model_solution"},
      "weak.sh": {"verdict": "incorrect", "except": {"small": "correct"}}})");
    write("t/gen/data",
          "@testset edge\nmanual one\n@subtask small\n@include edge\nsay 2\n@subtask large\n@include "
          "small\nsay 30\n");
    write("t/gen/manual/one", "1\n");
    write("t/gen/say.sh", "echo $1\n");
    write("t/validator/v.sh", "read n && [ \"$n\" -ge 0 ] && { [ $1 = large ] || [ $n -lt 10 ]; }\n");
    write("t/solution/good.sh", kDoubles);
    write("t/solution/weak.sh", doubles_but("30", "echo 0"));
  }
};

TEST_F(Tps, SolveWritesTheTestsAndTheirMapping) {
  EXPECT_THAT(sh("casemill solve -q t && cd t/tests && grep '' *.out && cat mapping"),
              prints("0-01.out:4\n1-01.out:60\nedge-01.out:2\n"
                     "small edge-01\nsmall 0-01\nlarge edge-01\nlarge 0-01\nlarge 1-01\n"));
}

TEST_F(Tps, VerdictsAndValidatorsGoBySubtask) {
  EXPECT_THAT(verify("t"), ends_with_lines(0, "good.sh AC 100 ok\nweak.sh WA 25 ok\n"));
  write("t/gen/manual/one", "30\n");
  EXPECT_THAT(
      verify("t"),
      ends_with_lines(1, "good.sh AC 100 ok\nweak.sh WA 0 unexpected\nedge-01.in INVALID - unexpected\n"));
}

TEST_F(Tps, ItsCheckerPrintsTheVerdictAndExitsWithZero) {
  write("t/problem.json", R"({"time_limit": 5, "has_grader": false})");
  write("t/checker/checker.cpp", "extern \"C\" int puts(const char*);\nint main() { puts(\"0\"); }\n");
  EXPECT_THAT(sh("casemill check -s 'bash t/solution/good.sh' t").out, HasSubstr("WA"));
}

TEST_F(Tps, AScriptMayWriteTheListOfTests) {
  sh("cd t/gen; { echo 'print(\"\"\"'; cat data; echo '\"\"\")'; } >data.py; rm data");
  EXPECT_THAT(verify("t"), ends_with_lines(0, "good.sh AC 100 ok\nweak.sh WA 25 ok\n"));
}

class Sinol : public PackageWorkspace {
 protected:
  Sinol() {
    write("dwa/config.yml", "time_limit: 5000\nmemory_limit: 262144\n");
    write("dwa/prog/dwaingen.sh",
          "for test in 0a:1 1a:2 2a:3 3a:4 3b:5; do echo ${test#*:} >dwa${test%:*}.in; done\n");
    write("dwa/prog/dwainwer.sh", "[[ $1 = dwa*.in ]] && [[ $(cat) = [1-5] ]]\n");
    write("dwa/prog/dwa.sh", kDoubles);
    write("dwa/prog/dwab1.sh", doubles_but("5", "echo '10?'"));
  }
};

TEST_F(Sinol, SolveWritesWhatTheGeneratorAndTheSolutionMake) {
  EXPECT_THAT(sh("casemill solve -q dwa && cat dwa/in/dwa3b.in dwa/out/*"), prints("5\n2\n4\n6\n8\n10\n"));
}

TEST_F(Sinol, TheLastGroupsGetThePointsThatDoNotDivide) {
  EXPECT_THAT(verify("dwa"), ends_with_lines(0, "dwa.sh AC 100 ok\ndwab1.sh WA 66 ok\n"));
}

TEST_F(Sinol, ItsCheckerPrintsTheVerdictAndExpectedScoresBind) {
  write(
      "dwa/prog/dwachk.sh",
      R"sh(case $(cat $2) in $(cat $3)) echo OK;; $(cat $3)\?) printf 'OK\nunsure\n25\n';; *) echo WRONG;; esac)sh");
  const auto expecting = [&](const std::string& points) {
    write("dwa/config.yml",
          "time_limit: 5000\nsinol_expected_scores: {dwab1.sh: {expected: {3: {status: OK, points: " +
              points + "}}}}");
    return verify("dwa");
  };
  EXPECT_THAT(expecting("9"), ends_with_lines(0, "dwa.sh AC 100 ok\ndwab1.sh WA 75 ok\n"));
  EXPECT_THAT(expecting("10"), ends_with_lines(1, "dwa.sh AC 100 ok\ndwab1.sh WA 75 unexpected\n"));
  EXPECT_THAT(sh("casemill check -s 'echo 0' dwa"), reports("WA"));
}

TEST_F(Sinol, AnInteractorGetsDescriptors) {
  write("dwa/prog/dwasoc.sh",
        R"(read n; echo $n >&$3; read a <&$2 || exit 141; [ "$a" = $((2 * n)) ] && echo OK || echo WRONG)");
  write("dwa/prog/dwab2.sh", "read n\n");
  EXPECT_THAT(verify("dwa"), ends_with_lines(0, "dwa.sh AC 100 ok\ndwab1.sh WA 66 ok\ndwab2.sh WA 0 ok\n"));
}

using OtherJudges = PackageWorkspace;

TEST_F(OtherJudges, EachIsRefusedByNameAndTheRestIsJudged) {
  const std::vector<std::array<std::string, 3>> judges{
      {"DMOJ", "init.yml", "test_cases: []"}, {"Rime", "PROBLEM", "problem(time_limit=1)"},
      {"UOJ", "problem.conf", "n_tests 1"},   {"rbx", "problem.rbx.yml", "name: a"},
      {"pisek", "config", "[task]\nname=a"},  {"tcframe", "spec.cpp", "#include <tcframe/spec.hpp>"}};
  for (const auto& [name, file, text] : judges) {
    write(fmt::format("c/{}/{}", name, file), text);
    add_tests("c/" + name + "/tests", {1});
  }
  add_tests("c/plain", {1});
  const ShellResult result = sh("casemill check -s 'echo 2' c");
  EXPECT_THAT(result.err, HasSubstr("c/plain/1.in"));
  for (const auto& [name, file, text] : judges) EXPECT_THAT(result, fails(2, "the format of " + name));
  EXPECT_THAT(sh("casemill check -s 'echo 2' --as-folder c"), succeeds_saying("7 files passed"));
}

}  // namespace

}  // namespace casemill::testing
