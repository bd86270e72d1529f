// What scripts rely on: flags, exit statuses and standard output. These may change only to fix a wrong
// result.
#include <fmt/format.h>

#include <fstream>
#include <map>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using Released = Workspace;

struct Exchange {
  std::string command;
  std::string reply;  // Standard output, then "[status N]" unless that is 0.
};

// A transcript was recorded from its release. Each line that starts with "$ " is a command.
std::vector<Exchange> read_transcript(const std::string& name) {
  std::ifstream file(CASEMILL_SOURCE_DIR "/tests/stored/" + name);
  std::vector<Exchange> exchanges;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("$ ")) {
      exchanges.push_back({line.substr(2)});
    } else {
      exchanges.back().reply += line + '\n';
    }
  }
  return exchanges;
}

// Applies the upgrade steps of CHANGELOG.md.
std::string upgraded(std::string command) {
  const std::string silent_solution = "solve -s true";
  if (const std::size_t at = command.find(silent_solution); at != std::string::npos)
    command.insert(at + silent_solution.size(), " --allow-short");
  return command;
}

TEST_F(Released, TheTranscriptOfVersion100Replays) {
  const std::vector<Exchange> exchanges = read_transcript("transcript-1.0.0.txt");
  ASSERT_GT(exchanges.size(), 70U);
  for (const auto& [command, reply] : exchanges) {
    const bool is_digest = command.starts_with(". digest.sh; digest ");
    if (is_digest && kIsSanitized) continue;  // These take long, and gen has tests of its own.
    const ShellResult result = sh(upgraded(command));
    if (is_digest) {
      // This prints a digest of gen's files if gen succeeds. The bytes may differ between releases.
      EXPECT_THAT(result.out, ::testing::MatchesRegex("[0-9a-f]{32}\n")) << command << '\n' << result.err;
      continue;
    }
    EXPECT_EQ(result.out + (result.status == 0 ? "" : fmt::format("[status {}]\n", result.status)), reply)
        << command << '\n'
        << result.err;
  }
}

TEST_F(Released, EveryFlagOfVersion100IsStillTaken) {
  const std::string common = "-j 1 --report x --stats -q -v --log-file x";
  const std::string spelled_out = "--problem x --jobs 1 --quiet --verbose";
  const std::string running =
      "--time-limit 1 --memory-limit 1 --output-limit 1 --ignore-extra --archive-limit 1";
  const std::string answering = running + " --split --save-failures x --answer-ext x --shard x";
  const std::multimap<std::string, std::string> flags{
      {"solve", fmt::format("-p x -s x -o x -f --stdout --resume --sync {} {}", answering, common)},
      {"solve", spelled_out + " --solution x --output x --force"},
      {"check", fmt::format("-p x -s x --ignore-case --exact --float-tolerance 1 --checker x "
                            "--output-validator x {} {}",
                            answering, common)},
      {"check", spelled_out + " --solution x"},
      {"validate", "-p x --fix --archive-limit 1 --shard x " + common},
      {"validate", spelled_out},
      {"gen", "-p x -o x --seed 1 --files 1 --cases 1 --size 1 -f " + common},
      {"gen", spelled_out + " --output x --force"},
      {"explain", "-p x --case 1"},
      {"explain", "--problem x"},
      {"bench", fmt::format("-p x -s x --repeats 1 --size 1 {} {}", running, common)},
      {"bench", spelled_out + " --solution x"},
      {"report", "-o x"},
      {"report", "--output x"},
      {"problems", "--help"}};
  // The whole command line is parsed before the help is printed.
  ASSERT_THAT(sh("casemill solve --no-such-flag -h"), fails(2, "unknown option"));
  for (const auto& [command, words] : flags)
    EXPECT_THAT(sh(fmt::format("casemill {} {} -h", command, words)), succeeds()) << command << ' ' << words;
}

}  // namespace
}  // namespace casemill::testing
