// Which folder may include which. docs/architecture.md gives the reasons.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

namespace casemill::testing {
namespace {

namespace fs = std::filesystem;
using Folders = std::set<std::string>;

// Each layer, with the others that it may include. Those bring their own along.
std::map<std::string, Folders> list_layers() {
  const std::vector<std::pair<std::string, Folders>> from_the_bottom{
      {"solvers", {}},
      {"io/base", {}},
      {"io/text", {"io/base"}},
      {"io/process", {"io/base"}},
      {"io/cache", {"io/base"}},
      {"io/archive", {"io/base"}},
      {"io/files", {"io/archive"}},
      {"io/shards", {"io/base"}},
      // Nothing that reads or solves an input knows of programs.
      {"pipeline/result", {"io/text", "io/files"}},
      {"pipeline/checktestdata", {"pipeline/result"}},
      {"pipeline/expression", {"solvers", "pipeline/result"}},
      {"pipeline/problem", {"pipeline/expression"}},
      {"pipeline/cases", {"pipeline/problem"}},
      {"pipeline/flow", {"pipeline/cases"}},
      {"pipeline/games", {"pipeline/cases"}},
      {"pipeline/answers", {"pipeline/flow", "pipeline/games"}},
      {"pipeline/validate", {"pipeline/answers"}},
      {"pipeline/gen", {"pipeline/answers"}},
      // Running one program, and then one test. None of these knows of packages.
      {"pipeline/schedule", {"io/process"}},
      {"pipeline/programs", {"pipeline/schedule", "pipeline/result", "io/cache"}},
      {"pipeline/checkers", {"pipeline/programs", "pipeline/answers"}},
      {"pipeline/validators", {"pipeline/programs", "pipeline/checktestdata", "pipeline/validate"}},
      {"pipeline/run", {"pipeline/checkers"}},
      {"pipeline/split", {"pipeline/run"}},
      {"pipeline/trace", {"pipeline/split"}},
      {"pipeline/judge", {"pipeline/split"}},
      {"pipeline/stress", {"pipeline/judge", "pipeline/validate", "pipeline/gen"}},
      // Only the finder knows of formats. What runs a package sees the model alone.
      {"pipeline/package", {"pipeline/run", "pipeline/validators"}},
      {"pipeline/formats", {"pipeline/package", "pipeline/gen"}},
      {"pipeline/find", {"pipeline/formats", "io/shards"}},
      {"pipeline/plan", {"pipeline/package", "pipeline/judge"}},
      {"pipeline/tasks", {"pipeline/plan", "pipeline/trace"}},
      {"pipeline/verify", {"pipeline/plan"}},
      {"pipeline/grade", {"pipeline/verify", "pipeline/find"}},
      {"pipeline/harden", {"pipeline/plan", "pipeline/stress"}},
      {"pipeline/export", {"pipeline/plan"}},
      {"pipeline/report", {"pipeline/result", "io/shards"}},
      {"pipeline/options", {"pipeline/report", "pipeline/trace"}},
      {"pipeline/commands",
       {"pipeline/options", "pipeline/tasks", "pipeline/grade", "pipeline/harden", "pipeline/export"}},
      {"pipeline/cli", {"pipeline/commands"}}};
  std::map<std::string, Folders> all;
  for (const auto& [layer, direct] : from_the_bottom) {
    Folders allowed = direct;
    for (const std::string& lower : direct) allowed.insert(all.at(lower).begin(), all.at(lower).end());
    all[layer] = allowed;
  }
  return all;
}

const std::map<std::string, Folders>& layers() {
  static const auto all = list_layers();
  return all;
}

// "" for a path in no layer.
std::string layer_of(const std::string& path) {
  for (const auto& [layer, allowed] : layers()) {
    if (path.starts_with(layer + '/') && path.find("..") == std::string::npos) return layer;
  }
  return "";
}

// What is wrong with that line of that file, or "".
std::string fault_in(const std::string& file, const std::string& line) {
  const std::string layer = layer_of(file);
  if (layer.empty()) return file + " is in no layer";
  const std::size_t open = line.find_first_of("\"<");
  if (!line.starts_with("#include") || open == std::string::npos) return "";
  const std::string header = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
  const std::string used = layer_of(header);
  const bool is_not_ours = used.empty() && (line[open] == '<' || header.ends_with(".inc"));
  if (is_not_ours || used == layer || layers().at(layer).contains(used)) return "";
  return file + " may not include " + header;
}

TEST(Layers, NoIncludeGoesAgainstThem) {
  Folders faults;
  Folders seen;
  for (const char* top : {"io", "pipeline", "solvers"}) {
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(CASEMILL_SOURCE_DIR) / top)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
      const std::string file = entry.path().lexically_relative(CASEMILL_SOURCE_DIR);
      seen.insert(layer_of(file));
      std::ifstream source(entry.path());
      for (std::string line; std::getline(source, line);) faults.insert(fault_in(file, line));
    }
  }
  EXPECT_THAT(faults, ::testing::ElementsAre(""));
  EXPECT_EQ(seen.size(), layers().size());
}

TEST(Layers, AnIncludeAgainstThemIsCaughtHoweverItIsSpelled) {
  EXPECT_EQ(fault_in("pipeline/games/x.h", "#include \"pipeline/cases/walker.h\""), "");
  for (const std::string header :
       {"\"pipeline/flow/chunk.h\"", "<pipeline/flow/chunk.h>", "\"../flow/chunk.h\"",
        "\"pipeline/games/../flow/chunk.h\"", "\"io/process/warden.h\""})
    EXPECT_NE(fault_in("pipeline/games/x.h", "#include " + header), "") << header;
  EXPECT_NE(fault_in("pipeline/new/x.h", ""), "");
}

}  // namespace
}  // namespace casemill::testing
