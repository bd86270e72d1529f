#pragma once

#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "io/base/buffer.h"
#include "pipeline/cases/serial_walk.h"

namespace casemill {

// A piece of an input in which some lists have not been formatted yet.
struct PendingText {
  struct List {
    std::size_t offset = 0;  // Where the list goes in `text`.
    std::size_t size = 0;    // Never 0.
    char separator = ' ';
  };

  std::string text;
  std::vector<List> lists;
  std::vector<std::uint64_t> integers;  // The values of all the lists, in order.

  void clear() {
    text.clear();
    lists.clear();
    integers.clear();
  }
};

// Formats pieces of an input in parallel and writes them in order, because formatting and writing take
// several times as long as generating. If a thread cannot start, a later call does its work. take() and
// finish() rethrow any exception from an earlier call to `write`.
class FormatterPool {
 public:
  // With no threads, take() writes immediately. `write` must outlive this object.
  FormatterPool(const TextSink& write, std::size_t threads) : write_(write), workers_(threads) {}
  FormatterPool(const FormatterPool&) = delete;
  FormatterPool& operator=(const FormatterPool&) = delete;
  ~FormatterPool();

  [[nodiscard]] bool have_threads() const { return !workers_.empty(); }

  // Queues `pending` and clears it. Requires: have_threads(), or `pending` has no lists.
  void take(PendingText& pending);

  // Waits until everything has been written.
  void finish() const;

 private:
  struct Worker {
    PendingText pending;
    io::Buffer<char> printed;
    std::shared_future<void> written;
  };

  const TextSink& write_;
  std::vector<Worker> workers_;
  std::size_t taken_ = 0;
  std::shared_future<void> latest_;
};

}  // namespace casemill
