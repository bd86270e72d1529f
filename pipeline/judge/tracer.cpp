#include "pipeline/judge/tracer.h"

#include "io/base/staged_output.h"

namespace casemill {

Tracer::Tracer(Harness& harness, const CaseIndex& index, const std::string& answer, Oracle oracle)
    : harness_(harness), index_(index), oracle_(std::move(oracle)) {
  if (!answer.empty() && index.cases() > 0) slicer_.emplace(harness, index, answer);
}

std::optional<Trace> Tracer::trace(const SolutionRun& run, const std::optional<Rejection>& rejection) {
  if (index_.cases() <= 1) return index_.cases() == 1 ? std::optional(Trace{}) : std::nullopt;
  verdict_ = rejection ? Status::kWrongAnswer : run.verdict;
  const std::uint64_t hint = hint_from(run, rejection);
  const auto by_output_alone =
      rejection && hint > 0 ? std::optional(Trace{Trace::Kind::kNotReproduced, {hint, hint}}) : std::nullopt;
  const bool is_judgeable = !rejection || can_judge_parts() || !harness_.settings().has_own_judge();
  if (!index_.can_cut() || !is_judgeable) return by_output_alone;

  // Output lost in a crash makes the hint too low, never too high.
  const std::uint64_t last =
      hint > 0 && fails({hint, hint}) ? hint : first_failing_prefix(rejection ? hint : 0);
  if (fails({last, last})) return Trace{Trace::Kind::kFailsAlone, {last, last}};
  if (const auto first = latest_failing_start(last))
    return Trace{Trace::Kind::kFailsAfterOthers, {*first, last}};
  return by_output_alone;
}

std::uint64_t Tracer::hint_from(const SolutionRun& run, const std::optional<Rejection>& rejection) const {
  if (!rejection) {
    const std::uint64_t lines = OutputMap(io::File::open(run.output.path()), 0).lines();
    return lines < index_.cases() ? lines + 1 : 0;
  }
  return rejection->mismatch && slicer_ && slicer_->map().is_known()
             ? slicer_->map().case_at(rejection->mismatch->expected_offset)
             : 0;
}

std::optional<io::ScratchPath> Tracer::answer_to(CaseRange range, const io::ScratchPath& input) {
  if (!oracle_) return slicer_ ? slicer_->slice(range) : std::nullopt;
  io::ScratchPath answer(harness_.scratch());
  io::write_file(answer.path(), oracle_(input.path()));
  return answer;
}

bool Tracer::fails(CaseRange range) {
  const auto [entry, is_new] = known_.try_emplace({range.first, range.last});
  if (!is_new) return entry->second;
  const io::ScratchPath input = index_.cut(range, harness_.scratch());
  const SolutionRun run = harness_.run_once(input.path());
  if (verdict_ != Status::kWrongAnswer) return entry->second = run.verdict == verdict_;
  if (run.verdict != Status::kOk) return entry->second = true;
  const auto answer = answer_to(range, input);
  return entry->second = answer && harness_.judge(input.path(), run.output.path(), answer->path());
}

std::uint64_t Tracer::first_failing_prefix(std::uint64_t hint) {
  const bool asks_slicer = verdict_ == Status::kWrongAnswer && !can_judge_parts();
  std::uint64_t passing = 0;
  std::uint64_t failing = index_.cases();
  const auto probe = [&](std::uint64_t last) {
    if (last <= passing || last >= failing) return;
    const bool is_failing = asks_slicer ? !slicer_.value().start_of(last + 1) : fails({1, last});
    (is_failing ? failing : passing) = last;
  };
  probe(hint);
  probe(hint - 1);
  while (failing - passing > 1) probe(passing + (failing - passing) / 2);
  // An output that stops early is still a start of the answer, and shows only in the case after.
  return asks_slicer && passing > 0 && slicer_.value().is_cut_short(passing) ? passing : failing;
}

std::optional<std::uint64_t> Tracer::latest_failing_start(std::uint64_t last) {
  std::uint64_t passing = last;
  std::uint64_t failing = 0;
  for (std::uint64_t reach = 1; failing == 0; reach *= 2) {
    if (passing == 1) return {};
    const std::uint64_t first = last - std::min(reach, last - 1);
    (fails({first, last}) ? failing : passing) = first;
  }
  while (passing - failing > 1) {
    const std::uint64_t first = failing + (passing - failing) / 2;
    (fails({first, last}) ? failing : passing) = first;
  }
  return failing;
}

}  // namespace casemill
