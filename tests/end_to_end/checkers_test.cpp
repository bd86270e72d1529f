// How an output is judged: by its tokens, or by each judge's kind of checker.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using namespace std::string_literals;

class Checkers : public Workspace {
 protected:
  Checkers() {
    write("d/1.in", "input\n");
    write("d/1.ans", "answer\n");
  }

  ShellResult compare(const std::string& answer, const std::string& output, const std::string& flags = "") {
    write("d/1.ans", answer);
    write("output", output);
    return sh("casemill check d -s 'cat output' " + flags);
  }

  // `option` says what kind of checker the bash script is.
  ShellResult judge(const std::string& option, const std::string& script, const std::string& flags = "") {
    write("checker.sh", script);
    return sh(fmt::format("casemill check d -s 'echo output' --report r.json {} 'bash checker.sh' {}", option,
                          flags));
  }

  nlohmann::json score() { return read_json("r.json")["files"][0]["score"]; }
};

// Each is "1 2" as some editor would save it.
const std::vector<std::pair<std::string, std::string>> kOddForms{{"\ufeff1 2\n", "a byte-order mark"},
                                                                 {"\xff\xfe\x31\0 \0\x32\0"s, "UTF-16"},
                                                                 {"1\u00a02\n", "a no-break space"},
                                                                 {"1 \xa0\x32\n", "a no-break space"},
                                                                 {"1 2\n\x1a", "a Ctrl-Z byte"}};

TEST_F(Checkers, OnlyAsciiSpacesSeparateASolutionsTokens) {
  EXPECT_THAT(compare("1 2\n", " \t1\v\f\r\n2"), succeeds());
  for (const auto& [text, oddity] : kOddForms)
    EXPECT_THAT(compare("1 2\n", text), reports("\tWA\t")) << oddity;
  EXPECT_THAT(compare("voil\u00e0\n", "voil\xc3\n"), reports("\tWA\t"));
}

TEST_F(Checkers, AStoredAnswerInAnOddFormIsReadWithAWarning) {
  for (const auto& [text, oddity] : kOddForms) {
    EXPECT_THAT(compare(text, "1 2\n"),
                succeeds_saying(oddity + ", which casemill overlooks but a judge would not"));
    EXPECT_THAT(compare(text, "1 3\n"), reports("expected \"2\", found \"3\""));
  }
}

TEST_F(Checkers, AToleranceHoldsForTheDecimalsAsWritten) {
  for (const std::string tolerance : {"1e-9", "1e-12", "1e-15", "1e-18"}) {
    const std::string exactly = "0.5" + std::string(std::stoi(tolerance.substr(3)) - 2, '0') + "1";
    EXPECT_THAT(compare("0.5", exactly, "--float-tolerance " + tolerance), succeeds()) << tolerance;
    EXPECT_THAT(compare("0.5", exactly + "0001", "--float-tolerance " + tolerance), reports("\tWA\t"));
  }
  EXPECT_THAT(compare("9007199254740992", "9007199254740993", "--float-tolerance 0"), reports("\tWA\t"));
  EXPECT_THAT(compare("0", "1e-400", "--float-tolerance 1e-6"),
              AllOf(succeeds(), Not(succeeds_saying("warning"))));
  EXPECT_THAT(compare("5", "5", "--float-tolerance 1e6"), fails(2, "is the exponent's minus sign missing?"));
  EXPECT_THAT(compare("5", "5", "--float-tolerance 1"), fails(2, "would let 0 pass"));
}

TEST_F(Checkers, SolveKeepsAnAnswerThatIsWithinTheTolerance) {
  write("d/1.ans", "0.3333\n");
  EXPECT_THAT(sh("casemill solve d -s 'echo 0.33333333' --float-tolerance 1e-4"), succeeds());
  EXPECT_THAT(sh("casemill solve d -s 'echo 0.33333333' --float-tolerance 1e-5"),
              fails(1, "d/1.ans differs"));
  EXPECT_EQ(read("d/1.ans"), "0.3333\n");
}

