#include "pipeline/cli/validating.h"

#include <algorithm>

#include "io/base/quoting.h"
#include "io/files/spooling.h"
#include "pipeline/judge/input_check.h"

namespace casemill::cli {
namespace {

ValidatorConvention convention_from(const Arguments& arguments) {
  if (!arguments.has("convention")) return ValidatorConvention::kUnknown;
  const std::string name = arguments.text("convention");
  if (name == "testlib") return ValidatorConvention::kTestlib;
  if (name == "kattis") return ValidatorConvention::kKattis;
  throw UsageError("--convention must be testlib or kattis, got " + io::quote(name));
}

// Leaves out repeats: the validator and the flow graph report the same fault if a file cannot be read.
void add_failures(const FileResult& source, FileResult& result) {
  result.seconds += source.seconds;
  for (const Failure& failure : source.failures) {
    if (std::ranges::count(result.failures, failure.message, &Failure::message) == 0) result.fail(failure);
  }
}

FlowResult run_flow_after(const std::vector<FileResult>& earlier, Batch& batch, const Stages& stages,
                          const Progress& progress) {
  const auto announce_both = [&, next = earlier.begin()](FileResult& result) mutable {
    add_failures(*next++, result);
    progress.announce(result);
  };
  return run_flow(batch.files(), stages, {.jobs = batch.settings().jobs, .progress = {announce_both}});
}

}  // namespace

Options validator_options() {
  return {{"validator", 0, "COMMAND",
           "Judge with a Checktestdata script (.ctd), or a testlib or Kattis input validator."},
          {"validator-args", 0, kFlagsValue, "Arguments for the validator."},
          {"convention", 0, "NAME", "How the validator's exit status is read: testlib or kattis."},
          {"time-limit", 0, "SECONDS", "CPU time for the validator on one input (default 60)."},
          {"compile-flags", 0, kFlagsValue, "Flags for the validator's compiler, after the default ones."}};
}

std::optional<ValidatorChoice> validator_from(const Arguments& arguments) {
  for (const Option& option : validator_options()) arguments.needs(option.name, "validator");
  if (!arguments.has("validator")) return {};
  ValidatorChoice choice{{arguments.text("validator"), io::split_words(arguments.text("compile-flags"))},
                         io::split_words(arguments.text("validator-args")),
                         convention_from(arguments)};
  choice.cpu_seconds = arguments.real("time-limit", 0.001, 1e6).value_or(choice.cpu_seconds);
  for (const std::string option : {"convention", "compile-flags"}) {
    if (arguments.has(option) && is_checktestdata(choice.source.given))
      throw UsageError("--" + option + " is for a program, not a Checktestdata script");
  }
  return choice;
}

ValidatorRun::ValidatorRun(const ValidatorChoice& choice, int jobs) : scheduler_(jobs) {
  const io::Stopwatch stopwatch;
  scheduler_.for_each(1,
                      [&](std::size_t, Slot& slot) { validator_ = make_validator(choice, scratch_, slot); });
  building_seconds_ = stopwatch.seconds();
}

void ValidatorRun::judge(Batch& batch, const Stages* also) {
  io::spool_streams(batch.files(), scratch_);
  const auto work = [&](const Progress& progress) {
    std::vector<FileResult> results;
    scheduler_.for_each(
        1, [&](std::size_t, Slot& slot) { results = validator_->judge(batch.files(), slot, progress); });
    double seconds = 0;
    for (const FileResult& result : results) seconds += result.seconds;

    FlowResult outcome;
    if (also != nullptr) {
      outcome = run_flow_after(results, batch, *also, progress);
    } else {
      for (FileResult& result : results) progress.announce(result);
      outcome.files = std::move(results);
    }
    outcome.stages.insert(outcome.stages.begin(), {{"compile", building_seconds_}, {"validate", seconds}});
    return outcome;
  };
  batch.run(work, Verdicts::kAsErrors, /*prints_answers=*/false);
}

}  // namespace casemill::cli
