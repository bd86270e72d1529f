#include "io/process/warden.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "io/process/warden_protocol.h"

namespace casemill::io {
namespace {

[[noreturn]] void report_lost_warden() {
  block_if_terminating();
  throw Error("the process that watches the solution has died");
}

// In a process group of its own, so that a terminal's Ctrl-C reaches casemill alone, and with the signals
// that casemill blocks or ignores back at their defaults.
pid_t start_warden(const File& socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket.descriptor(), STDIN_FILENO);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ, SIGCHLD}) sigaddset(&signals, signal);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::string name(kWardenName);
  const std::array<char*, 2> words{name.data(), nullptr};
  pid_t process = 0;
  const int error = posix_spawn(&process, "/proc/self/exe", &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw SystemError("start", name, error);
  return process;
}

}  // namespace

Warden::Warden() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw SystemError("make", "a socket");
  socket_ = File(ends[0], "a socket");
  process_ = start_warden(File(ends[1], "a socket"));
  cleanup_.emplace([this] { dismiss(); });
}

Warden::~Warden() {
  cleanup_.reset();
  dismiss();
}

void Warden::start(const Run& run) {
  program_name_ = run.command.at(0);
  output_name_ = run.output != nullptr ? run.output->name() : "";
  is_confined_ = run.ruleset != nullptr;
  if (send_request(socket_, run)) return;
  if (errno == E2BIG) throw SystemError("run", program_name_);
  report_lost_warden();
}

void Warden::stop() const {
  if (!send_stop(socket_)) report_lost_warden();
}

RunResult Warden::finish() {
  std::optional<Reply> reply = receive_reply(socket_);
  if (!reply) report_lost_warden();
  if (reply->start_error == EACCES && is_confined_)
    throw Error(SystemError("run", program_name_, EACCES).what() +
                std::string("; if the sandbox is the cause, ") + kWayOutOfSandbox);
  if (reply->start_error != 0) throw SystemError("run", program_name_, reply->start_error);
  if (reply->write_error != 0) throw SystemError("write", output_name_, reply->write_error);
  return std::move(reply->result);
}

void Warden::dismiss() const {
  ::shutdown(socket_.descriptor(), SHUT_RDWR);
  ::waitpid(process_, nullptr, 0);
}

}  // namespace casemill::io
