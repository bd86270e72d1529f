#pragma once

// Options that several commands have, and what they resolve to.

#include <initializer_list>

#include "io/text/tokenizer.h"
#include "pipeline/cli/command.h"
#include "pipeline/problem/problem.h"

namespace casemill::cli {

inline constexpr Option kProblemOption{"problem", 'p', "PROBLEM",
                                       "A built-in problem's name, or the path of a .toml file."};
inline constexpr Option kIgnoreExtraOption{"ignore-extra", 0, "",
                                           "Answer the declared cases, and ignore what follows them."};
inline constexpr Option kShardOption{
    "shard", 0, "I/N", "Do share I of N, counting from 1. \"auto\" takes it from Slurm or mpirun."};
inline constexpr Option kArchiveLimitOption{"archive-limit", 0, "MIB",
                                            "Refuse an archive that expands past this (default 4096)."};

// -j, --report, --stats and the log.
[[nodiscard]] Options run_options();
[[nodiscard]] Options joined(std::initializer_list<Options> groups);

// All of these throw io::Error.

// By CASEMILL_KERNEL, or else the fastest.
[[nodiscard]] const io::Kernel& chosen_kernel();
// A user's file has its samples run.
[[nodiscard]] Problem load_problem(const std::string& name_or_path);
void expect_game(const Problem& problem, std::string_view otherwise = "");

}  // namespace casemill::cli
