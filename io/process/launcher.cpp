#include "io/process/launcher.h"

#include <array>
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

 private:
  Run confined(const Run& run) { return rulesets_ ? rulesets_->confined(run) : run; }

  Warden& warden(std::size_t index) { return wardens_[index] ? *wardens_[index] : wardens_[index].emplace(); }

  // A warden that has thrown cannot be used again.
  void drop_wardens() {
    for (std::optional<Warden>& warden : wardens_) warden.reset();
  }

  std::optional<RecentRulesets> rulesets_;
  std::array<std::optional<Warden>, 2> wardens_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Sandbox* sandbox) {
  return std::make_unique<WardenLauncher>(sandbox);
}

}  // namespace casemill::io
