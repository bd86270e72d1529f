#include "pipeline/package/verify/trials.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "io/base/wording.h"
#include "io/files/identical_files.h"
#include "pipeline/package/verify/grader.h"

namespace casemill::package {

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
    if (infers_limit_ && package_.any_expectation(submission, &Expectation::bounds_limit_below))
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
std::optional<Finding> Trials::hindrance(const Submission& submission) const {
  if (submission.foregone) return submission.foregone;
  const std::string& file = submission.source.given;
  const Build& build = preparation_.built(submission.source);
  if (build.verdict == Verdict::kCompileError)
    return Finding::fault(file, Verdict::kCompileError, build.summary());
  if (build.verdict != Verdict::kAccepted) return fault_of_tool(submission.source, build);
  if (preparation_.arbiter(0) == nullptr || preparation_.built(package_.grader).verdict != Verdict::kAccepted)
    return Finding::skipped(file, "there is nothing to judge it with");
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
  if (outcome.verdict == Verdict::kNotRun || outcome.verdict == Verdict::kError)
    outcome = run_test(entrant, test, slot);
  settings_.listener.on_cell(settings_.package, entrant, test, {outcome.verdict, outcome.cpu_seconds});
  lock.lock();
  sheet.record(test, std::move(outcome));
}

SolutionLimits Trials::limits_on(std::size_t test) const {
  SolutionLimits limits = package_.rules_of(test).limits;
  limits.cpu_seconds = inferred_limit_.value_or(limits.cpu_seconds);
  return limits;
}

Outcome Trials::run_test(std::size_t entrant, std::size_t test, Slot& slot) {
  constexpr off_t kLongestInMemory = 1 << 20;
  const Submission& submission = entrants_[entrant].submission;
  const ReadyTest& ready = preparation_.ready(test);
  const bool is_dialogue = package_.rules_of(test).is_dialogue();
  try {
    if (ready.model_run && !is_dialogue && entrant == package_.model_solutions[0])
      return Outcome::of({ready.model_run->attempt, judge_answer(test, slot)}, limits_on(test));
    const Runner::Settings settings{
        .has_fresh_directory = true,
        .time_limit = inferred_limit_,
        .overtime = bounds_limit_above(package_, submission, test) ? package_.timing.margin_above : 1};
    const bool is_short = io::status_of(ready.answer).value_or(io::FileStatus{}).st_size <= kLongestInMemory;
    OutputPlace output(is_short && !is_dialogue, preparation_.scratch());
    Hearing hearing = preparation_.run_on(test, preparation_.built(submission.source).program, settings,
                                          output.path(), ready.answer, slot);
    if (hearing.attempt.verdict == Verdict::kAccepted && !is_dialogue)
      hearing.ruling = judge_output(test, output, slot);
    return Outcome::of(hearing, limits_on(test));
  } catch (...) {
    return {.verdict = Verdict::kError, .reason = ": " + current_failure().message};
  }
}

// Of the conventions, only testlib's gives the checker the output's path.
Ruling Trials::judge_output(std::size_t test, OutputPlace& output, Slot& slot) {
  const CheckerChoice& checker = package_.rules_of(test).checker;
  if (!checker.source.given.empty() && io::have_same_bytes(output.path(), preparation_.ready(test).answer))
    return judge_answer(test, slot);
  const bool takes_path = checker.convention == CheckerChoice::Convention::kTestlib;
  return judge(test, takes_path ? output.public_path() : output.path(), slot);
}

// Most outputs are the answer itself, and a checker need see that only once.
Ruling Trials::judge_answer(std::size_t test, Slot& slot) {
  std::unique_lock lock(mutex_);
  if (const auto known = rulings_on_answers_.find(twins_[test]); known != rulings_on_answers_.end())
    return known->second;
  lock.unlock();
  Ruling ruling = judge(test, preparation_.ready(test).answer, slot);
  lock.lock();
  return rulings_on_answers_.emplace(twins_[test], std::move(ruling)).first->second;
}

Ruling Trials::judge(std::size_t test, const std::string& output, Slot& slot) const {
  const io::Timed timed(preparation_.workshop().judging);
  const ReadyTest& ready = preparation_.ready(test);
  const io::NamedPath answer{ready.answer, package_.name_of(package_.tests[test].answer)};
  return preparation_.arbiter(package_.tests[test].rules)
      ->checker()
      .judge({ready.input, output, answer}, slot);
}

void Trials::conclude(std::size_t index, Slot& slot) {
  Entrant& entrant = entrants_[index];
  const std::string& file = entrant.submission.source.given;
  std::optional<Finding> obstacle = hindrance(entrant.submission);
  if (!obstacle && std::ranges::count(absent_, false) == 0)
    obstacle = Finding::skipped(file, "there is no test to run it on");
  if (!obstacle && infers_limit_ && !inferred_limit_)
    obstacle = Finding::skipped(file, "no time limit could be inferred");
  if (obstacle) {
    entrant.result = {*obstacle, std::vector<Cell>(package_.tests.size())};
  } else {
    const Reckoning reckoning = settle(index, slot);
    const Record record{package_, entrant.submission, *entrant.sheet, reckoning, inferred_limit_};
    entrant.result = assess(record);
    narrow(entrant.range, record);
    entrant.warning = margin_warning(record);
  }
  note_absent_tests(index);
  entrant.sheet.reset();
  settings_.listener.on_submission(settings_.package, index, entrant.result);
}

// A grader's word, or a run that turns out not to count, can call for tests that were passed over.
Reckoning Trials::settle(std::size_t entrant, Slot& slot) {
  const ScoreSheet& sheet = *entrants_[entrant].sheet;
  const Grader grader = [&](const io::CommandLine& arguments, std::span<const Grade> members) {
    return run_grader(preparation_.built(package_.grader).program, arguments, members, preparation_.scratch(),
                      slot);
  };
  for (;;) {
    Reckoning reckoning = sheet.reckon(grader);
    std::size_t test = 0;
    while (test < absent_.size() &&
           (!reckoning.needed[test] || sheet.outcome(test).verdict != Verdict::kNotRun))
      ++test;
    if (test == absent_.size()) return reckoning;
    try_test(entrant, test, slot);
  }
}

// A test may be absent because the model solution failed to make its answer. That is then its verdict there.
void Trials::note_absent_tests(std::size_t entrant) {
  SubmissionResult& result = entrants_[entrant].result;
  const auto absent = static_cast<std::size_t>(std::ranges::count(absent_, true));
  if (absent > 0 && (result.verdict == Verdict::kAccepted || result.score))
    result.text += fmt::format(" (without {})", io::counted(absent, "missing test"));
  for (std::size_t test = 0; test < absent_.size(); ++test) {
    if (!absent_[test]) continue;
    result.cells[test].verdict = Verdict::kMissing;
    const std::optional<Hearing>& run = preparation_.ready(test).model_run;
    if (!run || entrant != package_.model_solutions[0]) continue;
    const Outcome outcome = Outcome::of(*run, limits_on(test));
    result.cells[test] = {outcome.verdict, outcome.cpu_seconds};
    if (!is_failure(result.verdict))
      static_cast<Finding&>(result) = Finding::fault(
          result.file, outcome.verdict, io::printable(package_.tests[test].name) + outcome.reason);
  }
}

// Where tests have limits of their own, there is no one range.
void Trials::report(PackageResult& result) {
  std::set<double> limits;
  for (std::size_t test = 0; test < package_.tests.size(); ++test) limits.insert(limits_on(test).cpu_seconds);
  if (!infers_limit_ || inferred_limit_) result.time_limit = *limits.rbegin();
  result.time_limit_origin =
      infers_limit_ ? "inferred"
                    : package_.timing.origin + (limits.size() > 1 ? ", and less on some tests" : "");
  for (Entrant& entrant : entrants_) {
    if (entrant.result.slowest_seconds() > 0 && limits.size() == 1)
      result.workable_limits = result.workable_limits.value_or(TimeRange{}).within(entrant.range);
    if (!entrant.warning.empty()) result.warnings.push_back(entrant.warning);
    result.submissions.push_back(std::move(entrant.result));
  }
}

}  // namespace casemill::package
