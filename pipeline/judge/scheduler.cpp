#include "pipeline/judge/scheduler.h"

#include <set>
#include <utility>

#include "io/base/machine.h"

namespace casemill {
namespace {

// A socket, and the files of one test and of one part of a test, with room to spare.
constexpr int kDescriptorsASlot = 16;

}  // namespace

// One call of for_each.
struct Scheduler::Batch {
  const Job& job;
  std::size_t count;
  std::size_t lead;
  int depth;

  std::size_t next = 0;
  std::set<std::size_t> under_way;
  std::exception_ptr failure;

  [[nodiscard]] bool has_more() const { return next < count && !failure; }
  [[nodiscard]] bool can_start() const {
    return has_more() && (under_way.empty() || next - *under_way.begin() < lead);
  }
  [[nodiscard]] bool is_done() const { return !has_more() && under_way.empty(); }
};

Scheduler::Scheduler(int most_slots)
    : most_slots_(io::within_descriptor_limit(most_slots, kDescriptorsASlot)) {
  slots_.emplace_back(*this);
}

Scheduler::~Scheduler() {
  const std::scoped_lock lock(mutex_);
  is_closing_ = true;
  changed_.notify_all();
}

void Scheduler::for_each(std::size_t count, const Job& job, std::size_t lead) {
  Batch batch{job, count, lead, 0};
  Lock lock(mutex_);
  complete(batch, slots_.front(), lock);
  if (batch.failure) std::rethrow_exception(batch.failure);
}

// Meanwhile the slot takes any job that is nested as deep. One less deep would keep it from returning for
// long.
void Scheduler::complete(Batch& batch, Slot& slot, Lock& lock) {
  const auto entry = batches_.insert(batches_.end(), &batch);
  add_slots(batch.count);
  changed_.notify_all();
  work(slot, batch.depth, lock, [&] { return batch.is_done(); });
  batches_.erase(entry);
}

// Threads start only once there is work for them.
void Scheduler::add_slots(std::size_t jobs) {
  const std::size_t wanted = std::min<std::size_t>(most_slots_, busy_ + jobs);
  while (slots_.size() < wanted) {
    Slot& slot = slots_.emplace_back(*this);
    try {
      threads_.emplace_back([this, &slot] {
        Lock lock(mutex_);
        work(slot, 0, lock, [&] { return is_closing_; });
      });
    } catch (const std::system_error&) {
      slots_.pop_back();
      return;
    }
  }
}

template <class IsDone>
void Scheduler::work(Slot& slot, int least_depth, Lock& lock, IsDone is_done) {
  while (!is_done()) {
    Batch* const batch = solitaries_ == 0 ? next_batch(least_depth) : nullptr;
    if (batch == nullptr) {
      changed_.wait(lock);
      continue;
    }
    const std::size_t index = *batch->under_way.insert(batch->next++).first;
    const int outer_depth = std::exchange(slot.depth_, batch->depth);
    ++busy_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      batch->job(index, slot);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    slot.depth_ = outer_depth;
    batch->under_way.erase(index);
    if (!batch->failure) batch->failure = std::move(failure);
    pause();
  }
}

// The deepest, and the oldest of those: what has been started is finished first, and frees its files.
Scheduler::Batch* Scheduler::next_batch(int least_depth) const {
  Batch* best = nullptr;
  for (Batch* batch : batches_) {
    if (batch->depth >= (best != nullptr ? best->depth + 1 : least_depth) && batch->can_start()) best = batch;
  }
  return best;
}

void Scheduler::pause() {
  --busy_;
  changed_.notify_all();
}

void Scheduler::resume(Lock& lock) {
  changed_.wait(lock, [&] { return solitaries_ == 0; });
  ++busy_;
}

io::RunResult Scheduler::Slot::run(const io::Run& run) {
  give_way();
  try {
    if (!warden_) warden_.emplace();
    warden_->start(run);
    return warden_->finish();
  } catch (...) {
    warden_.reset();
    throw;
  }
}

void Scheduler::Slot::alone(const std::function<void()>& work) {
  Lock lock(scheduler_.mutex_);
  ++scheduler_.solitaries_;
  scheduler_.pause();
  scheduler_.changed_.wait(lock, [&] { return scheduler_.busy_ == 0; });
  ++scheduler_.busy_;
  is_alone_ = true;
  lock.unlock();
  const auto rejoin = [&] {
    lock.lock();
    is_alone_ = false;
    --scheduler_.solitaries_;
    scheduler_.changed_.notify_all();
  };
  try {
    work();
  } catch (...) {
    rejoin();
    throw;
  }
  rejoin();
}

void Scheduler::Slot::give_way() {
  Lock lock(scheduler_.mutex_);
  if (is_alone_ || scheduler_.solitaries_ == 0) return;
  scheduler_.pause();
  scheduler_.resume(lock);
}

void Scheduler::Slot::for_each(std::size_t count, const Job& job) {
  Batch batch{job, count, SIZE_MAX, depth_ + 1};
  Lock lock(scheduler_.mutex_);
  scheduler_.pause();
  scheduler_.complete(batch, *this, lock);
  scheduler_.resume(lock);
  if (batch.failure) std::rethrow_exception(batch.failure);
}

}  // namespace casemill
