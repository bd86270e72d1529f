#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include "io/process/launcher.h"

namespace casemill {

// Runs jobs on a fixed number of slots. A slot is a thread with a launcher for programs. A job does all of
// its work in its slot, including reading inputs and comparing outputs, so the number of slots bounds the
// load.
//
// There is no queue. A job is only an index until a slot takes it, so a waiting job holds no files. Jobs can
// nest: the job for a package hands out its tests, and the job for a test hands out its parts.
//
// The slots are plain threads. A oneTBB flow graph with blocking bodies was no faster (0.95 to 1.02 times, on
// 1,000 runs of `true`), and it aborts the process when a thread cannot start.
class Scheduler {
 public:
  class Slot;
  using LauncherFactory = std::function<std::unique_ptr<io::Launcher>()>;
  using Job = std::function<void(std::size_t index, Slot&)>;

  // A supply of jobs that chooses their order. Every member except `run` is called under the lock of the
  // scheduler. A source is finished when none of its jobs is running and none can start.
  class Source {
   public:
    virtual ~Source() = default;

    [[nodiscard]] virtual bool can_start() const = 0;
    [[nodiscard]] virtual std::size_t start() = 0;
    virtual void run(std::size_t job, Slot& slot) const = 0;
    virtual void finish(std::size_t job) = 0;
  };

  // There are fewer slots if descriptors are short, or if a thread cannot be started.
  explicit Scheduler(
      int max_slots, LauncherFactory make_launcher = [] { return io::make_launcher(nullptr); });
  ~Scheduler();

  [[nodiscard]] int max_slots() const { return max_slots_; }
  // The total CPU time of the programs that have been run.
  [[nodiscard]] double cpu_seconds() const { return cpu_seconds_; }

  // Starts `job` for 0 to count - 1 in that order, and returns when all are done. Job i waits until job i -
  // lead has finished, which bounds the number of results that wait to be printed in order.
  //
  // Requires: one call at a time, and no call from inside a job. A job uses Slot::for_each instead.
  // Throws:   the first exception from a job. No further job starts after that.
  void for_each(std::size_t count, const Job& job, std::size_t lead = SIZE_MAX);
  // The same for a single job.
  void run(const std::function<void(Slot&)>& job) {
    for_each(1, [&](std::size_t, Slot& slot) { job(slot); });
  }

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

  const int max_slots_;
  const LauncherFactory make_launcher_;
  std::atomic<double> cpu_seconds_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Batch*> batches_;
  int busy_ = 0;            // Slots whose jobs are not waiting for the scheduler.
  int exclusive_jobs_ = 0;  // Jobs that are in Slot::alone.
  bool is_closing_ = false;
  std::list<Slot> slots_;  // The first belongs to whoever calls for_each.
  std::list<std::jthread> threads_;
};

// A job's handle to its slot. Only that job may use it.
class Scheduler::Slot {
 public:
  explicit Slot(Scheduler& scheduler) : scheduler_(scheduler), launcher_(scheduler.make_launcher_()) {}

  // Runs a program to its end. First waits for any job that is in alone(). Throws io::Error.
  [[nodiscard]] io::RunResult run(const io::Run& run);

  // Runs two programs that talk to each other. See io::interact.
  [[nodiscard]] io::InteractionResult interact(const io::Run& solution, const io::Run& interactor,
                                               int accepting_status);

  // Runs a manager and the processes of a solution. See io::Launcher::communicate.
  [[nodiscard]] std::vector<io::RunResult> communicate(std::span<const io::Run> runs,
                                                       std::span<const io::FifoPair> fifos);

  // Calls `work` while every other job is paused between two of its programs. `work` must not call for_each.
  void alone(const std::function<void()>& work);

  // Waits until no other job is in alone().
  void give_way();

  // Like Scheduler::for_each, for nested jobs. Free slots prefer nested jobs to new outer ones.
  void for_each(std::size_t count, const Job& job, std::size_t lead = SIZE_MAX);
  // The same for the jobs of `source`.
  void drain(Source& source);

  [[nodiscard]] int max_slots() const { return scheduler_.max_slots(); }

 private:
  friend class Scheduler;

  Scheduler& scheduler_;
  int depth_ = 0;  // How deeply the current job is nested.
  bool is_alone_ = false;
  std::unique_ptr<io::Launcher> launcher_;
};

using Slot = Scheduler::Slot;

}  // namespace casemill
