#include "pipeline/stress/search.h"

#include <cmath>
#include <map>
#include <mutex>
#include <unordered_set>

#include "io/base/stopwatch.h"

namespace casemill::stress {
namespace {

// If this many draws are skipped before any is run, the search gives up.
constexpr std::uint64_t kHopelessDraws = 100;
constexpr std::size_t kMaxDigests = 1'000'000;

// Foresees how long a program would take on the next level, from how its time has grown.
class Pace {
 public:
  void note(double seconds) {
    start_up_ = std::min(start_up_, seconds);
    slowest_ = std::max(slowest_, seconds);
  }
  // Once for each level.
  [[nodiscard]] bool allows_next_level() {
    constexpr double kNoise = 0.01;
    constexpr double kMaxSeconds = 2;
    const double work = std::max(slowest_ - start_up_, 0.0);
    const double growth = std::max(2.0, work / std::max(std::exchange(earlier_work_, work), kNoise));
    return work * growth <= kMaxSeconds;
  }

 private:
  double start_up_ = INFINITY;
  double slowest_ = 0;
  double earlier_work_ = 0;
};

class Search final : public Scheduler::Source {
 public:
  Search(const stress::InputSource& source, const TrialRunner& runner, SearchSettings settings, Tally& tally)
      : source_(source), runner_(runner), settings_(settings), tally_(tally), next_(source()) {}

  [[nodiscard]] bool can_start() const override { return !is_over_ && next_.level <= result_.highest_level; }

  [[nodiscard]] std::size_t start() override {
    {
      const std::scoped_lock lock(mutex_);
      jobs_.emplace(started_, Job{std::exchange(next_, source_())});
    }
    choose_next();
    return started_++;
  }

  void run(std::size_t number, Slot& slot) const override {
    Job& job = job_at(number);
    const auto trial = std::make_shared<Trial>(runner_.scratch());
    job.draw.make(*trial, slot);
    if (trial->verdict == Verdict::kAccepted) runner_.run(*trial, slot);
    job.bytes = trial->input.open().size();
    // Files are removed here, and not under the scheduler's lock.
    if (trial->verdict <= Verdict::kAccepted) trial->remove_files();
    job.trial = trial;
  }

  void finish(std::size_t number) override {
    const Job job = [&] {
      const std::scoped_lock lock(mutex_);
      return std::move(jobs_.extract(number).mapped());
    }();
    if (job.trial) record(job, number);
    is_over_ = result_.failure || stopwatch_.seconds() >= settings_.seconds ||
               (result_.skipped >= kHopelessDraws && tally_.runs == 0);
    choose_next();
  }

  [[nodiscard]] SearchResult result() && { return std::move(result_); }

 private:
  struct Job {
    PendingInput draw;
    std::shared_ptr<const Trial> trial;  // Null if the job threw.
    std::uint64_t bytes = 0;
  };

  [[nodiscard]] Job& job_at(std::size_t number) const {
    const std::scoped_lock lock(mutex_);
    return jobs_.at(number);
  }

  void record(const Job& job, std::size_t number) {
    const Trial& trial = *job.trial;
    if (trial.verdict == Verdict::kNotRun) {
      ++result_.skipped;
      result_.why_skipped = trial.description;
      return;
    }
    ++tally_.runs;
    tally_.cases += trial.cases;
    result_.largest_bytes = std::max(result_.largest_bytes, job.bytes);
    result_.blank_references += trial.has_blank_reference ? 1 : 0;
    if (trial.digest && digests_.contains(*trial.digest)) ++result_.repeats;
    if (trial.digest && digests_.size() < kMaxDigests) digests_.insert(*trial.digest);
    reference_pace_.note(trial.reference_seconds);
    solution_pace_.note(trial.solution_seconds);
    if (trial.verdict == Verdict::kAccepted || (result_.failure && result_.failing_draw < number)) return;
    result_.failure = job.trial;
    result_.failing_draw = number;
  }

  // Leaves a draw of a new level waiting while any job is under way.
  void choose_next() {
    while (!is_over_ && next_.level > result_.highest_level) {
      if (!result_.slow_program.empty()) {
        next_ = source_();
      } else if (!jobs_.empty()) {
        return;
      } else if (!reference_pace_.allows_next_level()) {
        result_.slow_program = "reference";
      } else if (settings_.spares_solution && !solution_pace_.allows_next_level()) {
        result_.slow_program = "solution";
      } else {
        result_.highest_level = next_.level;
      }
    }
  }

  const stress::InputSource& source_;
  const TrialRunner& runner_;
  const SearchSettings settings_;
  Tally& tally_;
  const io::Stopwatch stopwatch_;

  mutable std::mutex mutex_;  // For run(), which is not under the scheduler's lock.
  mutable std::map<std::size_t, Job> jobs_;
  PendingInput next_;
  std::size_t started_ = 0;
  bool is_over_ = false;
  std::unordered_set<std::size_t> digests_;
  Pace reference_pace_;
  Pace solution_pace_;
  SearchResult result_;
};

}  // namespace

SearchResult search(const InputSource& source, const TrialRunner& runner, SearchSettings settings,
                    Tally& tally, Slot& slot) {
  Search jobs(source, runner, settings, tally);
  slot.drain(jobs);
  SearchResult result = std::move(jobs).result();
  if (tally.runs == 0) throw io::Error(result.why_skipped);
  return result;
}

}  // namespace casemill::stress
