#pragma once

#include <functional>
#include <list>

namespace casemill::io {

// Makes SIGINT, SIGTERM and SIGHUP run the cleanups before they end the process, and turns a closed pipe
// or a file-size limit into a write error. A closed standard descriptor is held so that it stays unusable.
// An exception that nothing can catch runs the cleanups too, and gives status 2.
//
// Requires: no other thread exists yet.
void handle_signals();

// Runs the cleanups, newest first, then dies of `signal`.
[[noreturn]] void die_of(int signal);

// Never returns once the process is dying. Call it before reporting what a cleanup may have caused.
void halt_if_dying();

// An action to take if a signal ends the process while this object lives. It runs on another thread, and
// must not make or destroy a Cleanup.
class Cleanup {
 public:
  explicit Cleanup(std::function<void()> action);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

// The same for an action that saves work, such as a half-shrunk input. It runs before any Cleanup, while
// the other threads go on, and may do anything but make or destroy a TerminationHandler.
class TerminationHandler {
 public:
  explicit TerminationHandler(std::function<void()> action);
  TerminationHandler(const TerminationHandler&) = delete;
  TerminationHandler& operator=(const TerminationHandler&) = delete;
  ~TerminationHandler();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace casemill::io
