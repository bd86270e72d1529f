#pragma once

// The options that most commands have. Every function throws io::Error.

#include <memory>
#include <optional>

#include "io/archive/archive.h"
#include "io/base/stopwatch.h"
#include "io/files/test_file.h"
#include "io/shards/sharding.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/options/arguments.h"
#include "pipeline/problem/problem.h"

namespace casemill::cli {

inline constexpr Option kProblemOption{"problem", 'p', "PROBLEM",
                                       "A built-in problem's name, or the path of a .toml file."};
inline constexpr Option kIgnoreExtraOption{"ignore-extra", 0, "",
                                           "Answer the declared cases, and ignore what follows them."};
inline constexpr Option kAsFolderOption{
    "as-folder", 0, "", "Take problem packages for plain folders of tests, and read none of their settings."};
inline constexpr Option kShardOption{
    "shard", 0, "I/N", "Do share I of N, counting from 1. \"auto\" takes it from Slurm or mpirun."};
inline constexpr Option kSubmissionsOption{
    "submissions", 0, "GLOB", "Judge only these submissions, such as 'accepted/*' or '*.py'.", true};
inline constexpr Option kArchiveLimitOption{"archive-limit", 0, "MIB",
                                            "Refuse an archive that expands past this (default 4096)."};

// -j, the sandbox, the cache, --report, --stats and the log.
[[nodiscard]] Options run_options();
// The same for a command that has no results for each file.
[[nodiscard]] Options run_options_without_reports();
[[nodiscard]] Options joined(std::initializer_list<Options> groups);

struct CommonOptions {
  // Also sets the verbosity of the log, and loads the problem. Before that it calls `expect_usage`, which
  // refuses flags that do not go together.
  CommonOptions(std::string_view command_name, const Arguments& arguments,
                void (*expect_usage)(const Arguments&) = nullptr);

  [[nodiscard]] Reading reading() const {
    return {problem ? &problem->layout : nullptr, &kernel, ignores_extra};
  }
  // Null if there is no game.
  [[nodiscard]] std::unique_ptr<CaseSolver> make_solver() const;

  io::Stopwatch since_start;
  std::string_view command;
  std::vector<std::string> paths;
  const io::Kernel& kernel;
  int jobs = 1;
  std::optional<io::Shard> shard;
  io::UnpackLimits unpacking;
  std::string answer_extension;  // Without its dot.
  bool ignores_packages = false;

  std::optional<Problem> problem;
  std::string problem_name;   // As the user gave it.
  std::string solution_name;  // Likewise.
  bool ignores_extra = false;
  // The problem file and the programs, which no output may replace. Each `name` is the role of the file.
  std::vector<io::NamedPath> own_files;

  bool wants_sandbox = true;
  std::vector<std::string> allowed;  // Paths that programs may read and write. They exist.
  std::uint64_t cache_bytes = 0;     // 0 if the cache is off.

  std::string report;  // This and the next have the number of the shard in place of "{shard}".
  std::string log_file;
  bool shows_stats = false;
  bool is_quiet = false;
};

// The kernel that CASEMILL_KERNEL names, or else the fastest.
[[nodiscard]] const io::Kernel& chosen_kernel();
// Also runs the samples, if the problem comes from a file of the user's.
[[nodiscard]] Problem load_problem(const std::string& name_or_path);
// Says so if some answers rest on a formula that could not be compared with the moves. Call it after solving.
void warn_of_unchecked_pieces(const Problem& problem);
// `advice` is added to the message.
void expect_game(const Problem& problem, std::string_view advice = "");

}  // namespace casemill::cli
