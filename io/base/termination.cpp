#include "io/base/termination.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

namespace casemill::io {
namespace {

constexpr int kErrorExitStatus = 2;

struct Callbacks {
  std::mutex mutex;
  std::list<std::function<void()>> list;  // Newest first.
};

// The lists are never destroyed, because a signal may arrive while the process exits.
Callbacks& callbacks(ExitPhase phase) {
  static auto* const by_phase = new std::array<Callbacks, 2>;
  return (*by_phase)[static_cast<std::size_t>(phase)];
}

// Fills each closed standard descriptor with one that cannot be used. Otherwise the next file opened would
// become standard output, and answers would be written into it.
void hold_closed_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(descriptor, F_GETFD) < 0)
      ::open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void run_cleanups() {
  // The mutex stays locked, so any thread that tries to register a cleanup blocks until the process exits.
  callbacks(ExitPhase::kCleanUp).mutex.lock();
  for (const auto& action : callbacks(ExitPhase::kCleanUp).list) action();
}

void run_termination_handlers() {
  callbacks(ExitPhase::kSaveWork).mutex.lock();  // Stays locked, to keep their objects alive.
  for (const auto& action : callbacks(ExitPhase::kSaveWork).list) {
    try {
      action();
    } catch (const std::exception& error) {
      std::ignore = std::fprintf(stderr, "casemill: error: %s\n", error.what());
    }
  }
}

// Some exceptions cannot be caught: oneTBB throws on its own threads when it cannot start another, and memory
// can run out in a destructor. So this reports the cause without allocating.
[[noreturn]] void exit_on_uncaught_exception() {
  static std::atomic_flag is_exiting;
  thread_local bool is_reentered = false;
  if (std::exchange(is_reentered, true)) ::_exit(kErrorExitStatus);
  if (is_exiting.test_and_set()) is_exiting.wait(true);
  const std::exception_ptr exception = std::current_exception();
  if (!exception) std::abort();
  const char* cause = "out of memory";
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) cause = error.what();
  }
  std::ignore = std::fprintf(stderr, "casemill: error: cannot go on: %s\n", cause);
  run_cleanups();
  ::_exit(kErrorExitStatus);
}

}  // namespace

void handle_signals() {
  std::set_terminate(exit_on_uncaught_exception);
  hold_closed_standard_descriptors();
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);

  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGINT);
  sigaddset(&watched, SIGTERM);
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&watched, SIGHUP);  // Left alone under nohup.
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  std::thread([watched] {
    int signal = 0;
    if (sigwait(&watched, &signal) != 0) return;
    run_termination_handlers();
    exit_by_signal(signal);
  }).detach();
}

void exit_by_signal(int signal) {
  run_cleanups();
  std::ignore = std::signal(signal, SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, signal);
  pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
  std::ignore = std::raise(signal);
  ::_exit(128 + signal);  // Reached only by a container's first process, which cannot signal itself.
}

void block_if_terminating() { const std::scoped_lock lock(callbacks(ExitPhase::kCleanUp).mutex); }

template <ExitPhase kPhase>
ExitCallback<kPhase>::ExitCallback(std::function<void()> action) {
  auto& [mutex, list] = callbacks(kPhase);
  const std::scoped_lock lock(mutex);
  entry_ = list.insert(list.begin(), std::move(action));
}

template <ExitPhase kPhase>
ExitCallback<kPhase>::~ExitCallback() {
  const std::scoped_lock lock(callbacks(kPhase).mutex);
  callbacks(kPhase).list.erase(entry_);
}

template class ExitCallback<ExitPhase::kSaveWork>;
template class ExitCallback<ExitPhase::kCleanUp>;

}  // namespace casemill::io
