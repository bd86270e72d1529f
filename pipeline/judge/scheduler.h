#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "io/process/conversation.h"

namespace casemill {

// Hands jobs to a fixed number of slots. A slot is a thread with a warden. All that a job does, be it running
// a program, reading an input or comparing outputs, happens in its slot, so no more is ever under way at once
// than there are slots.
//
// Nothing is queued: a job is only an index until a slot takes it, and so holds no file. Jobs that depend on
// one nest inside it. A submission's job can compile it, and then hand out its tests, and a test's its parts.
//
// These are plain threads. A oneTBB flow graph with blocking bodies was no faster (0.95 to 1.02 times, on
// 1,000 runs of `true`), and it aborts the process when a thread cannot start.
class Scheduler {
 public:
  class Slot;
  using Job = std::function<void(std::size_t index, Slot&)>;

  // Decides which of its jobs comes next. All but `run` is called under the scheduler's lock. It is used up
  // when none of its jobs is under way and none can start.
  class Source {
   public:
    virtual ~Source() = default;

    [[nodiscard]] virtual bool can_start() const = 0;
    [[nodiscard]] virtual std::size_t start() = 0;
    virtual void run(std::size_t job, Slot& slot) const = 0;
    virtual void finish(std::size_t job) = 0;
  };

  // There are fewer slots if descriptors are short, or if a thread cannot be started.
  explicit Scheduler(int most_slots);
  ~Scheduler();

  [[nodiscard]] int most_slots() const { return most_slots_; }
  // Of all the programs that have been run.
  [[nodiscard]] double cpu_seconds() const { return cpu_seconds_; }

  // Starts `job` for 0 to count - 1 in that order, and returns when all are done. None starts while the one
  // `lead` places before it is unfinished, which bounds what may wait for its turn to be passed on.
  //
  // Requires: one call at a time, and none from a job: see Slot::for_each.
  // Throws:   what the first job to throw did. No other starts after that.
  void for_each(std::size_t count, const Job& job, std::size_t lead = SIZE_MAX);

 private:
  struct Batch;
  using Lock = std::unique_lock<std::mutex>;

  void complete(Batch& batch, Slot& slot, Lock& lock);
  void add_slot();
  template <class IsDone>
  void work(Slot& slot, int least_depth, Lock& lock, IsDone is_done);
  [[nodiscard]] Batch* next_batch(int least_depth) const;
  void pause();
  void resume(Lock& lock);

  const int most_slots_;
  std::atomic<double> cpu_seconds_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Batch*> batches_;
  int busy_ = 0;        // Slots whose jobs are not waiting for the scheduler.
  int solitaries_ = 0;  // Jobs that are alone, or wait to be.
  bool is_closing_ = false;
  std::list<Slot> slots_;  // The first belongs to whoever calls for_each.
  std::list<std::jthread> threads_;
};

// Only for the job that has been given it.
class Scheduler::Slot {
 public:
  explicit Slot(Scheduler& scheduler) : scheduler_(scheduler) {}

  // Runs a program to its end, after any job that wants to be alone. Throws as io::Warden does.
  [[nodiscard]] io::RunResult run(const io::Run& run);

  // Runs two programs that talk to each other. See io::converse.
  [[nodiscard]] io::Conversation converse(const io::Run& guest, const io::Run& host, int accepting_status);

  // Calls `work` while every other job is paused between two of its programs. `work` must not call for_each.
  void alone(const std::function<void()>& work);

  // Waits while another job is alone, or waits to be.
  void give_way();

  // As Scheduler::for_each, for the parts of this job. Free slots take them before any new job.
  void for_each(std::size_t count, const Job& job);
  // The same for the jobs of `source`.
  void drain(Source& source);

  [[nodiscard]] int most_slots() const { return scheduler_.most_slots(); }

 private:
  friend class Scheduler;

  Scheduler& scheduler_;
  int depth_ = 0;  // Of the job at hand: 0 for one that is no part of another.
  bool is_alone_ = false;
  std::optional<io::Warden> warden_;
  std::optional<io::Warden> second_warden_;
};

using Slot = Scheduler::Slot;

}  // namespace casemill
