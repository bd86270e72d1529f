#include "io/base/termination.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

namespace casemill::io {
namespace {

constexpr int kStatusOfAnUndoneJob = 2;

struct Actions {
  using List = std::list<std::function<void()>>;

  std::mutex mutex;
  List list;

  List::iterator add(std::function<void()> action) {
    const std::scoped_lock lock(mutex);
    return list.insert(list.begin(), std::move(action));
  }
  void remove(List::iterator entry) {
    const std::scoped_lock lock(mutex);
    list.erase(entry);
  }
};

// Neither is ever destroyed: a signal may come while the process exits.
Actions& cleanups() {
  static auto* const instance = new Actions;
  return *instance;
}
Actions& farewells() {
  static auto* const instance = new Actions;
  return *instance;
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
  // Never unlocked, so a thread that is about to make more to clean up waits until the process is gone.
  cleanups().mutex.lock();
  for (const auto& action : cleanups().list) action();
}

void run_farewells() {
  farewells().mutex.lock();  // Likewise never unlocked, so what the actions use stays alive.
  for (const auto& action : farewells().list) {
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
  thread_local bool has_been_here = false;
  if (std::exchange(has_been_here, true)) ::_exit(kStatusOfAnUndoneJob);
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
  ::_exit(kStatusOfAnUndoneJob);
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
    run_farewells();
    die_of(signal);
  }).detach();
}

void die_of(int signal) {
  run_cleanups();
  std::ignore = std::signal(signal, SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, signal);
  pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
  std::ignore = std::raise(signal);
  ::_exit(128 + signal);  // The first process of a container cannot signal itself.
}

void halt_if_dying() { const std::scoped_lock lock(cleanups().mutex); }

Cleanup::Cleanup(std::function<void()> action) : entry_(cleanups().add(std::move(action))) {}
Cleanup::~Cleanup() { cleanups().remove(entry_); }

TerminationHandler::TerminationHandler(std::function<void()> action)
    : entry_(farewells().add(std::move(action))) {}
TerminationHandler::~TerminationHandler() { farewells().remove(entry_); }

}  // namespace casemill::io
