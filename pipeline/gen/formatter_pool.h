#pragma once

#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "io/base/buffer.h"
#include "pipeline/cases/serial_walk.h"

namespace casemill {

// A piece of an input, in which some lists are still integers.
struct PendingText {
  struct List {
    std::size_t offset = 0;  // Where in `text` it belongs.
    std::size_t size = 0;    // Above 0.
    char separator = ' ';
  };

  std::string text;
  std::vector<List> lists;
  std::vector<std::uint64_t> integers;  // Of all the lists, in order.

  void clear() {
    text.clear();
    lists.clear();
    integers.clear();
  }
};

// Threads that print drafts side by side, and write them in order. Printing and writing take several times as
// long as drawing. Where no thread can start, a later call does the work. Both members throw what `write`
// threw for an earlier draft.
class FormatterPool {
 public:
  // With no threads, a draft is written at once. `write` must outlive this object.
  FormatterPool(const TextSink& write, std::size_t threads) : write_(write), workers_(threads) {}
  FormatterPool(const FormatterPool&) = delete;
  FormatterPool& operator=(const FormatterPool&) = delete;
  ~FormatterPool();

  [[nodiscard]] bool have_threads() const { return !workers_.empty(); }

  // Leaves the draft empty. Requires: it has no lists, unless have_threads().
  void take(PendingText& pending);

  // Only once this has returned is everything written.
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
