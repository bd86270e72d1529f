// The warden's own side. It has one thread, and its socket is its standard input.
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>

#include "io/process/process_tree.h"
#include "io/process/warden.h"
#include "io/process/warden_protocol.h"

namespace casemill::io {
namespace {

using Clock = std::chrono::steady_clock;

// A program that fills memory at full speed overshoots its limit by some tens of megabytes in this time.
constexpr int kSampleMilliseconds = 10;

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

// On the warden itself, from which the program inherits it.
void set_soft_limit(decltype(RLIMIT_STACK) resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  ::setrlimit(resource, &limit);
}

// Starts a program in a process group of its own, and returns 0 or an error number. posix_spawn would first
// reset every signal handler, which the warden has none of, and that took 4% of a run on tiny files.
// NOLINTBEGIN(bugprone-unsafe-functions): the child makes nothing but system calls.
[[gnu::noinline]] int spawn(pid_t& process, char* const* words, const StandardDescriptors& descriptors) {
  sigset_t none;
  sigemptyset(&none);
  volatile int error = 0;
  const pid_t child = ::vfork();
  if (child == 0) {
    for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(descriptors[number], number);
    ::setpgid(0, 0);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::execv(words[0], words);
    error = errno;
    ::_exit(127);
  }
  if (child < 0) return errno;
  if (error != 0) ::waitpid(child, nullptr, 0);
  process = child;
  return error;
}
// NOLINTEND(bugprone-unsafe-functions)

// One program, from its start until its last descendant is gone.
class Watch {
 public:
  Watch(const RunLimits& limits, int signals) : limits_(limits), signals_(signals) {}

  RunUsage run(char* const* words, const StandardDescriptors& descriptors) {
    set_soft_limit(RLIMIT_STACK, limits_.memory_bytes);
    usage_.start_error = spawn(program_, words, descriptors);
    for (const int descriptor : descriptors) ::close(descriptor);
    if (usage_.start_error != 0) return usage_;
    while (!program_ended_ && usage_.stop == RunUsage::Stop::kNone && await_event()) check_limits();
    usage_.wall_seconds = elapsed();
    kill_tree();
    return usage_;
  }

  [[nodiscard]] bool was_terminated() const { return terminated_; }

 private:
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  // False if the run is to be abandoned.
  bool await_event() {
    std::array<pollfd, 2> events{{{STDIN_FILENO, POLLIN, 0}, {signals_, POLLIN, 0}}};
    ::poll(events.data(), events.size(), kSampleMilliseconds);
    for (signalfd_siginfo signal{}; ::read(signals_, &signal, sizeof signal) > 0;)
      terminated_ |= signal.ssi_signo != SIGCHLD;
    has_children_ = reap();
    return events[0].revents == 0 && !terminated_;
  }

  // Collects the children that have ended, and returns whether any is left.
  bool reap() {
    for (;;) {
      int status = 0;
      rusage used{};
      const pid_t ended = ::wait4(-1, &status, WNOHANG | __WALL, &used);
      if (ended <= 0) return ended == 0;
      usage_.cpu_seconds += seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
      usage_.peak_bytes = std::max<std::uint64_t>(usage_.peak_bytes, used.ru_maxrss * 1024);
      if (ended != program_) continue;
      program_ended_ = true;
      if (WIFSIGNALED(status))
        usage_.signal = WTERMSIG(status);
      else
        usage_.exit_code = WEXITSTATUS(status);
    }
  }

  void check_limits() {
    if (program_ended_ || elapsed() < next_sample_) return;
    next_sample_ = elapsed() + kSampleMilliseconds / 1000.0;
    const TreeSample living = tree_.sample();
    usage_.peak_bytes = std::max(usage_.peak_bytes, living.resident_bytes);
    if (usage_.peak_bytes > limits_.memory_bytes) {
      usage_.stop = RunUsage::Stop::kMemory;
    } else if (usage_.cpu_seconds + living.cpu_seconds > limits_.cpu_seconds) {
      usage_.stop = RunUsage::Stop::kCpuTime;
    } else if (elapsed() > limits_.wall_seconds) {
      usage_.stop = RunUsage::Stop::kWallTime;
    }
  }

  // Orphans become our children, so the tree is gone exactly when we have none.
  void kill_tree() {
    if (!program_ended_) ::kill(-program_, SIGKILL);
    while (has_children_ && reap()) {
      for (const pid_t process : tree_.sample().processes) ::kill(process, SIGKILL);
      ::poll(nullptr, 0, 1);
    }
  }

  const RunLimits limits_;
  const int signals_;
  const Clock::time_point start_ = Clock::now();
  double next_sample_ = kSampleMilliseconds / 1000.0;
  pid_t program_ = 0;
  bool program_ended_ = false;
  bool has_children_ = true;
  bool terminated_ = false;
  ProcessTree tree_;
  RunUsage usage_;
};

int watch_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return ::signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

void serve() {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_NAME, std::string(kWardenName).c_str());
  set_soft_limit(RLIMIT_CORE, 0);
  const int signals = watch_signals();
  for (std::vector<char> request(kLongestRequest);;) {
    Packet packet(request);
    const ssize_t size = ::recvmsg(STDIN_FILENO, &packet.header, MSG_CMSG_CLOEXEC);
    if (size == 1) continue;  // A request to stop a run that is over.
    const cmsghdr* const rights = CMSG_FIRSTHDR(&packet.header);
    if (size <= 0 || rights == nullptr || (packet.header.msg_flags & MSG_CTRUNC) != 0) return;

    RunLimits limits;
    std::memcpy(&limits, request.data(), sizeof limits);
    StandardDescriptors descriptors;
    std::memcpy(descriptors.data(), CMSG_DATA(rights), sizeof descriptors);
    std::vector<char*> words;
    for (char* word = &request[sizeof limits]; word < &request[size]; word += std::strlen(word) + 1)
      words.push_back(word);
    words.push_back(nullptr);

    Watch watch(limits, signals);
    const RunUsage usage = watch.run(words.data(), descriptors);
    if (watch.was_terminated() || ::send(STDIN_FILENO, &usage, sizeof usage, MSG_NOSIGNAL) < 0) return;
  }
}

}  // namespace

void serve_if_warden(int argc, char** argv) {
  if (argc != 1 || argv[0] != kWardenName) return;
  serve();
  ::_exit(0);
}

}  // namespace casemill::io
