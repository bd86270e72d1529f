#include "pipeline/stress/examiner.h"

#include <fmt/format.h>

#include "io/base/termination.h"
#include "pipeline/games/file_solver.h"

namespace casemill::stress {
namespace {

Attempt run_into(const io::ScratchPath& output, const Runner& runner, const Trial& trial, Slot& slot) {
  Attempt attempt;
  output.fill([&](const io::File& file) { attempt = runner.run(trial.input.open(), file, slot); });
  return attempt;
}

void ask_reference(const Runner& reference, Trial& trial, Slot& slot) {
  const Attempt attempt = run_into(*trial.answer, reference, trial, slot);
  trial.reference_seconds = attempt.usage.cpu_seconds;
  trial.has_blank_reference = !attempt.why_blank.empty();
  if (attempt.verdict != Verdict::kAccepted)
    trial.fail(Verdict::kError,
               fmt::format("the reference failed ({}): {}", name_of(attempt.verdict), attempt.description));
}

void ask_solver(const Truth& truth, Trial& trial) try {
  trial.answer->fill([&](const io::File& file) {
    solve_serially(trial.input.open(), truth.reading, *truth.solver,
                   [&](std::string_view text) { file.write(text); });
  });
} catch (const Failure& failure) {
  trial.fail(Verdict::kError, "the built-in solver failed: " + failure.message);
}

void judge_output(const Checker& checker, const Attempt& attempt, Trial& trial, Slot& slot) try {
  const io::NamedPath answer{trial.answer ? trial.answer->path() : "/dev/null", "the expected output"};
  const Ruling ruling = checker.judge({trial.input.path(), trial.output->path(), answer}, slot);
  if (ruling.accepts) return;
  const std::string cause = attempt.likely_cause();
  trial.fail(Verdict::kWrongAnswer, ruling.reason + (ruling.mismatch ? ' ' + ruling.lines : "") + cause);
} catch (const io::Error& error) {
  io::halt_if_dying();
  trial.fail(Verdict::kError, error.what());
}

}  // namespace

void Examiner::examine(Trial& trial, Slot& slot, std::optional<Verdict> sought) const {
  const Attempt attempt = run_into(trial.output.emplace(solution.scratch()), solution, trial, slot);
  trial.solution_seconds = attempt.usage.cpu_seconds;
  trial.fail(attempt.verdict, attempt.description);
  if (sought && attempt.verdict != (sought == Verdict::kWrongAnswer ? Verdict::kAccepted : *sought)) return;

  if (truth.exists()) {
    trial.answer.emplace(solution.scratch());
    truth.reference != nullptr ? ask_reference(*truth.reference, trial, slot) : ask_solver(truth, trial);
    if (trial.verdict == Verdict::kError) trial.answer.reset();
  }
  if (trial.verdict == Verdict::kAccepted && judges_outputs()) judge_output(checker, attempt, trial, slot);
}

}  // namespace casemill::stress
