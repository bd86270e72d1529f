#include "pipeline/gen/formatter_pool.h"

#include <span>
#include <utility>

#include "pipeline/gen/decimal_digits.h"

namespace casemill {
namespace {

std::string_view print(const PendingText& pending, io::Buffer<char>& room) {
  if (pending.lists.empty()) return pending.text;
  char* end = room.reserve(pending.text.size() + pending.integers.size() * kDecimalRoom);
  std::span integers(pending.integers);
  std::size_t copied = 0;
  for (const PendingText::List& list : pending.lists) {
    end += pending.text.copy(end, list.offset - copied, copied);
    end = put_decimals(end, integers.first(list.size), list.separator);
    integers = integers.subspan(list.size);
    copied = list.offset;
  }
  end += pending.text.copy(end, std::string::npos, copied);
  return {room.data(), end};
}

}  // namespace

FormatterPool::~FormatterPool() {
  for (const Worker& worker : workers_) {
    if (worker.written.valid()) worker.written.wait();
  }
}

void FormatterPool::take(PendingText& pending) {
  if (have_threads()) {
    Worker& worker = workers_[taken_++ % workers_.size()];
    if (worker.written.valid()) worker.written.get();
    std::swap(pending, worker.pending);
    auto work = [this, &worker, before = latest_]() mutable {
      // Move the future out of the lambda, or each future would keep all earlier ones alive.
      const std::shared_future<void> earlier = std::move(before);
      const std::string_view text = print(worker.pending, worker.printed);
      if (earlier.valid()) earlier.get();
      write_(text);
    };
    latest_ = worker.written = std::async(std::launch::async | std::launch::deferred, std::move(work));
  } else {
    write_(pending.text);
  }
  pending.clear();
}

void FormatterPool::finish() const {
  if (latest_.valid()) latest_.get();
}

}  // namespace casemill
