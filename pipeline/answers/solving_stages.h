#pragma once

// The stages that answer files with the built-in solver. They differ in where the answers go.

#include <string>

#include "pipeline/answers/answer_file.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/flow/stages.h"
#include "pipeline/games/chunk_solver.h"

namespace casemill {

// Solves one file's chunks, and passes its answers on in order.
class SolvingFile : public FileStages {
 public:
  SolvingFile(const Reading& reading, const GameSolver& solver)
      : reading_(reading), solver_(solver), joiner_(solver) {}

  void solve(Chunk& chunk) override;
  void write(Chunk& chunk, const Locate& locate) override;

 protected:
  virtual void deliver(const AnswerText& answers) = 0;

  const Reading& reading_;
  const GameSolver& solver_;

 private:
  AnswerJoiner joiner_;
};

// What solving with this solver needs of the graph.
[[nodiscard]] Stages::Needs solving_needs(const Reading& reading, const GameSolver& solver);

// In each of these, the solver and the layout must outlive the stages.

// Passes all answers to `consume`, one call at a time, file after file.
[[nodiscard]] Stages stream_answers(const Reading& reading, const GameSolver& solver,
                                    std::function<void(std::string_view)> consume);

// Writes each file's answers to its `answer` path.
[[nodiscard]] Stages write_answers(const Reading& reading, const GameSolver& solver,
                                   const WritePolicy& policy);

// Compares each file's answers with its stored ones. A `failures_directory` gets each first failing case.
[[nodiscard]] Stages check_answers(const Reading& reading, const GameSolver& solver,
                                   const Comparison& comparison, std::string failures_directory);

}  // namespace casemill
