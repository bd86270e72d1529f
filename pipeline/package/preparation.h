#pragma once

// Getting a package ready to judge with: its programs built, and its tests at hand.

#include <atomic>
#include <map>
#include <vector>

#include "pipeline/judge/agenda.h"
#include "pipeline/judge/arbiter.h"
#include "pipeline/judge/precompiled_headers.h"
#include "pipeline/package/package.h"

namespace casemill::package {

// What the packages of one run share.
struct Workshop {
  explicit Workshop(int jobs) : scheduler(jobs), headers(scratch, scheduler.most_slots()) {}

  [[nodiscard]] std::vector<StageTime> stages() const;

  const io::ScratchDirectory scratch;
  Scheduler scheduler;
  PrecompiledHeaders headers;
  // In seconds, summed over slots.
  std::atomic<double> compiling = 0;
  std::atomic<double> generating = 0;
  std::atomic<double> validating = 0;
  std::atomic<double> running = 0;
  std::atomic<double> judging = 0;
};

// A test's files, in the package or in scratch space. A path is empty while there is no such file.
struct ReadyTest {
  std::string input;
  std::string answer;
  std::optional<Finding> fault;      // Why one of them is missing.
  std::optional<Hearing> model_run;  // The model solution's run, if it was to make the answer.
  bool is_generated = false;
  bool had_crlf = false;
};

// Plans the work on an agenda, to which its user adds steps of its own. A member that returns a step plans
// it on its first call. What the step makes may be read by the steps that wait for it, and after run().
//
// It writes nothing into the package. Planning takes one thread, and the const members any.
class Preparation {
 public:
  using Step = Agenda::Step;

  // Only the tests in `wanted` are made ready. With `regenerates`, an input that a generator makes is made
  // again even if it is there. `package` and `workshop` must outlive it.
  Preparation(const Package& package, Workshop& workshop, std::vector<std::size_t> wanted,
              bool regenerates = false);

  [[nodiscard]] const Package& package() const { return package_; }
  [[nodiscard]] Workshop& workshop() const { return workshop_; }
  [[nodiscard]] const io::ScratchDirectory& scratch() const { return scratch_; }
  [[nodiscard]] const std::vector<std::size_t>& wanted() const { return wanted_; }
  [[nodiscard]] Agenda& agenda() { return agenda_; }
  void run(Slot& slot) { slot.drain(agenda_); }

  Step build(const ProgramSource& source);
  // Its verdict is kMissing if a file of it is absent, and kError if it could not be tried.
  [[nodiscard]] const Build& built(const ProgramSource& source) const { return builds_.at(source).result; }

  // Builds the checker and the interactor.
  Step jury();
  // Null if one of its programs was not built.
  [[nodiscard]] const Arbiter* arbiter(std::size_t rules) const {
    return arbiters_[rules] ? &*arbiters_[rules] : nullptr;
  }
  // One for each of the two that was not built.
  [[nodiscard]] std::vector<Finding> jury_faults() const;

  // Builds the first of the model solutions that can be built.
  Step model();
  [[nodiscard]] const Build& model_build() const { return model_; }

  // Runs the generators.
  Step inputs();
  // After that, runs the model solution where the package leaves an answer to it.
  Step answers();
  [[nodiscard]] const ReadyTest& ready(std::size_t test) const { return ready_[test]; }

  // The path of a file of the package, or of a copy with this system's line ends. Throws io::Error.
  [[nodiscard]] std::string native_path_of(const std::string& file) const;

  // Runs a program on a test, and leaves its output at that path unjudged. `answer` is for a dialogue, and
  // may be empty. Requires: the test has an input, and a dialogue its arbiter. Throws io::Error.
  [[nodiscard]] Hearing run_on(std::size_t test, const Program& program, const Runner::Settings& settings,
                               const std::string& output, const std::string& answer, Slot& slot) const;

 private:
  struct PlannedBuild {
    Step step = 0;
    Build result;
  };

  [[nodiscard]] Build try_to_build(const ProgramSource& source, Slot& slot) const;
  void find_input(std::size_t test);
  void generate(const std::vector<std::size_t>& tests, Slot& slot);
  void find_answer(std::size_t test);
  void make_answer(std::size_t test, Slot& slot);
  void give_up(std::size_t test, const std::string& file, const std::string& why);

  const Package& package_;
  Workshop& workshop_;
  const std::vector<std::size_t> wanted_;
  const bool regenerates_;
  const io::ScratchDirectory scratch_;
  Agenda agenda_;
  std::map<ProgramSource, PlannedBuild> builds_;
  std::vector<std::optional<Arbiter>> arbiters_;  // By rules.
  Build model_;
  std::vector<ReadyTest> ready_;
  std::optional<Step> jury_step_;
  std::optional<Step> model_step_;
  std::optional<Step> inputs_step_;
  std::optional<Step> answers_step_;
};

// What to report of a program that was not built.
[[nodiscard]] Finding fault_of_tool(const ProgramSource& source, const Build& build);

}  // namespace casemill::package
