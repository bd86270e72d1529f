#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "io/process/warden.h"

namespace casemill {

// Lets up to a given number of programs run at once. Any thread may call, and blocks until it is its turn.
class Runner {
 public:
  enum class Company { kSideBySide, kAlone };

  explicit Runner(int most_at_once) : most_at_once_(most_at_once) {}

  // As io::Warden::run.
  io::RunResult run(const io::CommandLine& command, const io::File& input, const io::RunLimits& limits,
                    const std::function<void(std::string_view)>& consume,
                    Company company = Company::kSideBySide);

  [[nodiscard]] int most_at_once() const { return most_at_once_; }

 private:
  class Turn;

  const int most_at_once_;
  std::mutex mutex_;
  std::condition_variable freed_;
  int places_taken_ = 0;
  int waiting_to_be_alone_ = 0;
  std::vector<std::unique_ptr<io::Warden>> idle_;
};

// For a compiler or a checker: wide enough never to matter unless it has gone wrong.
inline constexpr io::RunLimits kToolLimits{.cpu_seconds = 120,
                                           .wall_seconds = 300,
                                           .memory_bytes = std::uint64_t{4} << 30,
                                           .output_bytes = std::uint64_t{1} << 30};

// "killed by SIGSEGV (Segmentation fault)", "exit status 3". Requires: it did not succeed.
[[nodiscard]] std::string describe_ending(const io::RunUsage& usage);

// The end of a program's message, on one line.
[[nodiscard]] std::string last_words(std::string_view message);

}  // namespace casemill
