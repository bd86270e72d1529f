// The manual's examples are run as they stand.
#include <fmt/format.h>

#include <fstream>
#include <regex>

#include "tests/support/sandbox.h"

namespace casemill::testing {
namespace {

struct Block {
  std::string info;  // What follows the opening fence.
  std::vector<std::string> lines;
};

std::vector<Block> blocks_of(const std::string& page) {
  std::ifstream file(CASEMILL_SOURCE_DIR "/" + page);
  std::vector<Block> blocks;
  bool is_inside = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("```")) {
      is_inside = !is_inside;
      if (is_inside) blocks.push_back({line.substr(3)});
    } else if (is_inside) {
      blocks.back().lines.push_back(line);
    }
  }
  return blocks;
}

class Documentation : public Sandbox {
 protected:
  // A fence such as "```toml mine.toml" is a file. In a "```console" block, each "$ " line is run, and must
  // print the lines that follow it, where "..." is any text. It must fail if and only if it ends in "#
  // fails".
  void follow(const std::string& page) {
    int commands = 0;
    for (const Block& block : blocks_of(page)) {
      if (const std::size_t space = block.info.find(' '); space != std::string::npos)
        write(block.info.substr(space + 1), fmt::format("{}\n", fmt::join(block.lines, "\n")));
      if (block.info != "console") continue;
      ShellResult result;
      for (const std::string& line : block.lines) {
        if (line.starts_with("$ ")) {
          result = sh("exec 2>&1\n" + line.substr(2));
          EXPECT_EQ(result.status != 0, line.ends_with("# fails")) << line << '\n' << result;
          ++commands;
        } else {
          expect_line(result.out, line);
        }
      }
    }
    EXPECT_GT(commands, 0);
  }

  static void expect_line(const std::string& output, std::string_view line) {
    for (std::size_t at = 0; !line.empty();) {
      const std::string_view piece = line.substr(0, line.find("..."));
      at = output.find(piece, at);
      ASSERT_NE(at, std::string::npos) << "expected \"" << piece << "\" in:\n" << output;
      line.remove_prefix(std::min(piece.size() + 3, line.size()));
    }
  }
};

TEST_F(Documentation, TheReadmeWorks) { follow("README.md"); }
TEST_F(Documentation, TheGuideWorks) { follow("docs/guide.md"); }
TEST_F(Documentation, TheWalkThroughOfProblemFilesWorks) { follow("docs/problem-files.md"); }
TEST_F(Documentation, TheClusterPageWorks) { follow("docs/clusters.md"); }

TEST_F(Documentation, TheReferenceHasEveryOption) {
  const std::string reference = sh("cat " CASEMILL_SOURCE_DIR "/docs/commands.md").out;
  const std::string help = sh("for command in solve check validate gen explain bench report problems; do "
                              "casemill $command --help; done")
                               .out;
  const std::regex flag("--[a-z-]+");
  ASSERT_THAT(help, HasSubstr("--force"));
  for (std::sregex_iterator found(help.begin(), help.end(), flag), end; found != end; ++found) {
    EXPECT_NE(reference.find(found->str()), std::string::npos) << found->str();
  }
}

}  // namespace
}  // namespace casemill::testing
