#include "io/base/machine.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <latch>
#include <sstream>
#include <thread>
#include <vector>

namespace casemill::io {
namespace {

// cgroup v2 keeps "QUOTA PERIOD" in one file and v1 uses two. An unlimited quota reads "max" or -1.
std::optional<int> quota_in(const std::string& group, bool is_version_2) {
  long long quota = 0;
  long long period = 0;
  if (is_version_2) {
    std::ifstream(group + "/cpu.max") >> quota >> period;
  } else if (std::ifstream(group + "/cpu.cfs_quota_us") >> quota; quota > 0) {
    std::ifstream(group + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return {};
  return static_cast<int>((quota + period - 1) / period);
}

}  // namespace

std::optional<int> cgroup_cores(const std::string& membership, const std::string& root) {
  std::optional<int> tightest;
  std::istringstream lines(membership);
  for (std::string id, controllers, group;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    const std::string mount = is_version_2 ? root : root + "/cpu";
    for (;; group.erase(group.rfind('/'))) {
      const auto cores = quota_in(mount + group, is_version_2);
      if (cores && (!tightest || *cores < *tightest)) tightest = cores;
      if (group.size() <= 1 || !group.starts_with('/')) break;
    }
  }
  return tightest;
}

int usable_cores() {
  cpu_set_t allowed;
  const int cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  std::ostringstream membership;
  membership << std::ifstream("/proc/self/cgroup").rdbuf();
  return std::max(1, std::min(cores, cgroup_cores(membership.str(), "/sys/fs/cgroup").value_or(cores)));
}

int within_thread_limits(int wanted) {
  // A thread's stack, its chunks, and the 64 MiB that malloc reserves for it.
  constexpr rlim_t kBytesPerThread = rlim_t{96} << 20;
  rlimit limit{};
  ::getrlimit(RLIMIT_AS, &limit);
  wanted = static_cast<int>(std::clamp<rlim_t>(limit.rlim_cur / kBytesPerThread, 1, wanted));
  static std::atomic<int> proved = 1;
  if (wanted <= proved) return wanted;

  std::latch all_have_started(1);
  std::vector<std::jthread> others;
  others.reserve(wanted);
  try {
    while (std::ssize(others) + 1 < wanted) others.emplace_back([&] { all_have_started.wait(); });
    proved = wanted;
  } catch (const std::system_error&) {
    // Use half, because a thread still counts against the limit for a moment after it is joined.
    wanted = static_cast<int>(others.size() / 2 + 1);
  }
  all_have_started.count_down();
  return wanted;
}

int within_descriptor_limit(int wanted, int descriptors_each) {
  constexpr int kReserved = 8;
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const auto most = static_cast<int>(std::min<rlim_t>(limit.rlim_cur, 1 << 20));
  return std::clamp((most - kReserved) / descriptors_each, 1, wanted);
}

}  // namespace casemill::io
