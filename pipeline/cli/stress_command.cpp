#include <fmt/format.h>

#include <cmath>

#include "io/base/quoting.h"
#include "io/base/termination.h"
#include "io/base/wording.h"
#include "pipeline/cli/counterexample.h"
#include "pipeline/cli/judging.h"
#include "pipeline/cli/shared_options.h"
#include "pipeline/cli/stressing.h"
#include "pipeline/cli/workload.h"
#include "pipeline/report/log.h"
#include "pipeline/report/status_painter.h"
#include "pipeline/stress/generator.h"
#include "pipeline/stress/reducer.h"
#include "pipeline/stress/search.h"

namespace casemill::cli {
namespace {

constexpr double kUsualSeconds = 10;
// Less than elsewhere, so that a solution that hangs is caught in about the time of a search.
constexpr double kUsualTimeLimit = 10;

// What the command line asks for, checked before anything is built.
struct Request {
  explicit Request(const Settings& settings)
      : seed(settings.arguments.integer("seed", 0, UINT64_MAX).value_or(1)),
        seconds(settings.arguments.real("seconds", 0, 1e9).value_or(kUsualSeconds)),
        shrink_seconds(shrink_seconds_from(settings.arguments)),
        rules(rules_from(settings.arguments, {.limits = {.cpu_seconds = kUsualTimeLimit}})) {}

  std::uint64_t seed;
  double seconds;
  double shrink_seconds;
  Rules rules;
};

struct Programs {
  Programs(const Arguments& arguments, const Rules& rules, const io::ScratchDirectory& scratch, Slot& slot) {
    const std::array<std::pair<ProgramSource, Program*>, 4> all{{{solution_from(arguments), &solution},
                                                                 {{arguments.text("reference")}, &reference},
                                                                 {{arguments.text("generator")}, &generator},
                                                                 {rules.checker.source, &checker}}};
    slot.for_each(all.size(), [&](std::size_t index, Slot& own_slot) {
      *all[index].second = build_or_throw(all[index].first, scratch, own_slot);
    });
  }

  Program solution;
  Program reference;
  Program generator;
  Program checker;
};

// Builds the programs, searches for a failing input, shrinks it and reports it.
class StressRun {
 public:
  StressRun(const Settings& settings, const Request& request, const io::ScratchDirectory& scratch, Slot& slot)
      : settings_(settings),
        arguments_(settings.arguments),
        request_(request),
        slot_(slot),
        solver_(settings.make_solver()),
        steering_solver_(
            solver_ ? CaseSolver::make(*settings.problem, CaseSolver::Detail::kWinnerOnly, solver_.get())
                    : nullptr),
        ladder_(arguments_.has("generator") ? nullptr
                                            : std::make_unique<stress::Ladder>(
                                                  *settings.problem, steering_solver_.get(), request.seed)),
        programs_(arguments_, request.rules, scratch, slot),
        solution_(programs_.solution, request.rules, {}, scratch),
        checker_(make_checker(request.rules.checker, programs_.checker, scratch)),
        oracle_(programs_.reference, request.rules, solver_.get(), settings.reading(), scratch),
        examiner_{solution_, *checker_, oracle_.truth()} {
    if (settings.problem)
      validator_.emplace(*settings.problem, settings.reading(), InputValidator::Form::kAny);
  }

  Severity run() {
    if (!oracle_.truth().exists()) {
      log::info(examiner_.judges_outputs()
                    ? "with no game and no --reference, the checker is given empty answers"
                    : "with no game and no --reference, outputs are not judged: only crashes and limits are");
    }
    search();
    if (!found_.failure) return report_pass();
    log::info(fmt::format("{} after {}",
                          found_.failure->verdict == Verdict::kError ? "stopped" : "found a failure",
                          work_done()));
    if (found_.failure->verdict == Verdict::kError) return report_jury_fault();
    if (validator_) {
      shrink_and_report();
    } else {
      log::info("it is not shrunk; that needs -p, with a problem file that describes the input");
      report(*found_.failure);
    }
    return Severity::kBadData;
  }

