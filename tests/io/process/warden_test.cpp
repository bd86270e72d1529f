#include "io/process/warden.h"

#include <gmock/gmock.h>

#include <csignal>

#include "io/process/relay.h"

namespace casemill::testing {
namespace {

io::Run shell_run(const std::string& script) {
  return {.command = {"/bin/sh", "-c", script}, .limits = {60, 60, std::uint64_t{1} << 30, 1 << 20}};
}

// Runs two scripts, each of which reads what the other writes.
std::pair<io::RunResult, io::RunResult> interact(const std::string& first, const std::string& second) {
  std::array<io::Warden, 2> wardens;
  {
    const std::array pipes{io::File::pipe(), io::File::pipe()};
    for (const int side : {0, 1}) {
      io::Run run = shell_run(side == 0 ? first : second);
      run.input = &pipes[side].first;
      run.output = &pipes[1 - side].second;
      run.route = io::OutputRoute::kDirect;
      wardens[side].start(run);
    }
  }
  return {wardens[0].finish(), wardens[1].finish()};
}

TEST(Warden, TwoProgramsJoinedByPipesTalkUntilOneEnds) {
  const auto [asker, doubler] = interact("n=1; for i in 1 2 3 4 5; do echo $n; read n; done; echo $n >&2",
                                         "while read n; do echo $((2 * n)); done; exit 7");
  EXPECT_TRUE(asker.succeeded());
  EXPECT_EQ(asker.errors.head, "32\n");
  EXPECT_TRUE(doubler.has_exited());
  EXPECT_EQ(doubler.exit_code, 7);
}

TEST(Warden, AProgramWhoseReaderHasGoneDiesOfSigpipe) {
  const auto [writer, reader] = interact("exec yes", "read line");
  EXPECT_EQ(writer.signal, SIGPIPE);
  EXPECT_TRUE(reader.succeeded());
}

TEST(Warden, OneRunLeavesNothingToTheNext) {
  io::Warden warden;
  io::Run run = shell_run("echo $WORD; echo oh dear >&2; pwd; exit 3");
  run.environment = {"WORD=first"};
  run.directory = "/";
  run.error_signs = {"dear"};
  warden.start(run);
  const io::RunResult first = warden.finish();
  EXPECT_EQ(first.output.head, "first\n/\n");
  EXPECT_EQ(first.error_report, "oh dear\n");
  warden.start(shell_run("echo ${WORD-second}; echo oh dear >&2"));
  const io::RunResult second = warden.finish();
  EXPECT_TRUE(second.succeeded());
  EXPECT_EQ(second.output.head, "second\n");
  EXPECT_EQ(second.error_report, "");
}

std::string alarm_in(std::string_view text, std::size_t cut, std::size_t later_pieces) {
  const std::vector<std::string> error_signs{"later", "panicked at"};
  io::SignScanner scanner(error_signs);
  scanner.scan(text.substr(0, cut));
  for (std::size_t at = cut; at < text.size(); at += later_pieces)
    scanner.scan(text.substr(at, later_pieces));
  return scanner.found();
}

TEST(SignScanner, FindsTheSameAtEveryCut) {
  const std::string noise = std::string(700, '.') + " panicked a\nt\n";
  const std::string report = "main panicked at 7\nlater\n";
  const std::string long_line = noise + std::string(600, 'x') + "panicked at 8";
  for (std::size_t cut = 0; cut <= long_line.size(); ++cut) {
    for (const std::size_t pieces : {1, 10'000}) {
      ASSERT_EQ(alarm_in(noise, cut, pieces), "") << cut;
      ASSERT_EQ(alarm_in(noise + report, cut, pieces), report) << cut;
      ASSERT_EQ(alarm_in(long_line, cut, pieces), std::string(256, 'x') + "panicked at 8") << cut;
    }
  }
  EXPECT_EQ(alarm_in(report + std::string(20'000, '.'), 5, 1000).size(), io::Excerpt::kLongest);
}

}  // namespace
}  // namespace casemill::testing
