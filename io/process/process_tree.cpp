#include "io/process/process_tree.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>

namespace casemill::io {
namespace {

struct ProcessState {
  pid_t parent = 0;
  std::uint64_t ticks = 0;
  std::uint64_t pages = 0;
};

// The fields are those of proc(5), counted from the one after the command's name.
std::optional<ProcessState> read_state(pid_t process) {
  std::ostringstream contents;
  contents << std::ifstream("/proc/" + std::to_string(process) + "/stat").rdbuf();
  const std::string line = contents.str();
  const std::size_t name_end = line.rfind(')');
  if (name_end == std::string::npos) return {};
  std::istringstream rest(line.substr(name_end + 1));
  const std::vector<std::string> fields{std::istream_iterator<std::string>(rest), {}};
  const auto field = [&](std::size_t index) { return std::strtoull(fields.at(index).c_str(), nullptr, 10); };
  ProcessState state{static_cast<pid_t>(field(1))};
  for (std::size_t time = 11; time <= 14; ++time) state.ticks += field(time);
  state.pages = field(21);
  return state;
}

}  // namespace

TreeSample ProcessTree::sample() {
  std::map<pid_t, ProcessState> unplaced;
  std::unordered_set<pid_t> strangers{0};
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto process = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (process == 0 || strangers_.contains(process)) {
      strangers.insert(process);
    } else if (const auto state = read_state(process); state && process != ::getpid()) {
      unplaced.emplace(process, *state);
    }
  }

  TreeSample sample;
  std::unordered_set<pid_t> family{::getpid()};
  const auto place = [&](const auto& entry) {
    const auto& [process, state] = entry;
    if (strangers.contains(state.parent)) return strangers.insert(process).second;
    if (!family.contains(state.parent)) return false;
    sample.processes.push_back(process);
    sample.cpu_seconds += static_cast<double>(state.ticks) / static_cast<double>(::sysconf(_SC_CLK_TCK));
    sample.resident_bytes += state.pages * ::sysconf(_SC_PAGESIZE);
    return family.insert(process).second;
  };
  // A process whose parent has just died stays unplaced, and is looked at again next time.
  while (std::erase_if(unplaced, place) > 0) {
  }
  strangers_ = std::move(strangers);
  return sample;
}

}  // namespace casemill::io
