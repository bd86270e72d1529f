#include "io/base/owner_stamp.h"

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "io/base/numbers.h"

namespace casemill::io {
namespace {

// Returns "" if the kernel provides no boot ID.
const std::string& boot_id() {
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
  static const std::string stamp = boot_id() + '-' + std::to_string(::getpid()) + '-';
  return stamp;
}

bool has_owner_exited(std::string_view text) {
  if (boot_id().empty() || !text.starts_with(boot_id() + '-')) return false;
  text.remove_prefix(boot_id().size() + 1);
  const pid_t process = take_number<pid_t>(text).value_or(0);
  return process > 0 && ::kill(process, 0) != 0 && errno == ESRCH;
}

}  // namespace casemill::io
