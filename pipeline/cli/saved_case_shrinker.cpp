#include "pipeline/cli/saved_case_shrinker.h"

#include <fmt/format.h>

#include "io/base/termination.h"
#include "io/base/wording.h"
#include "pipeline/stress/reducer.h"

namespace casemill::cli {
namespace {

Program build_reference(const Arguments& arguments, const io::ScratchDirectory& scratch) {
  Program reference;
  Scheduler(1).for_each(1, [&](std::size_t /*index*/, Slot& slot) {
    reference = build_or_throw({arguments.text("reference")}, scratch, slot);
  });
  return reference;
}

}  // namespace

SavedCaseShrinker::SavedCaseShrinker(const Settings& settings, const Rules& rules, const CaseSolver* solver)
    : seconds_(shrink_seconds_from(settings.arguments)),
      oracle_(build_reference(settings.arguments, scratch_), rules, solver, settings.reading(), scratch_),
      validator_(*settings.problem, settings.reading(), InputValidator::Form::kAny) {}

std::string SavedCaseShrinker::shrink(const SavedCase& saved, Slot& slot) try {
  const stress::Examiner examiner{saved.solution, saved.checker, oracle_.truth()};
  if (saved.verdict == Verdict::kWrongAnswer && !oracle_.truth().exists())
    return "; not shrunk, since a changed input needs a game or a --reference for its answer";
  const auto trial = std::make_shared<stress::Trial>(scratch_);
  trial->input.fill([&](const io::File& copy) { io::copy_whole(io::File::open(saved.stem + ".in"), copy); });
  examiner.examine(*trial, slot, saved.verdict);
  if (trial->verdict == Verdict::kError) return "; not shrunk, since " + trial->description;
  if (trial->verdict != saved.verdict) {
    return saved.verdict == Verdict::kWrongAnswer && trial->verdict == Verdict::kAccepted
               ? "; not shrunk, since it passes against a fresh answer: is the stored one wrong?"
               : "; not shrunk, since it did not fail in the same way again";
  }

  stress::Reducer reducer(examiner, validator_, trial, seconds_);
  std::once_flag saving;
  const auto save = [&] {
    std::call_once(saving, [&] {
      if (reducer.best() != trial) save_trial(*reducer.best(), saved.stem);
    });
  };
  const io::TerminationHandler farewell(save);
  const std::vector<std::string> notes = reducer.run(nullptr, slot);
  save();
  std::string ending;
  if (reducer.best() != trial) {
    ending = fmt::format(", shrunk from {} to {}", io::byte_size(trial->input.open().size()),
                         io::byte_size(reducer.best()->input.open().size()));
  }
  for (const std::string& note : notes) ending += "; " + note;
  return ending;
} catch (const Failure& failure) {
  return "; not shrunk: " + failure.message;
}

}  // namespace casemill::cli
