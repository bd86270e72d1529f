#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "io/base/quoting.h"

namespace casemill::io {

// The base class of casemill's errors. The message is written for the user.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string_view named_file = "")
      : std::runtime_error(message), named_file_(named_file) {}

  // The file that the message already names, or "" if it names none.
  [[nodiscard]] const std::string& named_file() const { return named_file_; }

 private:
  std::string named_file_;
};

// An error in a settings file. The message does not include the location.
class LocatedError : public Error {
 public:
  LocatedError(std::string place, const std::string& cause) : Error(cause), place_(std::move(place)) {}

  // "FILE:LINE:COLUMN", or as much of that as is known.
  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  std::string place_;
};

// A failed system call. The message is "cannot ACTION PATH: CAUSE".
class SystemError : public Error {
 public:
  SystemError(std::string_view action, std::string_view path, int code = errno)
      : Error("cannot " + std::string(action) + ' ' + printable(path) + ": " +
                  std::generic_category().message(code),
              path),
        code_(code) {}
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

}  // namespace casemill::io