 private:
  void search() {
    const stress::Source source = ladder_ ? stress::Source([&] { return ladder_->next(); })
                                          : stress::run_generator(programs_.generator, request_.seed,
                                                                  validator_ ? &*validator_ : nullptr);
    const io::Stopwatch stopwatch;
    const StatusPainter painter(
        [&](TerminalSize size) { return describe_work(stopwatch.seconds()).substr(0, size.columns - 1); });
    found_ =
        stress::search(source, examiner_, {request_.seconds, !arguments_.has("time-limit")}, tally_, slot_);
    search_seconds_ = stopwatch.seconds();
  }

  // Without a problem file, cases cannot be told apart.
  [[nodiscard]] std::string describe_work(double seconds) const {
    const std::uint64_t count = settings_.problem ? tally_.cases : tally_.runs;
    const std::string_view unit = settings_.problem ? "case" : "input";
    return fmt::format("{}{} in {}, {:.0f} {}s a second", io::counted(count, unit),
                       settings_.problem ? fmt::format(" ({})", io::counted(tally_.runs, "input")) : "",
                       io::duration(seconds), static_cast<double>(count) / seconds, unit);
  }
  [[nodiscard]] std::string work_done() const { return describe_work(search_seconds_); }

  [[nodiscard]] Severity report_pass() const {
    if (found_.skipped > 0)
      log::warning(
          fmt::format("{} could not be made: {}", io::counted(found_.skipped, "input"), found_.why_skipped));
    if (found_.blank_references == tally_.runs) log::warning("the reference never printed anything");
    const std::string largest = io::byte_size(found_.largest_bytes);
    if (!found_.slow_program.empty()) {
      log::warning(
          fmt::format("inputs stopped growing at {}, short of the limits, since the {} was getting slow",
                      largest, found_.slow_program));
    } else if (ladder_ && found_.highest_level < ladder_->top_level()) {
      log::warning(
          fmt::format("inputs grew to {}, short of the limits; --seconds allows more time", largest));
    }
    log::info(fmt::format("no failure in {}; seed {}", work_done(), request_.seed));
    return Severity::kNone;
  }

  [[nodiscard]] Severity report_jury_fault() const {
    log::error(found_.failure->description);
    report(*found_.failure);
    return Severity::kJobNotDone;
  }

  void shrink_and_report() {
    stress::Reducer reducer(examiner_, *validator_, found_.failure, request_.shrink_seconds);
    const auto progress = [&] {
      return fmt::format("from {} to {} in {}", io::byte_size(found_.failure->input.open().size()),
                         io::byte_size(reducer.best()->input.open().size()),
                         io::counted(reducer.tries(), "run"));
    };
    std::once_flag reporting;
    const auto conclude = [&](const std::vector<std::string>& notes) {
      std::call_once(reporting, [&] {
        if (reducer.best() != found_.failure) log::info("shrunk it " + progress());
        for (const std::string& note : notes) log::info(note);
        report(*reducer.best());
      });
    };
    std::optional<StatusPainter> painter(std::in_place, [&](TerminalSize size) {
      return ("shrinking " + progress() + "; Ctrl-C keeps that").substr(0, size.columns - 1);
    });
    const io::TerminationHandler farewell([&] { conclude({"shrinking was interrupted"}); });
    std::vector<std::string> notes;
    try {
      notes = reducer.run(ladder_.get(), slot_);
    } catch (...) {
      io::halt_if_dying();
      notes = {"shrinking stopped: " + current_failure().message};
    }
    painter.reset();
    conclude(notes);
  }

  void report(const stress::Trial& trial) const {
    log::print_result(describe_trial(trial, settings_) + "--- to repeat it\n" +
                      io::printable(repeating_command()) + '\n');
    if (arguments_.has("save-failures"))
      log::info("saved as " + io::printable(save_among_others(trial, arguments_.text("save-failures"))));
  }

