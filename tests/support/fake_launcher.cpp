#include "tests/support/fake_launcher.h"

#include <filesystem>

#include "io/base/paths.h"

namespace casemill::testing {

class FakeLauncherTest::FakeLauncher final : public io::Launcher {
 public:
  explicit FakeLauncher(FakeLauncherTest& test) : test_(test) {}

  io::RunResult run(const io::Run& request) override {
    const std::string name = io::split_path(request.command[0]).name;
    FakeRun run{request};
    if (request.input != nullptr)
      io::read_whole(*request.input, [&](std::string_view text) { run.input += text; });
    const std::scoped_lock lock(test_.mutex_);
    test_.runs_.push_back(name);
    test_.behaviours_.at(name)(run);
    if (request.output != nullptr) request.output->write(run.output);
    run.result.output = {run.output, run.output};
    return run.result;
  }

  // The two sides do not talk. Each only says how it ends.
  io::InteractionResult interact(const io::Run& solution, const io::Run& interactor,
                                 int accepting_status) override {
    io::InteractionResult result{run(solution), run(interactor)};
    result.interactor_failed_first = result.interactor.exit_code != accepting_status;
    return result;
  }

  std::vector<io::RunResult> communicate(std::span<const io::Run> requests,
                                         std::span<const io::FifoPair> /*fifos*/) override {
    std::vector<io::RunResult> results;
    for (const io::Run& request : requests) results.push_back(run(request));
    return results;
  }

 private:
  FakeLauncherTest& test_;
};

std::unique_ptr<io::Launcher> FakeLauncherTest::make_launcher() {
  return std::make_unique<FakeLauncher>(*this);
}

ProgramSource FakeLauncherTest::fake(const std::string& name, Behaviour behaviour) {
  write(name, "");
  std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  behaviours_[name] = std::move(behaviour);
  return {path(name)};
}

Program FakeLauncherTest::program_of(const ProgramSource& source) {
  Program program;
  context_.scheduler.run([&](Slot& slot) { program = context_.builds.get(source, slot)->program; });
  return program;
}

}  // namespace casemill::testing
