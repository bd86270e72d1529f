#include "io/process/launcher.h"

#include <array>
#include <optional>

#include "io/process/warden.h"

namespace casemill::io {
namespace {

class WardenLauncher final : public Launcher {
 public:
  RunResult run(const Run& run) override try {
    warden(0).start(run);
    return warden(0).finish();
  } catch (...) {
    drop_wardens();
    throw;
  }

  InteractionResult interact(const Run& solution, const Run& interactor, int accepting_status) override try {
    return io::interact({warden(0), solution}, {warden(1), interactor}, accepting_status);
  } catch (...) {
    drop_wardens();
    throw;
  }

 private:
  Warden& warden(std::size_t index) { return wardens_[index] ? *wardens_[index] : wardens_[index].emplace(); }

  // A warden that has thrown cannot be used again.
  void drop_wardens() {
    for (std::optional<Warden>& warden : wardens_) warden.reset();
  }

  std::array<std::optional<Warden>, 2> wardens_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher() { return std::make_unique<WardenLauncher>(); }

}  // namespace casemill::io
