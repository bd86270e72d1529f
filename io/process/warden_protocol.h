#pragma once

// What passes over the packet socket between a Warden and its process: a request, then its reply. Both ends
// are the same executable, so plain structs travel as their bytes.

#include <memory>
#include <optional>
#include <string_view>

#include "io/process/run.h"

namespace casemill::io {

inline constexpr std::string_view kWardenName = "casemill-warden";

// A Run as it arrives, with the files to which it points.
struct Request {
  Run run;
  File input;
  File output;
};

struct Reply {
  RunResult result;
  int start_error = 0;  // Error numbers.
  int write_error = 0;
};

// Sending returns false and sets errno if it fails. Receiving gives nothing once the other end has gone.
[[nodiscard]] bool send_request(const File& socket, const Run& run);
[[nodiscard]] std::unique_ptr<Request> receive_request(const File& socket);
// A stop may follow a request. One that comes too late is passed over by receive_request.
[[nodiscard]] bool send_stop(const File& socket);
[[nodiscard]] bool receive_stop(const File& socket);
[[nodiscard]] bool send_reply(const File& socket, const Reply& reply);
[[nodiscard]] std::optional<Reply> receive_reply(const File& socket);

}  // namespace casemill::io
