#include "pipeline/schedule/job_graph.h"

#include <algorithm>

namespace casemill {

JobGraph::Step JobGraph::add(std::size_t parts, Scheduler::Job job, const Steps& after) {
  // Only the end of a part releases a step's followers, so every step needs one.
  if (parts == 0) {
    parts = 1;
    job = [](std::size_t, Slot&) {};
  }
  const Step step = entries_.size();
  const std::size_t first_job = entries_.empty() ? 0 : entries_.back().first_job + entries_.back().parts;
  entries_.push_back({std::move(job), first_job, parts, after.size()});
  for (const Step earlier : after) entries_[earlier].followers.push_back(step);
  if (after.empty()) ready_.insert(step);
  return step;
}

std::size_t JobGraph::start() {
  const auto slots_of = [&](auto place) { return entries_[*place].running; };
  auto chosen = ready_.begin();
  for (auto other = chosen; other != ready_.end() && slots_of(chosen) > 0; ++other) {
    if (slots_of(other) < slots_of(chosen)) chosen = other;
  }
  Entry& entry = entries_[*chosen];
  ++entry.running;
  if (++entry.started == entry.parts) ready_.erase(chosen);
  return entry.first_job + entry.started - 1;
}

void JobGraph::run(std::size_t job, Slot& slot) const {
  const Entry& entry = entries_[step_of(job)];
  entry.job(job - entry.first_job, slot);
}

void JobGraph::finish(std::size_t job) {
  Entry& entry = entries_[step_of(job)];
  if (--entry.running > 0 || entry.started < entry.parts) return;
  for (const Step follower : entry.followers) {
    if (--entries_[follower].awaited == 0) ready_.insert(follower);
  }
}

JobGraph::Step JobGraph::step_of(std::size_t job) const {
  return std::ranges::upper_bound(entries_, job, {}, &Entry::first_job) - entries_.begin() - 1;
}

}  // namespace casemill
