#include "io/process/warden.h"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "io/process/warden_protocol.h"

namespace casemill::io {
namespace {

constexpr std::size_t kKeptErrorBytes = 8192;

[[noreturn]] void report_lost_warden() {
  halt_if_dying();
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

void send_request(const File& socket, const CommandLine& command, const RunLimits& limits,
                  const StandardDescriptors& descriptors) {
  std::string request(reinterpret_cast<const char*>(&limits), sizeof limits);
  for (const std::string& word : command) request.append(word.c_str(), word.size() + 1);
  if (request.size() >= kLongestRequest) throw SystemError("run", command[0], E2BIG);

  Packet packet(request);
  cmsghdr* const rights = CMSG_FIRSTHDR(&packet.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof descriptors);
  std::memcpy(CMSG_DATA(rights), descriptors.data(), sizeof descriptors);
  if (::sendmsg(socket.descriptor(), &packet.header, MSG_NOSIGNAL) < 0) report_lost_warden();
}

void keep_error_text(RunResult& result, std::string_view text) {
  result.error_head += text.substr(0, kKeptErrorBytes - result.error_head.size());
  result.error_tail += text;
  result.error_tail.erase(0, result.error_tail.size() - std::min(result.error_tail.size(), kKeptErrorBytes));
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

RunResult Warden::run(const CommandLine& command, const File& input, const RunLimits& limits,
                      const std::function<void(std::string_view)>& consume) {
  auto [output, their_output] = File::pipe();
  auto [errors, their_errors] = File::pipe();
  send_request(socket_, command, limits,
               {input.descriptor(), their_output.descriptor(), their_errors.descriptor()});
  their_output.close();
  their_errors.close();

  RunResult result;
  std::uint64_t output_bytes = 0;
  std::array<char, 1 << 16> block;
  // Both pipes end once the warden has killed the whole tree.
  std::array<pollfd, 2> pipes{{{output.descriptor(), POLLIN, 0}, {errors.descriptor(), POLLIN, 0}}};
  try {
    while ((pipes[0].fd >= 0 || pipes[1].fd >= 0) && output_bytes <= limits.output_bytes) {
      if (::poll(pipes.data(), pipes.size(), -1) < 0) continue;
      for (pollfd& pipe : pipes) {
        if (pipe.revents == 0) continue;
        const bool is_output = &pipe == pipes.data();
        const std::string_view text(
            block.data(), (pipe.revents & POLLIN) != 0 ? (is_output ? output : errors).read(block) : 0);
        if (text.empty()) {
          pipe.fd = -1;
        } else if (!is_output) {
          keep_error_text(result, text);
        } else {
          output_bytes += text.size();
          if (output_bytes <= limits.output_bytes) consume(text);
        }
      }
    }
  } catch (...) {
    request_stop();
    std::ignore = await_usage();
    throw;
  }
  if (output_bytes > limits.output_bytes) request_stop();
  static_cast<RunUsage&>(result) = await_usage();
  if (output_bytes > limits.output_bytes) result.stop = RunUsage::Stop::kOutput;
  if (result.start_error != 0) throw SystemError("run", command[0], result.start_error);
  return result;
}

void Warden::request_stop() const { ::send(socket_.descriptor(), "!", 1, MSG_NOSIGNAL); }

RunUsage Warden::await_usage() const {
  RunUsage usage;
  if (socket_.read({reinterpret_cast<char*>(&usage), sizeof usage}) != sizeof usage) report_lost_warden();
  return usage;
}

void Warden::dismiss() const {
  ::shutdown(socket_.descriptor(), SHUT_RDWR);
  ::waitpid(process_, nullptr, 0);
}

}  // namespace casemill::io
