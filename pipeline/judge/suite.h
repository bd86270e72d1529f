#pragma once

// What is to be judged, and to what end. Plain values.

#include <span>
#include <string>
#include <vector>

#include "pipeline/answers/answer_file.h"
#include "pipeline/answers/saved_failures.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/judge/rules.h"
#include "pipeline/judge/runner.h"
#include "pipeline/judge/tracer.h"

namespace casemill {

// Every submission is run on every test. `check -s` is a suite with one submission.
struct Suite {
  // A set of rules, with what a package adds to a submission that is a source.
  struct Setting {
    Rules rules;
    std::shared_ptr<const Bundle> additions;  // One without files of its own, or null.
  };

  std::span<io::TestFile> tests;
  // One with no source stands for the built-in solver, whose output then goes before the checker.
  std::vector<ProgramSource> submissions;
  std::vector<Setting> settings;  // At least one.
  // For each test, the index of its setting. If this is empty, all have the first.
  std::vector<std::size_t> test_settings;

  Reading reading;                     // Without a layout, cases are unknown.
  std::string problem;                 // As the user named it.
  const CaseSolver* solver = nullptr;  // Null without a game.
};

// A failing case that has just been saved as STEM.in.
struct SavedCase {
  std::string stem;
  Verdict verdict;
  const Runner& solution;
  const Checker& checker;
};

// What to do with the submissions' outputs.
struct Task {
  enum class Goal {
    kWrite,               // As each test's answer.
    kPrint,               // On standard output, test after test.
    kCheck,               // Against the stored answer, or else the built-in solver's.
    kCheckAgainstSolver,  // Whatever is stored.
    kCheckIfAnswered,     // Against the stored answer, if there is one.
    kDiscard,
  };

  Goal goal = Goal::kCheck;
  WritePolicy policy;
  bool splits = false;
  std::uint64_t trace_budget = kDefaultTraceBudget;
  const SavedFailures* saved = nullptr;  // Gets the failing cases, unless it is null.
  // Unless it is null, hears of each that is saved, and returns an ending for the failure's message.
  std::function<std::string(const SavedCase&, Slot&)> shrink;

  [[nodiscard]] bool makes_answers() const { return goal == Goal::kWrite || goal == Goal::kPrint; }
};

}  // namespace casemill
