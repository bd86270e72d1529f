#pragma once

#include <optional>
#include <string>

#include "io/base/stopwatch.h"
#include "io/shards/sharding.h"
#include "pipeline/cases/walker.h"
#include "pipeline/cli/shared_options.h"
#include "pipeline/games/case_solver.h"

namespace casemill::cli {

// What the options of a command that works on many files resolve to. Making one sets the log's verbosity and
// loads the problem, and writes nothing. Throws io::Error.
struct Settings {
  // `given` must outlive the settings.
  Settings(std::string_view name, const Arguments& given);

  [[nodiscard]] Reading reading() const;
  // Null without a game.
  [[nodiscard]] std::unique_ptr<CaseSolver> make_solver() const;
  // The path that an option names, with this shard's number in place of "{shard}".
  [[nodiscard]] std::string output_path(std::string_view option) const;

  const io::Stopwatch since_start;
  const std::string_view command;
  const Arguments& arguments;
  const io::Kernel& kernel;
  int jobs = 1;
  std::optional<io::Shard> shard;
  std::optional<Problem> problem;
};

}  // namespace casemill::cli
