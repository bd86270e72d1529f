#pragma once

#include <functional>
#include <list>

namespace casemill::io {

// On SIGINT, SIGTERM or SIGHUP, the process will run its cleanups and then exit by that signal. An uncaught
// exception also runs the cleanups, and exits with status 2. A closed pipe or a file-size limit becomes a
// write error. Closed standard descriptors are reserved, so that no file is opened in their place.
//
// Requires: no other thread exists yet.
void handle_signals();

// Runs the cleanups, newest first, then exits by `signal`.
[[noreturn]] void exit_by_signal(int signal);

// Blocks forever if the cleanups have started. Call it before reporting an error that they may have caused.
void block_if_terminating();

enum class ExitPhase { kSaveWork, kCleanUp };

// Registers a callback to run, on another thread, if a signal ends the process while this object exists. The
// callback must not create or destroy an ExitCallback of its own phase.
template <ExitPhase kPhase>
class ExitCallback {
 public:
  explicit ExitCallback(std::function<void()> action);
  ExitCallback(const ExitCallback&) = delete;
  ExitCallback& operator=(const ExitCallback&) = delete;
  ~ExitCallback();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

// Saves work, such as a partly shrunk input. It runs before any Cleanup, while other threads continue.
using TerminationHandler = ExitCallback<ExitPhase::kSaveWork>;
// Releases a resource, such as a temporary file.
using Cleanup = ExitCallback<ExitPhase::kCleanUp>;

}  // namespace casemill::io
