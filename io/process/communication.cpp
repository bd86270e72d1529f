#include "io/process/communication.h"

#include <fcntl.h>
#include <poll.h>

#include <csignal>

namespace casemill::io {
namespace {

// Opening both ends wakes whoever is waiting to open either.
void wake_openers(const FifoPair& pair) {
  for (const std::string* path : {&pair.to_solution, &pair.to_manager})
    const File both_ends(::open(path->c_str(), O_RDWR | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC), *path);
}

}  // namespace

std::vector<RunResult> await_communication(std::span<Warden* const> wardens,
                                           std::span<const FifoPair> fifos) {
  constexpr int kWakingMilliseconds = 5;
  std::vector<RunResult> results(wardens.size());
  std::vector<pollfd> events;
  for (const Warden* warden : wardens) events.push_back({warden->descriptor(), POLLIN, 0});
  const auto has_ended = [&](std::size_t index) { return events[index].fd < 0; };

  for (std::size_t running = wardens.size(); running > 0;) {
    const int ready =
        ::poll(events.data(), events.size(), running < wardens.size() ? kWakingMilliseconds : -1);
    for (std::size_t index = 0; ready > 0 && index < events.size(); ++index) {
      if (events[index].revents == 0) continue;
      const RunResult& result = results[index] = wardens[index]->finish();
      events[index].fd = -1;
      --running;
      if (index == 0 || result.succeeded() || result.signal == SIGPIPE ||
          result.stop == RunUsage::Stop::kOnRequest)
        continue;
      for (std::size_t other = 0; other < wardens.size(); ++other) {
        if (!has_ended(other)) wardens[other]->stop();
      }
    }
    for (std::size_t pair = 0; pair < fifos.size(); ++pair) {
      if (has_ended(0) != has_ended(pair + 1)) wake_openers(fifos[pair]);
    }
  }
  return results;
}

}  // namespace casemill::io
