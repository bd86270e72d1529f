// The warden's own side: two processes of one thread each. The first only stands by, to kill what the second
// leaves behind if that is killed. Their socket is their standard input.
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "io/process/warden.h"
#include "io/process/watch.h"

namespace casemill::io {
namespace {

sigset_t signal_set(std::initializer_list<int> numbers) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : numbers) sigaddset(&signals, number);
  return signals;
}

void serve(const sigset_t& watched) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const File socket(STDIN_FILENO, "a socket");
  const File signals(::signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC), "signals");
  if (signals.descriptor() < 0) throw SystemError("watch", signals.name());
  ProcessTree tree;
  Spawner spawner;
  while (const auto request = receive_request(socket)) {
    const std::optional<Reply> reply = watch_run(*request, spawner, tree, socket, signals);
    if (!reply || !send_reply(socket, *reply)) return;
  }
}

}  // namespace

void serve_if_warden(int argc, char** argv) {
  if (argc != 1 || argv[0] != kWardenName) return;
  ::prctl(PR_SET_NAME, argv[0]);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const sigset_t watched = signal_set({SIGCHLD, SIGINT, SIGTERM, SIGHUP});
  // Blocked, so that a write fails with an error number. Programs would inherit a signal that is ignored.
  const sigset_t silenced = signal_set({SIGPIPE, SIGXFSZ});
  for (const sigset_t* signals : {&watched, &silenced}) ::sigprocmask(SIG_BLOCK, signals, nullptr);

  int status = 0;
  try {
    if (const pid_t second = ::fork(); second > 0) {
      ::waitpid(second, nullptr, 0);
      kill_descendants();
    } else {
      serve(watched);
    }
  } catch (const std::exception&) {
    status = 1;  // casemill sees the socket close, and reports that.
  }
  ::_exit(status);
}

}  // namespace casemill::io
