#include "pipeline/stress/trial.h"

#include <fmt/format.h>

#include "io/base/termination.h"
#include "pipeline/answers/saved_failures.h"
#include "pipeline/games/file_solver.h"

namespace casemill::stress {
namespace {

// A reference is often a brute force, for which the limits of the problem are not meant.
Rules rules_for_reference(const Rules& rules) {
  constexpr SolutionLimits kGenerous{.cpu_seconds = 10};
  return {.limits = {std::max(rules.limits.cpu_seconds, kGenerous.cpu_seconds),
                     std::max(rules.limits.memory_bytes, kGenerous.memory_bytes),
                     std::max(rules.limits.output_bytes, kGenerous.output_bytes)},
          .files = rules.files};
}

io::NamedPath input_of(const Trial& trial) { return {trial.input.path(), "the input"}; }

}  // namespace

void Trial::save_as(const std::string& stem) const {
  const auto copy_answer = [&](const TextSink& write) { io::read_whole(answer->file(), write); };
  save_test(stem, contents_of(input), answer ? copy_answer : SavedFailures::Contents());
}

Oracle::Oracle(Program reference, const Rules& rules, const CaseSolver* solver, const Reading& reading,
               RunContext& context)
    : reference_(std::move(reference)),
      rules_(rules_for_reference(rules)),
      judge_(rules_, {}, {}, context),
      solver_(solver),
      reading_(reading) {}

void Oracle::answer(Trial& trial, Slot& slot) const {
  if (reference_.command.empty()) {
    try {
      OutputFile answer(judge_.context().scratch);
      solve_serially(trial.input.open(), reading_, *solver_,
                     [&](std::string_view text) { answer.append(text); });
      trial.answer = std::move(answer);
    } catch (const Failure& failure) {
      trial.fail(Verdict::kError, "the built-in solver failed: " + failure.message);
    }
    return;
  }
  TestResult result = run_test(
      {.program = reference_, .judge = judge_, .input = input_of(trial), .makes_answer = true}, slot);
  trial.reference_seconds = result.outcome.usage.cpu_seconds;
  trial.has_blank_reference = !result.outcome.why_blank.empty();
  if (result.has_failed()) {
    trial.fail(Verdict::kError, fmt::format("the reference failed ({}): {}", name_of(result.verdict),
                                            result.failures[0].message));
  } else {
    trial.answer = std::move(result.output);
  }
}

void TrialRunner::run(Trial& trial, Slot& slot, std::optional<Verdict> sought) const {
  run_and_judge(trial, slot, sought);
  if (trial.verdict != Verdict::kAccepted && is_valid && !is_valid(trial, slot))
    trial.fail(Verdict::kNotRun, "a validator of the package rejects it");
}

// The solution runs before the oracle, which is often slow and may turn out not to be needed.
void TrialRunner::run_and_judge(Trial& trial, Slot& slot, std::optional<Verdict> sought) const {
  TestResult result = run_test(
      {.program = solution, .judge = judge, .input = input_of(trial), .time_limit = time_limit}, slot);
  const auto take_verdict = [&] {
    trial.fail(result.verdict, result.has_failed() ? result.failures[0].message : "");
  };
  take_verdict();
  trial.output = std::move(result.output);
  trial.solution_seconds = result.outcome.usage.cpu_seconds;
  const bool is_ruled_out =
      sought && trial.verdict != (sought == Verdict::kWrongAnswer ? Verdict::kAccepted : *sought);
  if (is_ruled_out || trial.verdict == Verdict::kError) return;

  if (oracle.exists()) oracle.answer(trial, slot);
  if (trial.verdict != Verdict::kAccepted || !judges_outputs()) return;
  try {
    const io::NamedPath answer{trial.answer ? judge.path_of(*trial.answer) : "/dev/null",
                               "the expected output"};
    result.decision = judge.check({trial.input.path(), judge.path_of(*trial.output), answer}, slot);
    result.record_verdict();
    take_verdict();
  } catch (const io::Error& error) {
    io::block_if_terminating();
    trial.fail(Verdict::kError, error.what());
  }
}

}  // namespace casemill::stress
