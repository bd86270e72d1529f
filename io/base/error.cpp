#include "io/base/error.h"

#include <system_error>

#include "io/base/quoting.h"

namespace casemill::io {

SystemError::SystemError(std::string_view action, std::string_view path, int code)
    : Error("cannot " + std::string(action) + ' ' + printable(path) + ": " +
                std::generic_category().message(code),
            path),
      code_(code) {}

}  // namespace casemill::io