TEST_F(Checkers, TestlibsPartialCreditIsReadFromItsMessage) {
  for (const auto& [credit, status] : {std::pair{0, 0}, {3, 3}, {50, 50}, {20, 70}}) {
    EXPECT_THAT(
        judge("--checker", fmt::format("echo 'partially correct ({}) so so' >&2; exit {}", credit, status)),
        AllOf(reports("\tWA\t"), reports("partial credit"), reports("so so")));
    EXPECT_EQ(score(), credit);
  }
  EXPECT_THAT(judge("--checker", "echo 'points 12.5 nearly' >&2; exit 7"), reports("\tWA\t"));
  EXPECT_EQ(score(), 12.5);
  EXPECT_THAT(judge("--checker", "printf 'ok it says\npoints 3\n' >&2"), succeeds());
}

TEST_F(Checkers, ACmsCheckerGivesItsScoreOnStandardOutput) {
  EXPECT_THAT(judge("--cms-checker", "echo 1.0"), succeeds());
  EXPECT_THAT(judge("--cms-checker", "echo 0.25; echo $(cat \"$@\") >&2"),
              reports("\tWA\t-\tthe checker scores it 0.25: input answer output\n"));
  EXPECT_EQ(score(), 0.25);
  for (const std::string broken : {"true", "echo fine", "echo nan", "echo -1", "echo 50", "echo 1; exit 1"})
    EXPECT_THAT(judge("--cms-checker", broken), fails(2, "the checker failed")) << broken;
}

TEST_F(Checkers, ACmsCheckerGivenAsTestlibsIsRefused) {
  EXPECT_THAT(judge("--checker", "echo 0.0; echo translate:wrong >&2"), fails(2, "use --cms-checker"));
  EXPECT_THAT(judge("--checker", "echo 1.0"), succeeds());
  EXPECT_THAT(judge("--checker", "echo 0 differences"), succeeds());
}

TEST_F(Checkers, ValidatorArgumentsComeAfterThePaths) {
  EXPECT_THAT(judge("--output-validator", "echo \"$(cat $1)|$#|$4|$5\" > $3/judgemessage.txt; exit 43",
                    "--validator-args \"--strict 'two words'\""),
              reports(": input|5|--strict|two words\n"));
  EXPECT_THAT(judge("--checker", "true", "--validator-args x"), fails(2, "--output-validator"));
}

TEST_F(Checkers, AReasonIsShownWhereverItWasWritten) {
  EXPECT_THAT(judge("--output-validator", "touch $3/judgemessage.txt; echo 'bad index' >&2; kill -ABRT $$"),
              AllOf(fails(2, "SIGABRT"), fails(2, "bad index")));
  EXPECT_THAT(judge("--output-validator", "mkfifo $3/judgemessage.txt; echo 'no path' >&2; exit 43"),
              reports("rejects it: no path\n"));
  EXPECT_THAT(judge("--checker", "echo 'not a tree'; exit 1"), reports("rejects it: not a tree\n"));
}

TEST_F(Checkers, ACheckerThatCrashesInAThreadAcceptsNothing) {
  write("threaded.py", "import threading\nthreading.Thread(target=lambda: int('output')).start()");
  EXPECT_THAT(sh("casemill check d -s 'echo output' --checker threaded.py"),
              AllOf(fails(2, "the checker failed"), fails(2, "ValueError")));
  EXPECT_THAT(judge("--checker", "echo 'ok 1 line: Segmentation fault' >&2"), succeeds());
}

TEST_F(Checkers, ACheckerThatRefusesAPartLeavesTheVerdictAlone) {
  write("p.toml", "[input]\ncases = 'count'\ncase = ['k']\n");
  sh("{ echo 8; seq 8; } > d/1.in; seq 8 > d/1.ans");
  EXPECT_THAT(
      judge("--checker", "read cases < $1; ((cases == 8)) && exit 1; echo too few >&2; exit 3", "-p p.toml"),
      AllOf(reports("d/1.in\tWA\t-\t"), fails(1, "could not be judged"), fails(1, "too few")));
}

TEST_F(Checkers, AWrongAnswerWithNoCaseNamesItsLine) {
  EXPECT_THAT(compare("1\n2\n3\n", "1\n2\n4\n"), reports("expected \"3\", found \"4\" on line 3\n"));
  EXPECT_THAT(compare("1\n2\n3\n", "1 2 4\n"), reports("on line 1 of the output and line 3 of the answer\n"));
}

}  // namespace
}  // namespace casemill::testing
