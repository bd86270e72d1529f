// Each form of input that is accepted, and each error, through the real binary.
#include <fmt/format.h>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using namespace std::string_literals;

class Input : public Workspace {
 protected:
  // As a file and through a pipe.
  void expect_answers(const std::string& input, const std::string& answers,
                      const std::string& problem = "ninja8") {
    write("x.in", input);
    EXPECT_THAT(
        sh(fmt::format("casemill solve -p {0} --stdout x.in && cat x.in | casemill solve -p {0}", problem)),
        prints(answers + answers))
        << input.substr(0, 60);
  }
};

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : ascii) bytes += big_endian ? std::string{0, letter} : std::string{letter, 0};
  return bytes;
}

TEST_F(Input, TheSamplesOfTheCoreProblems) {
  expect_answers("2 1 1 1 2", "Tom Wins\nHanks Wins\n", "qcj6");
  expect_answers("[3,1,2]", "Bimal\n", "towers");
  expect_answers("1 2 2 3", "1\n");
}

TEST_F(Input, HoweverAFileWasSavedItGivesTheCleanFilesAnswers) {
  for (const std::string& input :
       {"2\r\n2\r\n2 3\r\n2\r\n5 5\r\n"s, "2\r2\r2 3\r2\r5 5"s, "\n\n 2\t2\f2   3\n\n\n2\v5 5 \n\n"s,
        "\xef\xbb\xbf" + kTwoCases, utf16(kTwoCases, false), utf16(kTwoCases, true),
        "2\u00a02 2\u00a0 3 2 5\xa0"
        "5"s,
        kTwoCases + '\x1a', "2 2 2 3 2 5 5\x1a"s, "+2 002 2 +03 2 5 05"s, "[2,3]\n[5, 5]\n"s,
        "\xef\xbb\xbf \n[ 2 ,3 ][5,5]"s, utf16("[2,3]\r\n[5,5]", false)}) {
    expect_answers(input, kTwoAnswers);
  }
}

