#include "io/process/warden_protocol.h"

#include <sys/socket.h>

#include <array>
#include <cstring>
#include <type_traits>

namespace casemill::io {
namespace {

constexpr std::size_t kLongestPacket = 1 << 17;
constexpr std::size_t kMostFiles = 2;
constexpr std::string_view kStop = "stop";  // Shorter than any request.

template <class T>
concept PlainValue = std::is_trivially_copyable_v<T>;

struct Packer {
  std::string bytes;

  void operator()(const PlainValue auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void operator()(const std::string& text) {
    (*this)(text.size());
    bytes += text;
  }
  void operator()(const std::vector<std::string>& texts) {
    (*this)(texts.size());
    for (const std::string& text : texts) (*this)(text);
  }
};

struct Unpacker {
  std::string_view bytes;
  std::vector<File> files;

  std::string_view take(std::size_t size) {
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(taken.size());
    return taken;
  }
  std::size_t take_size() {
    std::size_t size = 0;
    (*this)(size);
    return size;
  }

  template <PlainValue T>
  void operator()(T& value) {
    T copy{};  // `value` may be a base class, whose padding is not its own.
    take(sizeof copy).copy(reinterpret_cast<char*>(&copy), sizeof copy);
    value = copy;
  }
  void operator()(std::string& text) { text = take(take_size()); }
  void operator()(std::vector<std::string>& texts) {
    texts.resize(take_size());
    for (std::string& text : texts) (*this)(text);
  }
};

// Each message's members are listed once, for packing and unpacking alike.
void transfer(auto& packer, auto&... members) { (packer(members), ...); }

void transfer_run(auto& packer, auto& run) {
  transfer(packer, run.command, run.directory, run.environment, run.route, run.alarms, run.limits);
}

void transfer_reply(auto& packer, auto& reply, auto& usage) {
  auto& result = reply.result;
  transfer(packer, usage, result.output.head, result.output.tail, result.errors.head, result.errors.tail,
           result.alarm, reply.start_error, reply.write_error);
}

// A packet with room for descriptors.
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
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostFiles * sizeof(int))> control{};
  msghdr header{};
};

bool send_packet(const File& socket, std::span<char> bytes, std::span<const int> descriptors) {
  if (bytes.size() > kLongestPacket) {
    errno = E2BIG;
    return false;
  }
  Packet packet(bytes);
  cmsghdr* const rights = CMSG_FIRSTHDR(&packet.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
  std::ranges::copy(descriptors, reinterpret_cast<int*>(CMSG_DATA(rights)));
  packet.header.msg_controllen = descriptors.empty() ? 0 : CMSG_SPACE(descriptors.size_bytes());
  return ::sendmsg(socket.descriptor(), &packet.header, MSG_NOSIGNAL) >= 0;
}

// The bytes last until this thread's next call.
std::optional<Unpacker> receive_packet(const File& socket) {
  thread_local const auto buffer = std::make_unique_for_overwrite<char[]>(kLongestPacket);
  Packet packet({buffer.get(), kLongestPacket});
  ssize_t size = 0;
  do {
    size = ::recvmsg(socket.descriptor(), &packet.header, MSG_CMSG_CLOEXEC);
  } while (size < 0 && errno == EINTR);
  if (size <= 0 || (packet.header.msg_flags & MSG_CTRUNC) != 0) return {};

  Unpacker unpacker{{buffer.get(), static_cast<std::size_t>(size)}};
  if (const cmsghdr* const rights = CMSG_FIRSTHDR(&packet.header)) {
    const std::size_t count = (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    for (const int descriptor : std::span(reinterpret_cast<const int*>(CMSG_DATA(rights)), count))
      unpacker.files.emplace_back(descriptor, "a stream");
  }
  return unpacker;
}

}  // namespace

bool send_request(const File& socket, const Run& run) {
  Packer packer;
  transfer_run(packer, run);
  std::vector<int> descriptors;
  for (const File* file : {run.input, run.output}) {
    packer(file != nullptr);
    if (file != nullptr) descriptors.push_back(file->descriptor());
  }
  return send_packet(socket, packer.bytes, descriptors);
}

std::unique_ptr<Request> receive_request(const File& socket) {
  std::optional<Unpacker> unpacker = receive_packet(socket);
  while (unpacker && unpacker->bytes == kStop) unpacker = receive_packet(socket);
  if (!unpacker) return nullptr;
  auto request = std::make_unique<Request>();
  transfer_run(*unpacker, request->run);
  bool has_input = false;
  bool has_output = false;
  transfer(*unpacker, has_input, has_output);
  if (has_input) request->run.input = &(request->input = std::move(unpacker->files.front()));
  if (has_output) request->run.output = &(request->output = std::move(unpacker->files.back()));
  return request;
}

bool send_stop(const File& socket) {
  std::string bytes(kStop);
  return send_packet(socket, bytes, {});
}

bool receive_stop(const File& socket) {
  const std::optional<Unpacker> unpacker = receive_packet(socket);
  return unpacker && unpacker->bytes == kStop;
}

bool send_reply(const File& socket, const Reply& reply) {
  Packer packer;
  transfer_reply(packer, reply, static_cast<const RunUsage&>(reply.result));
  return send_packet(socket, packer.bytes, {});
}

std::optional<Reply> receive_reply(const File& socket) {
  std::optional<Unpacker> unpacker = receive_packet(socket);
  if (!unpacker) return {};
  Reply reply;
  transfer_reply(*unpacker, reply, static_cast<RunUsage&>(reply.result));
  return reply;
}

}  // namespace casemill::io
