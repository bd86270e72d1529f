#pragma once

#include <memory>

#include "io/process/communication.h"
#include "io/process/interaction.h"
#include "io/process/run.h"

namespace casemill::io {

class Sandbox;

// Runs programs to their end, one run at a time. Tests substitute a fake for the real launcher.
// One thread at a time. All members throw Error if a program cannot be started, or its output cannot be
// saved.
class Launcher {
 public:
  virtual ~Launcher() = default;

  [[nodiscard]] virtual RunResult run(const Run& run) = 0;
  // See io::interact.
  [[nodiscard]] virtual InteractionResult interact(const Run& solution, const Run& interactor,
                                                   int accepting_status) = 0;
  // The first run is the manager's. See io::await_communication.
  [[nodiscard]] virtual std::vector<RunResult> communicate(std::span<const Run> runs,
                                                           std::span<const FifoPair> fifos) = 0;
};

// The real launcher. It starts its wardens on first use. `sandbox` must outlive it. If that is null, programs
// are not confined.
[[nodiscard]] std::unique_ptr<Launcher> make_launcher(const Sandbox* sandbox);

}  // namespace casemill::io
