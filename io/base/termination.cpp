#include "io/base/termination.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

namespace casemill::io {
namespace {

struct Cleanups {
  std::mutex mutex;
  std::list<std::function<void()>> actions;
};

// Never destroyed: a signal may come while the process exits.
Cleanups& cleanups() {
  static auto* const instance = new Cleanups;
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

}  // namespace

void handle_signals() {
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
    if (sigwait(&watched, &signal) == 0) die_of(signal);
  }).detach();
}

void die_of(int signal) {
  // Never unlocked, so a thread that is about to make more to clean up waits until the process is gone.
  cleanups().mutex.lock();
  for (const auto& action : cleanups().actions) action();

  std::ignore = std::signal(signal, SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, signal);
  pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
  std::ignore = std::raise(signal);
  ::_exit(128 + signal);  // The first process of a container cannot signal itself.
}

void halt_if_dying() { const std::scoped_lock lock(cleanups().mutex); }

Cleanup::Cleanup(std::function<void()> action) {
  const std::scoped_lock lock(cleanups().mutex);
  entry_ = cleanups().actions.insert(cleanups().actions.begin(), std::move(action));
}

Cleanup::~Cleanup() {
  const std::scoped_lock lock(cleanups().mutex);
  cleanups().actions.erase(entry_);
}

}  // namespace casemill::io