  // Each run of a generator has a seed of its own, so the search can start from the one that failed.
  [[nodiscard]] std::string repeating_command() const {
    io::CommandLine words{"casemill", "stress"};
    for (const Option& option : stress_command().options) {
      const bool matters =
          !io::is_among(option.name, {"seed", "seconds", "save-failures", "jobs", "quiet", "log-file"});
      if (!arguments_.has(option.name) || !matters) continue;
      const std::string value = arguments_.text(option.name);
      words.push_back(option.letter != 0 ? fmt::format("-{}", option.letter)
                                         : fmt::format("--{}", option.name));
      if (!value.empty()) words.push_back(value);
    }
    words.insert(words.end(),
                 {"--seed", std::to_string(request_.seed + (ladder_ ? 0 : found_.failing_draw))});
    // Enough to get as far on one core that is half as fast.
    const double seconds = std::ceil(2 * search_seconds_ * slot_.most_slots());
    if (ladder_ && seconds > kUsualSeconds)
      words.insert(words.end(), {"--seconds", fmt::format("{:.0f}", seconds)});
    return io::join_words(words);
  }

  const Settings& settings_;
  const Arguments& arguments_;
  const Request& request_;
  Slot& slot_;
  const std::unique_ptr<CaseSolver> solver_;
  const std::unique_ptr<CaseSolver> steering_solver_;
  const std::unique_ptr<stress::Ladder> ladder_;  // Null with a generator.
  const Programs programs_;
  const Runner solution_;
  const std::unique_ptr<Checker> checker_;
  const Oracle oracle_;
  const stress::Examiner examiner_;
  std::optional<InputValidator> validator_;

  stress::Tally tally_;
  stress::SearchResult found_;
  double search_seconds_ = 0;
};

Severity run_stress(const Arguments& arguments) {
  arguments.expect_at_most_operands(0);
  arguments.require("solution");
  if (!arguments.has("problem") && !arguments.has("generator"))
    throw UsageError("inputs must come from somewhere: give a problem with -p, a --generator, or both");
  arguments.needs("shrink-seconds", "problem");
  const Settings settings("stress", arguments);
  const Request request(settings);
  if (!settings.problem || !settings.problem->game) {
    for (const std::string_view name : {"exact", "ignore-case", "float-tolerance"})
      arguments.needs(name, "reference");
  }
  if (arguments.has("log-file")) {
    empty_workload(settings).claims.write(arguments.text("log-file"), "the log");
    log::open_file(arguments.text("log-file"));
  }

  const io::ScratchDirectory scratch;
  Severity severity = Severity::kNone;
  Scheduler(settings.jobs).for_each(1, [&](std::size_t /*index*/, Slot& slot) {
    severity = StressRun(settings, request, scratch, slot).run();
  });
  log::close_file();
  return severity;
}

Options stress_options() {
  Options options =
      joined({{kProblemOption},
              solution_options(),
              {kReferenceOption,
               {"generator", 0, "COMMAND", "Prints an input, given a seed as its last argument."},
               {"seconds", 0, "SECONDS", "How long to search (default 10)."},
               {"seed", 0, "N", "The seed, or the generator's first (default 1)."},
               kShrinkSecondsOption,
               {"save-failures", 0, "DIR", "Write the failing input under DIR, with its answer."}},
              checker_options(),
              run_options()});
  std::ranges::find(options, "time-limit", &Option::name)->help =
      "CPU time for a run of the solution (default 10).";
  std::erase_if(options, [](const Option& option) {
    return io::is_among(option.name, {"report", "stats", "verbose"});
  });
  return options;
}

}  // namespace

Command stress_command() {
  return {
      .name = "stress",
      .synopsis = "-s COMMAND [-p PROBLEM] [--reference COMMAND] [--generator COMMAND]",
      .summary = "Search for an input that a solution fails on, and shrink it",
      .description =
          "Runs a solution on input after input, from the problem file or from your generator, until it "
          "differs from the built-in solver or the reference, crashes, or passes a limit. With -p, that "
          "input is shrunk to the least that is valid and fails in the same way. A seed gives the same "
          "failure for any --jobs.",
      .examples = {"casemill stress -p towers -s mine.cpp",
                   "casemill stress -p tree.toml -s mine.cpp --reference brute.py --save-failures failed/",
                   "casemill stress -s mine.cpp --reference brute.py --generator 'gen.py 8'"},
      .options = stress_options(),
      .run = run_stress};
}

}  // namespace casemill::cli
