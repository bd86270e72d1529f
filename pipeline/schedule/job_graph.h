#pragma once

#include <set>
#include <vector>

#include "pipeline/schedule/scheduler.h"

namespace casemill {

// Steps that depend on one another, such as compiling, generating and judging. A step has one or more parts,
// which start in order and may overlap. Add all the steps, and then pass the graph to Slot::drain once.
//
// A free slot joins the earliest of the steps that have the fewest slots. So different submissions are judged
// side by side, and two tests of one submission overlap only when there is nothing else to do.
class JobGraph final : public Scheduler::Source {
 public:
  using Step = std::size_t;
  using Steps = std::vector<Step>;

  // `job` is called with 0 to parts - 1, once all of `after` is complete.
  Step add(std::size_t parts, Scheduler::Job job, const Steps& after = {});

  [[nodiscard]] bool can_start() const override { return !ready_.empty(); }
  // Time: linear in the number of slots.
  [[nodiscard]] std::size_t start() override;
  void run(std::size_t job, Slot& slot) const override;
  void finish(std::size_t job) override;

 private:
  struct Entry {
    Scheduler::Job job;
    std::size_t first_job;  // Jobs are numbered through all steps.
    std::size_t parts;
    std::size_t awaited;  // How many of the steps that it depends on are incomplete.
    Steps followers;
    std::size_t started = 0;
    std::size_t running = 0;
  };

  [[nodiscard]] Step step_of(std::size_t job) const;

  std::vector<Entry> entries_;
  // The steps that wait for nothing and still have parts to start.
  std::set<Step> ready_;
};

}  // namespace casemill
