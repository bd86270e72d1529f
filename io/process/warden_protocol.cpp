#include "io/process/warden_protocol.h"

#include <sys/socket.h>

#include <array>
#include <cstring>
#include <type_traits>

namespace casemill::io {
namespace {

constexpr std::size_t kLongestPacket = 1 << 17;
constexpr std::size_t kMaxFiles = 3;
constexpr std::string_view kStop = "stop";  // Shorter than any request.

template <class T>
concept PlainValue = std::is_trivially_copyable_v<T>;

struct Encoder {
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

struct Decoder {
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

// Each message's members are listed once. `coder` is an Encoder or a Decoder.
void transfer(auto& coder, auto&... members) { (coder(members), ...); }

void transfer_run(auto& coder, auto& run) {
  transfer(coder, run.command, run.directory, run.environment, run.spill_path, run.route, run.error_signs,
           run.limits, run.access.reach, run.access.readable, run.access.writable, run.allowed);
}

void transfer_reply(auto& coder, auto& reply, auto& usage) {
  auto& result = reply.result;
  transfer(coder, usage, result.output.head, result.output.tail, result.errors.head, result.errors.tail,
           result.error_report, reply.start_error, reply.write_error);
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
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMaxFiles * sizeof(int))> control{};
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
std::optional<Decoder> receive_packet(const File& socket) {
  thread_local const auto buffer = std::make_unique_for_overwrite<char[]>(kLongestPacket);
  Packet packet({buffer.get(), kLongestPacket});
  ssize_t size = 0;
  do {
    size = ::recvmsg(socket.descriptor(), &packet.header, MSG_CMSG_CLOEXEC);
  } while (size < 0 && errno == EINTR);
  if (size <= 0 || (packet.header.msg_flags & MSG_CTRUNC) != 0) return {};

  Decoder decoder{{buffer.get(), static_cast<std::size_t>(size)}};
  if (const cmsghdr* const rights = CMSG_FIRSTHDR(&packet.header)) {
    const std::size_t count = (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    for (const int descriptor : std::span(reinterpret_cast<const int*>(CMSG_DATA(rights)), count))
      decoder.files.emplace_back(descriptor, "a stream");
  }
  return decoder;
}

}  // namespace

bool send_request(const File& socket, const Run& run) {
  Encoder encoder;
  transfer_run(encoder, run);
  std::vector<int> descriptors;
  for (const File* file : {run.input, run.output, run.ruleset}) {
    encoder(file != nullptr);
    if (file != nullptr) descriptors.push_back(file->descriptor());
  }
  return send_packet(socket, encoder.bytes, descriptors);
}

std::unique_ptr<Request> receive_request(const File& socket) {
  std::optional<Decoder> decoder = receive_packet(socket);
  while (decoder && decoder->bytes == kStop) decoder = receive_packet(socket);
  if (!decoder) return nullptr;
  auto request = std::make_unique<Request>();
  transfer_run(*decoder, request->run);
  Run& run = request->run;
  auto received = decoder->files.begin();
  for (const File** file : {&run.input, &run.output, &run.ruleset}) {
    bool is_sent = false;
    (*decoder)(is_sent);
    if (is_sent) *file = &*received++;
  }
  request->files = std::move(decoder->files);
  return request;
}

bool send_stop(const File& socket) {
  std::string bytes(kStop);
  return send_packet(socket, bytes, {});
}

bool receive_stop(const File& socket) {
  const std::optional<Decoder> decoder = receive_packet(socket);
  return decoder && decoder->bytes == kStop;
}

bool send_reply(const File& socket, const Reply& reply) {
  Encoder encoder;
  transfer_reply(encoder, reply, static_cast<const RunUsage&>(reply.result));
  return send_packet(socket, encoder.bytes, {});
}

std::optional<Reply> receive_reply(const File& socket) {
  std::optional<Decoder> decoder = receive_packet(socket);
  if (!decoder) return {};
  Reply reply;
  transfer_reply(*decoder, reply, static_cast<RunUsage&>(reply.result));
  return reply;
}

}  // namespace casemill::io
