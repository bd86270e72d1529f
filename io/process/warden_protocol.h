#pragma once

// What passes over the packet socket between a Warden and its process.
//
// A request is a RunLimits followed by the command's words, each ended by a NUL, with the program's three
// standard descriptors attached. A one-byte packet asks to stop the current run. The reply is a RunUsage.

#include <sys/socket.h>

#include <array>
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

}  // namespace casemill::io
