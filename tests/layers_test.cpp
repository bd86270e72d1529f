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

Folders operator+(Folders some, const Folders& more) {
  some.insert(more.begin(), more.end());
  return some;
}

// Each layer, with the others that it may include.
std::map<std::string, Folders> list_layers() {
  const Folders io{"io/base", "io/text", "io/process", "io/archive", "io/files", "io/shards"};
  const Folders values = io + Folders{"pipeline/result"};
  // Nothing that reads or solves an input knows of programs.
  const Folders plain{"io/base", "io/text", "io/archive", "io/files", "solvers", "pipeline/result"};
  const Folders reading = plain + Folders{"pipeline/expression", "pipeline/problem", "pipeline/cases"};
  const Folders answering = reading + Folders{"pipeline/flow", "pipeline/games", "pipeline/answers"};
  return {
      {"io/base", {}},
      {"io/text", {"io/base"}},
      {"io/process", {"io/base"}},
      {"io/archive", {"io/base"}},
      {"io/files", {"io/base", "io/archive"}},
      {"io/shards", {"io/base", "io/files"}},
      {"pipeline/checktestdata", plain},
      {"solvers", {}},
      {"pipeline/result", io},
      {"pipeline/expression", plain},
      {"pipeline/problem", plain + Folders{"pipeline/expression"}},
      {"pipeline/cases", reading},
      {"pipeline/flow", reading},
      {"pipeline/games", reading},
      {"pipeline/answers", answering},
      {"pipeline/validate", answering},
      {"pipeline/gen", answering},
      {"pipeline/judge", answering + io},
      {"pipeline/package",
       answering + io +
           Folders{"pipeline/validate", "pipeline/gen", "pipeline/judge", "pipeline/checktestdata"}},
      {"pipeline/stress", answering + io + Folders{"pipeline/validate", "pipeline/gen", "pipeline/judge"}},
      {"pipeline/report", values},
      {"pipeline/cli", answering + io +
                           Folders{"pipeline/validate", "pipeline/gen", "pipeline/judge", "pipeline/package",
                                   "pipeline/stress", "pipeline/report"}}};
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
