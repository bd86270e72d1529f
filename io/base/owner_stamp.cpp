#include "io/base/owner_stamp.h"

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "io/base/numbers.h"

namespace casemill::io {
namespace {

// Empty if the kernel does not tell.
const std::string& boot_name() {
  static const std::string name = [] {
    std::string id;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
    std::erase(id, '-');
    return id.substr(0, 16);
  }();
  return name;
}

}  // namespace

const std::string& owner_stamp() {
  static const std::string stamp = boot_name() + '-' + std::to_string(::getpid()) + '-';
  return stamp;
}

bool has_owner_ended(std::string_view text) {
  if (boot_name().empty() || !text.starts_with(boot_name() + '-')) return false;
  text.remove_prefix(boot_name().size() + 1);
  const pid_t process = take_number<pid_t>(text).value_or(0);
  return process > 0 && ::kill(process, 0) != 0 && errno == ESRCH;
}

}  // namespace casemill::io
