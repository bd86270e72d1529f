// Interactive and multi-pass problems.
#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

const std::string kGoodLine = "good.sh AC - ok\n";

class Dialogues : public PackageWorkspace {
 protected:
  Dialogues() {
    write("interactor.sh",
          "cat \"$1\"; read reply; echo $reply >\"$2\"; [ \"$reply\" -gt 0 ] || { echo wrong answer >&2; "
          "exit 1; }\n");
    write("mine.sh", kDoubles);
  }

  void interactive(const std::string& settings) const {
    kattis("p", settings);
    add_tests("p/data/secret", {2, 3});
    write("p/output_validators/ask.sh",
          "cat \"$1\"; read reply; [ \"$reply\" = \"$(cat \"$2\")\" ] && exit 42; "
          "echo got $reply >\"$3/judgemessage.txt\"; exit 43\n");
  }
};

TEST_F(Dialogues, TheSideThatFailsFirstDecides) {
  interactive("validation: custom interactive\nlimits: {time_limit: 30}\n");
  write("p/submissions/wrong_answer/then_spins.sh", "read n; echo 0; " + kSpins);
  write("p/submissions/wrong_answer/then_crashes.sh", "read n; echo 0; read more || exit 1\n");
  write("p/submissions/wrong_answer/silent.sh", "");
  write("p/submissions/run_time_error/at_once.sh", "exit 1\n");
  write("p/submissions/run_time_error/afterwards.sh", kDoubles + "cat; exit 1\n");
  write("p/submissions/accepted/talkative.sh", kDoubles + "head -c 3000000 /dev/zero\n");
  for (const std::string jobs : {"1", "4"}) {
    EXPECT_THAT(verify("p -j " + jobs),
                ends_with_lines(
                    0, kGoodLine + "talkative.sh AC - ok\nafterwards.sh RTE - ok\nat_once.sh RTE - ok\n"
                                   "silent.sh WA - ok\nthen_crashes.sh WA - ok\nthen_spins.sh WA - ok\n"));
  }
  EXPECT_THAT(read("lines"), HasSubstr("secret/2: the output validator rejects it: got 0"));
}

TEST_F(Dialogues, TwoSidesThatWaitForEachOtherAreATimeLimit) {
  interactive("validation: custom interactive\nlimits: {time_limit: 0.2, time_safety_margin: 1}\n");
  write("p/submissions/time_limit_exceeded/stuck.sh", "read n; read more\n");
  EXPECT_THAT(verify("p"), ends_with_lines(0, kGoodLine + "stuck.sh TLE - ok\n"));
  EXPECT_THAT(read("lines"), HasSubstr("asleep or waiting for input"));
}

TEST_F(Dialogues, AnInteractorThatCrashesIsNotTheSolutionsFault) {
  interactive("validation: custom interactive\nlimits: {time_limit: 5}\n");
  write("p/output_validators/ask.sh", "kill -SEGV $$\n");
  EXPECT_THAT(verify("p"), ends_with_lines(2, "good.sh JE - unexpected\n"));
}

TEST_F(Dialogues, EachPassGetsTheInputThatTheValidatorMade) {
  kattis("p", "problem_format_version: 2025-09\ntype: multi-pass\nlimits: {time_limit: 5}\n");
  add_tests("p/data/secret", {3});
  const std::string check =
      "read reply; [ $reply = $((2 * $(cat \"$1\"))) ] || exit 43; echo >>\"$3/state\"\n";
  write("p/output_validator/run",
        check + "[ $(wc -l <\"$3/state\") = 2 ] || echo $reply >\"$3/nextpass.in\"; exit 42\n");
  write("p/submissions/wrong_answer/late.sh", doubles_but("6", "echo 0"));
  EXPECT_THAT(verify("p"), ends_with_lines(0, kGoodLine + "late.sh WA - ok\n"));
  EXPECT_THAT(read("lines"), HasSubstr("(in pass 2)"));
  EXPECT_THAT(sh("casemill check -s 'bash p/submissions/wrong_answer/late.sh' p"), reports("(in pass 2)"));
  write("p/output_validator/run", check + "echo 1 >\"$3/nextpass.in\"; exit 42\n");
  EXPECT_THAT(verify("p"), ends_with_lines(2, "good.sh JE - unexpected\nlate.sh JE - unexpected\n"));
  write("p/output_validator/run", "echo 1 >\"$3/nextpass.in\"; exit 43\n");
  EXPECT_THAT(verify("p"), ends_with_lines(2, "good.sh JE - unexpected\nlate.sh JE - unexpected\n"));
}

TEST_F(Dialogues, PolygonsCheckerJudgesWhatTheInteractorWrote) {
  polygon("p", {.solutions = polygon_solution("p", "square", "wrong-answer", kSquares) +
                             polygon_solution("p", "zero", "wrong-answer", "echo 0\n"),
                .assets = R"(<interactor><source path="files/interactor.sh"/></interactor>)"});
  write("p/files/interactor.sh", read("interactor.sh"));
  EXPECT_THAT(verify("p"), ends_with_lines(0, "main.sh AC - ok\nsquare.sh WA - ok\nzero.sh WA - ok\n"));
  EXPECT_THAT(read("lines"), AllOf(HasSubstr("tests/02: the checker rejects it"),
                                   HasSubstr("tests/01: the interactor rejects it")));
  EXPECT_THAT(sh("casemill check -s 'bash p/solutions/square.sh' p"), reports("p/tests/02\tWA"));
}

TEST_F(Dialogues, CheckAndSolveTakeAnInteractorOutsideAPackage) {
  write("d/1.in", "3\n");
  const std::string flags = " d --interactor 'bash interactor.sh' -s ";
  EXPECT_THAT(sh("casemill check" + flags + "'bash mine.sh'"), succeeds());
  EXPECT_THAT(sh("casemill check" + flags + "'echo 0'"),
              reports("d/1.in\tWA\t-\tthe interactor rejects it: wrong answer"));
  EXPECT_THAT(sh("casemill solve" + flags + "false"), fails(1, "RTE"));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
  EXPECT_THAT(sh("casemill solve" + flags + "'bash mine.sh' && cat d/1.ans"), prints("6\n"));
  EXPECT_THAT(sh("casemill check" + flags + "'echo 7'"), reports("expected \"6\", found \"7\""));
  EXPECT_THAT(sh("casemill check" + flags + "true --input-file x"), fails(2, "--input-file"));
}

TEST_F(Dialogues, AKattisPackageGetsEmptyAnswersAndForceNeverEmptiesOne) {
  interactive("validation: custom interactive\nlimits: {time_limit: 5}\n");
  write("p/output_validators/ask.sh", "cat \"$1\"; read reply; exit 42\n");
  EXPECT_THAT(sh("rm p/data/secret/2.ans; casemill solve -q --force p && cat p/data/secret/[23].ans"),
              prints("6\n"));
}

}  // namespace
}  // namespace casemill::testing
