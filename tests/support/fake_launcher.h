#pragma once

#include <functional>
#include <mutex>

#include "pipeline/judge/run_context.h"
#include "tests/support/workspace.h"

namespace casemill::testing {

// Runs jobs with a function in place of every program, so a test decides how each run ends and how long it
// took.
class FakeLauncherTest : public Workspace {
 protected:
  // What a fake program does. The result starts as a quick success.
  struct FakeRun {
    const io::Run& request;
    std::string input;
    std::string output;
    io::RunResult result;
  };
  using Behaviour = std::function<void(FakeRun&)>;

  // Makes `name` an executable of the workspace that behaves so, and returns it as a command.
  ProgramSource fake(const std::string& name, Behaviour behaviour);
  [[nodiscard]] Program program_of(const ProgramSource& source);
  // The names of the programs that have been run, in order.
  [[nodiscard]] const std::vector<std::string>& runs() const { return runs_; }
  [[nodiscard]] RunContext& context() { return context_; }

  static void doubles(FakeRun& run) { run.output = std::to_string(2 * std::stoi(run.input)) + '\n'; }

 private:
  class FakeLauncher;
  [[nodiscard]] std::unique_ptr<io::Launcher> make_launcher();

  std::mutex mutex_;
  std::map<std::string, Behaviour> behaviours_;
  std::vector<std::string> runs_;
  RunContext context_{{.jobs = 2}, [this] { return make_launcher(); }};
};

}  // namespace casemill::testing
