#pragma once

// What passes over the packet socket between a Warden and its process.
//
// A request is a RunLimits followed by the command's words, each ended by a NUL, with the program's three
// standard descriptors attached. A one-byte packet asks to stop the current run. The reply is a RunUsage.

#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <span>
#include <string_view>

namespace casemill::io {

inline constexpr std::string_view kWardenName = "casemill-warden";
inline constexpr std::size_t kLongestRequest = 1 << 17;

using StandardDescriptors = std::array<int, 3>;

// A packet with room for the descriptors.
struct Packet {
  explicit Packet(std::span<char> bytes) : data{bytes.data(), bytes.size()} {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  Packet(const Packet&) = delete;
  Packet& operator=(const Packet&) = delete;

  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(StandardDescriptors))> control{};
  msghdr header{};
};

// Starts a program in a process group of its own, with default signal handling, and with descriptors[i] as
// its descriptor i. Returns 0 or an error number.
inline int spawn(pid_t& process, const char* path, char* const* words, std::span<const int> descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const int descriptor : descriptors) posix_spawn_file_actions_adddup2(&actions, descriptor, number++);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ, SIGCHLD}) sigaddset(&signals, signal);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawn(&process, path, &actions, &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace casemill::io
