#pragma once

#include <span>
#include <string>

#include "pipeline/answers/answer_file.h"
#include "pipeline/flow/stages.h"
#include "pipeline/games/game_solver.h"
#include "pipeline/judge/harness.h"

namespace casemill {

// What to do with a solution's output.
struct SolutionTask {
  enum class Goal {
    kWrite,               // As each file's answer.
    kPrint,               // On standard output, file after file.
    kCheck,               // Against the stored answer, or else the built-in solver's.
    kCheckAgainstSolver,  // Whatever is stored.
    kDiscard,
  };

  Goal goal = Goal::kCheck;
  Reading reading;                     // Without a layout, cases are unknown.
  const GameSolver* solver = nullptr;  // Null without a game.
  WritePolicy policy;
  bool splits = false;
  std::string failures_directory;
};

// Runs the harness's solution on each file, once the graph has checked the file against the layout. With no
// solution, the built-in solver's output is judged in its place, for the sake of a checker.
//
// Requires: the files are regular ones; see spool_streams. The harness outlives the stages.
[[nodiscard]] Stages run_solution(Harness& harness, SolutionTask task);

// Copies standard input and pipes to regular files, which can be read more than once.
void spool_streams(std::span<io::TestFile> files, const io::ScratchDirectory& scratch);

}  // namespace casemill