TEST_F(Input, LargeFilesInEachFormGiveTheSameAnswers) {
  const std::string clean = "2\n200001\n" + repeated("123 ", 200'001) + "\n2\n5 5\n";
  for (const std::string& input :
       {clean, "\xef\xbb\xbf" + clean + '\x1a', utf16(clean, false),
        "2 200001" + repeated("\u00a0123", 200'001) + " 2 5 5", "[" + repeated("123,", 200'000) + "123][5,5]",
        std::string(3 << 20, '\n') + clean + std::string(3 << 20, ' ')}) {
    expect_answers(input, "200001\n0\n");
  }
}

TEST_F(Input, EmptyListsNoCasesAndTheLargestValue) {
  expect_answers("0\n", "");
  expect_answers("2\n0\n\n1\n18446744073709551615\n", "0\n1\n");
  expect_answers("[]", "0\n");
  expect_answers("", "", "uva-10404");
  write("none.in", "0");
  EXPECT_THAT(sh("casemill solve -p ninja8 none.in && wc -c < none.ans"), prints("0\n"));
}

TEST_F(Input, FilesThatEndAroundAPageBoundary) {
  for (const std::size_t size : {4095, 4096, 4097, (1 << 20) - 1, 1 << 20, (1 << 20) + 1, (16 << 20) + 1}) {
    expect_answers("1 2 1234" + std::string(size - 12, ' ') + "1234", "0\n");
  }
}

TEST_F(Input, EachErrorIsLocatedAndWritesNoAnswer) {
  const std::vector<std::pair<std::string, std::string>> errors{
      {"Test data\n1\n1\n1\n", R"(1:1: error: expected the number of cases, found "Test")"},
      {"2\n1\n1\n2\n5 1e9\n", R"(5:3: error: case 2: expected an integer, found "1e9")"},
      {"1\n1\n1,000\n", R"(3:1: error: case 1: expected an integer, found "1,000")"},
      {"1\r\n1\r\n2.5\r\n", R"(3:1: error: case 1: expected an integer, found "2.5")"},
      {"1 1 -3", R"(1:5: error: case 1: expected an integer, found "-3", which is negative)"},
      {"1 1 18446744073709551616",
       R"(1:5: error: case 1: expected an integer, found "18446744073709551616", which overflows)"},
      {"1 1 7\0"s, R"(1:5: error: case 1: expected an integer, found "7\x00", which holds a NUL byte)"},
      {"1 1 \x1b[2J", R"(1:5: error: case 1: expected an integer, found "\x1b[2J")"},
      {"1 2 7\x1a 7", R"(1:5: error: case 1: expected an integer, found "7\x1a")"},
      {"1 1 " + std::string(5 << 20, '0'), "1:5: error: case 1: expected an integer, found \"" +
                                               std::string(40, '0') +
                                               "...\", which is longer than 4096 bytes"},
      {"", "1:1: error: expected the number of cases, but the file is empty"},
      {"1\n2\n4 0\n", "3:3: error: case 1: expected a tower of at least 1, found 0"},
      {"3\n1\n1\n", "4:1: error: expected 3 cases, but the file ends after 1"},
      {"1\n18446744073709551615\n1 2",
       "3:4: error: case 1 declares 18446744073709551615 values, but the file ends after 2"},
      {"1\n1\n1\n9\n", R"(4:1: error: expected the end of the file after 1 case, found "9")"},
      {"[1,000]", R"(1:4: error: case 1: expected an integer with no leading zero, found "000")"},
      {"[1 2]", R"(1:4: error: case 1: expected "," or "]", found "2")"},
      {"[1]\n[2,", "2:4: error: case 2: expected an integer, but the file ends"},
      {utf16("1\n1\nx", false), R"(3:1: error: case 1: expected an integer, found "x")"},
      {"1\n300001\n" + repeated("7\n", 300'000) + " x",
       R"(300003:2: error: case 1: expected an integer, found "x")"}};
  for (const auto& [input, message] : errors) {
    write("data/x.in", input);
    EXPECT_THAT(sh("casemill solve -p towers data"), fails(1, "data/x.in:" + message));
    EXPECT_THAT(sh("cat data/x.in | casemill solve -p towers"), fails(1, "<stdin>:" + message));
    EXPECT_THAT(files_in("data"), ElementsAre("x.in"));
  }
}

TEST_F(Input, StandardOutputHoldsTheAnswersBeforeAFailure) {
  const ShellResult result = sh("echo 3 2 2 3 2 5 5 1 x | casemill solve -p ninja8");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, kTwoAnswers);
}

TEST_F(Input, AnswersComeWhileThePipeIsStillOpen) {
  EXPECT_THAT(sh(R"(coproc casemill solve -q -p ninja8
                    echo 2 2 2 3 >&"${COPROC[1]}"
                    read -t 60 answer <&"${COPROC[0]}" && echo "$answer")"),
              prints("1\n"));
}

TEST_F(Input, IgnoreExtraAnswersTheDeclaredCases) {
  EXPECT_THAT(sh("{ echo 1 2 2 3; yes junk; } | casemill solve -p ninja8 --ignore-extra"), prints("1\n"));
}

TEST_F(Input, OutputIsTheSameForAnyJobsAndKernel) {
  ASSERT_THAT(sh("casemill gen -p qcj6 -o d --files 3 --size 1M && cat d/*.ans > expected"), succeeds());
  EXPECT_THAT(sh(R"(for jobs in 1 2 8; do for kernel in '' scalar; do
                      CASEMILL_KERNEL=$kernel casemill solve -p qcj6 -j $jobs --stdout d | cmp - expected || exit
                    done; done)"),
              succeeds());
}

TEST_F(Input, AHeapOutOfReachFailsOnlyItsFileWithStatusTwo) {
  write("d/1.in", "1 1000000000000");
  write("d/2.in", "1 3");
  EXPECT_THAT(sh("casemill solve -p cses-grundys-game d"),
              fails(2, "the largest heap that can be answered is 2000000"));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in", "2.ans", "2.in"));
}

}  // namespace
}  // namespace casemill::testing
