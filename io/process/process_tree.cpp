#include "io/process/process_tree.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <optional>

#include "io/base/file.h"
#include "io/base/numbers.h"

namespace casemill::io {
namespace {

struct ProcessState {
  char letter = 0;  // 'R' for running, 'D' for waiting on a disk, 'Z' for ended, and so on.
  pid_t parent = 0;
  std::uint64_t own_ticks = 0;
  std::uint64_t children_ticks = 0;
  std::uint64_t threads = 0;
  std::uint64_t start_time = 0;
  std::uint64_t pages = 0;
};

double seconds_of(std::uint64_t ticks) {
  return static_cast<double>(ticks) / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

// 0 if the text does not start with a digit.
std::uint64_t leading_number(std::string_view text) { return take_number<std::uint64_t>(text).value_or(0); }

// The numbered entries of a folder in /proc.
std::vector<pid_t> numbers_in(const std::string& folder) {
  std::vector<pid_t> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (const std::uint64_t number = leading_number(entry->path().filename().native()))
      numbers.push_back(static_cast<pid_t>(number));
  }
  return numbers;
}

// Empty if it has gone.
std::optional<ProcessState> read_stat(const std::string& folder) {
  const File file(::open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC), folder);
  std::array<char, 1024> buffer;
  std::string_view line(buffer.data(),
                        std::max<ssize_t>(::read(file.descriptor(), buffer.data(), buffer.size()), 0));
  const std::size_t name_end = line.rfind(") ");
  if (name_end == std::string_view::npos) return {};
  line.remove_prefix(name_end + 2);
  const char letter = line.at(0);
  std::array<std::uint64_t, 25> field{};  // By their numbers in proc(5), where the letter is the third.
  for (std::uint64_t& value : std::span(field).subspan(4)) {
    line.remove_prefix(line.find(' ') + 1);
    value = leading_number(line);
  }
  return ProcessState{.letter = letter,
                      .parent = static_cast<pid_t>(field[4]),
                      .own_ticks = field[14] + field[15],
                      .children_ticks = field[16] + field[17],
                      .threads = field[20],
                      .start_time = field[22],
                      .pages = field[24]};
}

std::optional<ProcessState> read_state(pid_t process) {
  const std::string folder = "/proc/" + std::to_string(process);
  std::optional<ProcessState> state = read_stat(folder);
  if (!state || state->letter != 'Z' || state->threads <= 1) return state;
  // Its main thread has exited and shows no memory. The other threads still do.
  for (const pid_t thread : numbers_in(folder + "/task")) {
    if (const auto other = read_stat(folder + "/task/" + std::to_string(thread)))
      state->pages = std::max(state->pages, other->pages);
  }
  return state;
}

}  // namespace

bool is_descendant(pid_t process) {
  while (const std::optional<ProcessState> state = read_stat("/proc/" + std::to_string(process))) {
    process = state->parent;
    if (process == ::getpid()) return true;
  }
  return false;
}

void ProcessTree::start_afresh() {
  members_.clear();
  ticks_seen_ = 0;
}

TreeSample ProcessTree::sample() {
  constexpr double kSecondsBeforeNumbersAreReused = 0.25;
  if (std::exchange(since_sample_, {}).seconds() > kSecondsBeforeNumbersAreReused) unrelated_.clear();
  const pid_t root = ::getpid();
  std::map<pid_t, ProcessState> unplaced;
  std::unordered_set<pid_t> unrelated{0};
  for (const pid_t process : numbers_in("/proc")) {
    if (unrelated_.contains(process)) {
      unrelated.insert(process);
    } else if (const auto state = read_state(process); state && process != root) {
      unplaced.emplace(process, *state);
    }
  }

  TreeSample sample;
  std::unordered_set<pid_t> descendants{root};
  const auto earlier = std::exchange(members_, {});
  // Classifies a process as a descendant or as unrelated, like its parent. False if the parent is not yet
  // known.
  const auto place = [&](const auto& entry) {
    const auto& [process, state] = entry;
    const auto known = earlier.find({process, state.start_time});
    if (known == earlier.end() && !descendants.contains(state.parent))
      return unrelated.contains(state.parent) && unrelated.insert(process).second;
    const std::uint64_t before = known == earlier.end() ? 0 : known->second;
    const std::uint64_t now = members_[{process, state.start_time}] = std::max(state.own_ticks, before);
    ticks_seen_ += now - before;
    sample.processes.push_back(process);
    sample.threads += state.threads;
    sample.cpu_seconds += seconds_of(state.own_ticks + state.children_ticks);
    sample.resident_bytes += state.pages * ::sysconf(_SC_PAGESIZE);
    sample.is_busy |= now > before || state.letter == 'R' || state.letter == 'D';
    return descendants.insert(process).second;
  };
  // A new process whose parent has just died stays unplaced, and is looked at again next time.
  while (std::erase_if(unplaced, place) > 0) {
  }
  unrelated_ = std::move(unrelated);
  return sample;
}

double ProcessTree::cpu_seconds_seen() const { return seconds_of(ticks_seen_); }

}  // namespace casemill::io
