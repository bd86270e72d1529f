#include "pipeline/judge/runner.h"

#include <fmt/format.h>

#include <cstring>

#include "io/base/quoting.h"
#include "io/text/token_scanner.h"

namespace casemill {

// A run that is to be alone takes every place, and no other starts while it waits for them.
class Runner::Turn {
 public:
  Turn(Runner& runner, Company company)
      : runner_(runner), places_(company == Company::kAlone ? runner.most_at_once_ : 1) {
    const int is_alone = company == Company::kAlone ? 1 : 0;
    std::unique_lock lock(runner.mutex_);
    runner.waiting_to_be_alone_ += is_alone;
    runner.freed_.wait(lock, [&] {
      return runner.places_taken_ + places_ <= runner.most_at_once_ &&
             (is_alone == 1 || runner.waiting_to_be_alone_ == 0);
    });
    runner.waiting_to_be_alone_ -= is_alone;
    runner.places_taken_ += places_;
    if (runner.idle_.empty()) return;
    warden = std::move(runner.idle_.back());
    runner.idle_.pop_back();
  }

  ~Turn() {
    const std::scoped_lock lock(runner_.mutex_);
    if (warden) runner_.idle_.push_back(std::move(warden));
    runner_.places_taken_ -= places_;
    runner_.freed_.notify_all();
  }

  std::unique_ptr<io::Warden> warden;

 private:
  Runner& runner_;
  int places_;
};

io::RunResult Runner::run(const io::CommandLine& command, const io::File& input, const io::RunLimits& limits,
                          const std::function<void(std::string_view)>& consume, Company company) {
  Turn turn(*this, company);
  // A warden whose run throws is not used again.
  std::unique_ptr<io::Warden> warden = turn.warden ? std::move(turn.warden) : std::make_unique<io::Warden>();
  io::RunResult result = warden->run(command, input, limits, consume);
  turn.warden = std::move(warden);
  return result;
}

std::string describe_ending(const io::RunUsage& usage) {
  using Stop = io::RunUsage::Stop;
  if (usage.stop != Stop::kNone)
    return usage.stop == Stop::kMemory   ? "out of memory"
           : usage.stop == Stop::kOutput ? "too much output"
                                         : "out of time";
  if (usage.signal == 0) return fmt::format("exit status {}", usage.exit_code);
  const char* const name = ::sigabbrev_np(usage.signal);
  return name == nullptr ? fmt::format("killed by signal {}", usage.signal)
                         : fmt::format("killed by signal {}, SIG{} ({})", usage.signal, name,
                                       ::sigdescr_np(usage.signal));
}

std::string last_words(std::string_view message) {
  constexpr std::size_t kLongest = 300;
  while (!message.empty() && io::is_space(message.back())) message.remove_suffix(1);
  return message.size() <= kLongest ? io::printable(message)
                                    : "..." + io::printable(message.substr(message.size() - kLongest));
}

}  // namespace casemill
