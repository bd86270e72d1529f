#include "pipeline/package/verify/trials.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "io/base/wording.h"
#include "io/suite/identical_files.h"

namespace casemill::package {

namespace {

constexpr std::string_view kDescriptors = "/proc/self/fd/";

// Where a run's output goes. One that should be short stays in memory, since a file on ext4 added a quarter
// to the time of a tiny run.
class OutputPlace {
 public:
  OutputPlace(const ReadyTest& test, const Rules& rules, const io::ScratchDirectory& scratch) {
    constexpr off_t kLongestInMemory = 1 << 20;
    const auto answer = io::status_of(test.answer);
    if (answer && answer->st_size <= kLongestInMemory && !rules.is_dialogue()) {
      memory_ = io::File::in_memory("", "the output");
      path_ = fmt::format("{}{}", kDescriptors, memory_.descriptor());
    } else {
      path_ = on_disk_.emplace(scratch).path();
    }
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  io::File memory_;
  std::optional<io::ScratchPath> on_disk_;
  std::string path_;
};

}  // namespace

Trials::Trials(Preparation& preparation, const InputReview& review, Settings settings)
    : preparation_(preparation),
      package_(preparation.package()),
      settings_(settings),
      infers_limit_(package_.timing.origin.empty()),
      absent_(package_.tests.size()) {
  Agenda& agenda = preparation.agenda();
  const Agenda::Step survey = agenda.add(
      1, [this, &review](std::size_t, Slot&) { survey_tests(review); },
      {preparation.answers(), review.copies_step(), preparation.jury(), preparation.build(package_.grader)});
  Agenda::Steps built;
  Agenda::Steps timed{survey};
  for (const Submission& submission : package_.submissions) {
    const std::size_t entrant = entrants_.size();
    entrants_.emplace_back(submission, ScoreSheet(package_, submission, absent_, settings.runs_all));
    built.push_back(submission.foregone ? survey : preparation.build(submission.source));
    const auto time = [this, entrant, &submission](std::size_t test, Slot& slot) {
      if (bounds_limit_below(package_, submission, test)) try_if_needed(entrant, test, slot);
    };
    const auto is_bound = [&](std::size_t index) { return package_.expectations[index].bounds_limit_below; };
    if (infers_limit_ && std::ranges::any_of(submission.expectations, is_bound))
      timed.push_back(agenda.add(package_.tests.size(), time, {built.back(), survey}));
  }
  const Agenda::Step limit = agenda.add(
      infers_limit_ ? 1 : 0, [this](std::size_t, Slot&) { infer_limit(); }, timed);
  for (std::size_t entrant = 0; entrant < entrants_.size(); ++entrant) {
    const auto run = [this, entrant](std::size_t test, Slot& slot) {
      if (!infers_limit_ || inferred_limit_) try_if_needed(entrant, test, slot);
    };
    agenda.add(1, [this, entrant](std::size_t, Slot& slot) { conclude(entrant, slot); },
               {agenda.add(package_.tests.size(), run, {built[entrant], limit})});
  }
}

void Trials::survey_tests(const InputReview& review) {
  std::vector<std::string> answers;
  for (std::size_t test = 0; test < package_.tests.size(); ++test) {
    absent_[test] = preparation_.ready(test).fault.has_value();
    answers.push_back(preparation_.ready(test).answer);
  }
  const std::vector<std::size_t> first_answers = io::first_copies(answers);
  std::map<std::array<std::size_t, 3>, std::size_t> seen;
  for (std::size_t test = 0; test < package_.tests.size(); ++test)
    twins_.push_back(
        seen.try_emplace({review.first_copy_of(test), first_answers[test], package_.tests[test].rules}, test)
            .first->second);
}

void Trials::infer_limit() {
  for (const Entrant& entrant : entrants_) {
    const Reckoning reckoning = entrant.sheet->reckon();
    if (const auto seconds = slowest_good_time({package_, entrant.submission, *entrant.sheet, reckoning}))
      inferred_limit_ = std::max(inferred_limit_.value_or(0), infer_time_limit(package_.timing, *seconds));
  }
}

// Empty if it can be run.
std::optional<Observation> Trials::hindrance(const Submission& submission) const {
  if (submission.foregone) return submission.foregone;
  const std::string& file = submission.source.given;
  const Build& build = preparation_.built(submission.source);
  if (build.verdict == Status::kCompileError)
    return Observation::fault(file, Verdict::kCompileError, build.summary());
  if (build.verdict != Status::kOk) return fault_of_tool(submission.source, build);
  if (preparation_.arbiter(0) == nullptr || preparation_.built(package_.grader).verdict != Status::kOk)
    return Observation::skipped(file, "there is nothing to judge it with");
  return {};
}

void Trials::try_if_needed(std::size_t entrant, std::size_t test, Slot& slot) {
  if (hindrance(entrants_[entrant].submission)) return;
  if (const std::scoped_lock lock(entrants_[entrant].mutex); !entrants_[entrant].sheet->awaits(test)) return;
  try_test(entrant, test, slot);
}

void Trials::try_test(std::size_t entrant, std::size_t test, Slot& slot) {
  ScoreSheet& sheet = *entrants_[entrant].sheet;
  std::unique_lock lock(entrants_[entrant].mutex);
  Outcome outcome = sheet.outcome(twins_[test]);
  lock.unlock();
  if (outcome.verdict == Verdict::kNone || outcome.verdict == Verdict::kJudgeError)
    outcome = run_test(entrant, test, slot);
  settings_.spectator.on_cell(settings_.package, entrant, test, {outcome.verdict, outcome.cpu_seconds});
  lock.lock();
  sheet.record(test, std::move(outcome));
}

Outcome Trials::run_test(std::size_t entrant, std::size_t test, Slot& slot) {
  const Submission& submission = entrants_[entrant].submission;
  const ReadyTest& ready = preparation_.ready(test);
  const Rules& rules = package_.rules[package_.tests[test].rules];
  SolutionLimits limits = rules.limits;
  limits.cpu_seconds = inferred_limit_.value_or(limits.cpu_seconds);
  try {
    if (ready.model_attempt && entrant == package_.model_solutions[0])
      return Outcome::of({*ready.model_attempt, judge(test, ready.answer, slot)}, limits);
    const Runner::Settings settings{
        .has_fresh_directory = true,
        .time_limit = inferred_limit_,
        .overtime = bounds_limit_above(package_, submission, test) ? package_.timing.margin_above : 1};
    const OutputPlace output(ready, rules, preparation_.scratch());
    Hearing hearing = preparation_.run_on(test, preparation_.built(submission.source).program, settings,
                                          output.path(), ready.answer, slot);
    if (hearing.attempt.verdict == Status::kOk && !rules.is_dialogue())
      hearing.ruling = judge(test, output.path(), slot);
    return Outcome::of(hearing, limits);
  } catch (...) {
    return {.verdict = Verdict::kJudgeError, .reason = ": " + current_failure().message};
  }
}

// Most outputs are the answer itself, and a checker need see that only once.
Ruling Trials::judge(std::size_t test, const std::string& output, Slot& slot) {
  const io::Timed timed(preparation_.workshop().judging);
  const ReadyTest& ready = preparation_.ready(test);
  const Checker& checker = preparation_.arbiter(package_.tests[test].rules)->checker();
  const bool is_the_answer = checker.comparison() == nullptr && io::have_same_bytes(output, ready.answer);
  if (const std::scoped_lock lock(mutex_); is_the_answer && rulings_on_answers_.contains(twins_[test]))
    return rulings_on_answers_[twins_[test]];
  // testlib's checkers open it by name, for which a link under /proc might not do.
  std::optional<io::ScratchPath> copy;
  if (output.starts_with(kDescriptors) &&
      package_.rules[0].checker.convention == CheckerChoice::Convention::kTestlib)
    copy.emplace(preparation_.scratch()).fill([&](const io::File& file) {
      io::copy_whole(io::File::open(output), file);
    });
  Ruling ruling = checker.judge({ready.input,
                                 copy ? copy->path() : output,
                                 {ready.answer, package_.name_of(package_.tests[test].answer)}},
                                slot);
  if (const std::scoped_lock lock(mutex_); is_the_answer) rulings_on_answers_.emplace(twins_[test], ruling);
  return ruling;
}

void Trials::conclude(std::size_t index, Slot& slot) {
  Entrant& entrant = entrants_[index];
  const std::string& file = entrant.submission.source.given;
  const auto absent = static_cast<std::size_t>(std::ranges::count(absent_, true));
  std::optional<Observation> obstacle = hindrance(entrant.submission);
  if (!obstacle && absent == absent_.size())
    obstacle = Observation::skipped(file, "there is no test to run it on");
  if (!obstacle && infers_limit_ && !inferred_limit_)
    obstacle = Observation::skipped(file, "no time limit could be inferred");
  if (obstacle) {
    entrant.result = {*obstacle, std::vector<Cell>(package_.tests.size())};
  } else {
    // A grader's word, or a run that turns out not to count, can call for tests that were passed over.
    const Grader grader = [&](const io::CommandLine& arguments, std::span<const Grade> members) {
      return run_grader(arguments, members, slot);
    };
    Reckoning reckoning = entrant.sheet->reckon(grader);
    for (std::size_t test = 0; test < package_.tests.size();) {
      const bool is_due = reckoning.needed[test] && entrant.sheet->outcome(test).verdict == Verdict::kNone;
      if (is_due) try_test(index, test, slot);
      if (is_due) reckoning = entrant.sheet->reckon(grader);
      test = is_due ? 0 : test + 1;
    }
    const Record record{package_, entrant.submission, *entrant.sheet, reckoning, inferred_limit_};
    entrant.result = assess(record);
    if (absent > 0) entrant.result.text += fmt::format(" (without {})", io::counted(absent, "missing test"));
    narrow(entrant.range, record);
    entrant.warning = margin_warning(record);
  }
  entrant.sheet.reset();
  settings_.spectator.on_submission(settings_.package, index, entrant.result);
}

// It reads a line such as "AC 20" for each member, and prints one.
Grade Trials::run_grader(const io::CommandLine& arguments, std::span<const Grade> members, Slot& slot) const {
  const auto name_for_grader = [](Verdict verdict) {
    return verdict == Verdict::kMemoryLimit || verdict == Verdict::kOutputLimit ? "RTE" : name_of(verdict);
  };
  std::string lines;
  for (const Grade& member : members)
    lines += fmt::format("{} {}\n", name_for_grader(member.verdict), member.score);
  const io::File input = io::File::in_memory(lines, "the grader's input");
  ToolRun grader(preparation_.built(package_.grader).program, arguments, preparation_.scratch());
  grader.run.input = &input;
  const io::RunResult result = slot.run(grader.run);
  const std::string_view printed = io::trimmed(result.output.head);
  const std::size_t space = std::min(printed.find_first_of(" \t"), printed.size());
  const auto verdict = static_cast<Verdict>(std::ranges::find(kVerdictNames, printed.substr(0, space)) -
                                            kVerdictNames.begin());
  const std::optional<double> score = leading_number(io::trimmed(printed.substr(space)));
  if (!result.succeeded() || !score || !kAnyOutcome.has(verdict))
    throw io::Error(with_message(
        fmt::format("the grader failed ({}), having printed {}", describe_ending(result), io::quote(printed)),
        ": ", result.errors.tail));
  return verdict == Verdict::kAccepted ? Grade{verdict, true, *score, 1} : Grade{verdict, true};
}

void Trials::report(PackageResult& result) {
  result.time_limit =
      infers_limit_ ? inferred_limit_ : std::ranges::max(package_.rules, {}, [](const Rules& rules) {
                                          return rules.limits.cpu_seconds;
                                        }).limits.cpu_seconds;
  result.time_limit_origin = infers_limit_ ? "inferred" : package_.timing.origin;
  for (Entrant& entrant : entrants_) {
    if (entrant.result.slowest_seconds() > 0)
      result.workable_limits = result.workable_limits.value_or(TimeRange{}).within(entrant.range);
    if (!entrant.warning.empty()) result.warnings.push_back(entrant.warning);
    result.submissions.push_back(std::move(entrant.result));
  }
}

}  // namespace casemill::package
