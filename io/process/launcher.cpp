#include "io/process/launcher.h"

#include <map>
#include <optional>

#include "io/process/sandbox.h"
#include "io/process/warden.h"

namespace casemill::io {
namespace {

class WardenLauncher final : public Launcher {
 public:
  explicit WardenLauncher(const Sandbox* sandbox) {
    if (sandbox != nullptr) rulesets_.emplace(*sandbox);
  }

  RunResult run(const Run& run) override try {
    warden(0).start(confined(run));
    return warden(0).finish();
  } catch (...) {
    drop_wardens();
    throw;
  }

  InteractionResult interact(const Run& solution, const Run& interactor, int accepting_status) override try {
    return io::interact({warden(0), confined(solution)}, {warden(1), confined(interactor)}, accepting_status);
  } catch (...) {
    drop_wardens();
    throw;
  }

  std::vector<RunResult> communicate(std::span<const Run> runs, std::span<const FifoPair> fifos) override
      try {
    std::vector<Warden*> started;
    for (const Run& run : runs) started.emplace_back(&warden(started.size()))->start(confined(run));
    return await_communication(started, fifos);
  } catch (...) {
    drop_wardens();
    throw;
  }

 private:
  Run confined(const Run& run) { return rulesets_ ? rulesets_->confined(run) : run; }

  Warden& warden(std::size_t index) { return wardens_[index]; }

  // A warden that has thrown cannot be used again.
  void drop_wardens() { wardens_.clear(); }

  std::optional<RecentRulesets> rulesets_;
  std::map<std::size_t, Warden> wardens_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Sandbox* sandbox) {
  return std::make_unique<WardenLauncher>(sandbox);
}

}  // namespace casemill::io
