#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>

namespace casemill::io {

// A job that could not be done. Its message is ready for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// "cannot ACTION PATH: CAUSE".
class SystemError : public Error {
 public:
  SystemError(std::string_view action, std::string_view path, int code = errno);
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

}  // namespace casemill::io
