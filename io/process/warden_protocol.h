#pragma once

// The messages on the packet socket between a Warden and its process: a request, and then its reply. Both
// ends are the same executable, so plain structs are sent as their bytes.

#include <memory>
#include <optional>
#include <string_view>

#include "io/process/run.h"

namespace casemill::io {

inline constexpr std::string_view kWardenName = "casemill-warden";

// A received Run, with the files that it points to.
struct Request {
  Run run;
  std::vector<File> files;
};

struct Reply {
  RunResult result;
  int start_error = 0;  // Error numbers.
  int write_error = 0;
};

// Sending returns false and sets errno if it fails. Receiving gives nothing once the other end has gone.
[[nodiscard]] bool send_request(const File& socket, const Run& run);
[[nodiscard]] std::unique_ptr<Request> receive_request(const File& socket);
// A stop message may follow a request. receive_request ignores a stop that arrives after the run has ended.
[[nodiscard]] bool send_stop(const File& socket);
[[nodiscard]] bool receive_stop(const File& socket);
[[nodiscard]] bool send_reply(const File& socket, const Reply& reply);
[[nodiscard]] std::optional<Reply> receive_reply(const File& socket);

}  // namespace casemill::io
