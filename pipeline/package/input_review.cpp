#include "pipeline/package/input_review.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "io/files/identical_files.h"

namespace casemill::package {
namespace {

bool is_viva(const std::string& file) { return io::lower_case(file).ends_with(".viva"); }

io::CommandLine arguments_for(const InputValidator& validator, const ValidatorArguments& arguments) {
  io::CommandLine words;
  for (const auto& [name, own] : arguments.by_name) {
    if (validator.is_named(name)) words = own;
  }
  words.insert(words.end(), arguments.for_all.begin(), arguments.for_all.end());
  return words;
}

Finding observation_of(const std::string& file, const InputReview::Objection& objection) {
  const auto& [validator, failure] = objection;
  const std::string place =
      failure.position ? fmt::format("{}:{}: ", failure.position->line, failure.position->column) : "";
  return Finding::fault(file, failure.severity == Severity::kBadData ? Verdict::kInvalid : Verdict::kError,
                        fmt::format("{}: {}{}", validator, place, failure.message));
}

}  // namespace

InputReview::InputReview(Preparation& preparation, bool tests_validators)
    : preparation_(preparation),
      package_(preparation.package()),
      items_(preparation.wanted()),
      originals_(package_.tests.size()) {
  for (std::size_t index = 0; tests_validators && index < package_.tool_tests.size(); ++index) {
    if (package_.tool_tests[index].output.empty()) items_.push_back(package_.tests.size() + index);
  }
  Agenda& agenda = preparation.agenda();
  copies_step_ = agenda.add(1, [this](std::size_t, Slot&) { find_copies(); }, {preparation.inputs()});
  reviewers_.reserve(package_.validators.size());
  for (const InputValidator& declared : package_.validators) {
    Reviewer& reviewer = reviewers_.emplace_back(Reviewer{declared});
    const bool is_program = !is_checktestdata(declared.source.given) && !is_viva(declared.source.given);
    const Agenda::Step ready = agenda.add(
        1, [this, &reviewer](std::size_t, Slot&) { set_up(reviewer); },
        is_program ? Agenda::Steps{preparation.build(declared.source)} : Agenda::Steps{});
    agenda.add(items_.size(),
               [this, &reviewer](std::size_t index, Slot& slot) { review(reviewer, items_[index], slot); },
               {ready, copies_step_});
  }
}

const ToolTest* InputReview::tool_test_at(std::size_t item) const {
  return item < package_.tests.size() ? nullptr : &package_.tool_tests[item - package_.tests.size()];
}

void InputReview::find_copies() {
  std::vector<std::string> paths(package_.tests.size());
  for (const std::size_t test : preparation_.wanted()) paths[test] = preparation_.ready(test).input;
  first_copies_ = io::first_copies(paths);
  std::map<std::pair<std::size_t, ValidatorArguments>, std::size_t> seen;
  for (const std::size_t test : preparation_.wanted()) {
    const Test& declared = package_.tests[test];
    const bool has_files = !package_.rules[declared.rules].belongings.empty();
    originals_[test] =
        has_files ? test
                  : seen.try_emplace({first_copies_[test], declared.validator_arguments}, test).first->second;
  }
}

void InputReview::set_up(Reviewer& reviewer) const {
  const ProgramSource& source = reviewer.declared.source;
  const ValidatorChoice choice{
      source, {}, package_.validator_convention, source.bundle->tool_limits.cpu_seconds};
  try {
    if (is_viva(source.given)) {
      reviewer.fault = Finding::skipped(source.given, "casemill does not support VIVA");
    } else if (is_checktestdata(source.given)) {
      reviewer.validator = make_script_validator(choice);
    } else if (const Build& build = preparation_.built(source); build.verdict == Verdict::kAccepted) {
      reviewer.validator = make_program_validator(build.program, choice, preparation_.scratch());
    } else {
      reviewer.fault = fault_of_tool(source, build);
    }
  } catch (const io::Error& error) {
    reviewer.fault = Finding::fault(source.given, Verdict::kError, error.what());
  }
}

void InputReview::review(Reviewer& reviewer, std::size_t item, Slot& slot) {
  const ToolTest* const tool_test = tool_test_at(item);
  const bool needs_review = tool_test != nullptr
                                ? io::status_of(package_.path_of(tool_test->input)).has_value()
                                : originals_[item] == item && !preparation_.ready(item).input.empty();
  if (!reviewer.validator || !needs_review) return;
  const io::Timed timed(preparation_.workshop().validating);
  std::optional<Failure> objection;
  try {
    const Test* const test = tool_test == nullptr ? &package_.tests[item] : nullptr;
    const io::File input = test != nullptr
                               ? io::File::open(preparation_.ready(item).input, package_.name_of(test->input))
                               : io::File::open(preparation_.native_path_of(tool_test->input));
    objection = reviewer.validator->examine(
        input,
        arguments_for(reviewer.declared,
                      test != nullptr ? test->validator_arguments : tool_test->validator_arguments),
        test != nullptr ? package_.rules[test->rules].belongings : std::span<const Belonging>(), slot);
  } catch (...) {
    objection = current_failure();
  }
  const std::scoped_lock lock(mutex_);
  if (objection) reviewer.objections.emplace(item, *std::move(objection));
}

// A plain rejection says more than another validator's breakdown.
std::optional<InputReview::Objection> InputReview::objection_at(std::size_t item) const {
  for (const Severity severity : {Severity::kBadData, Severity::kJobNotDone}) {
    for (const Reviewer& reviewer : reviewers_) {
      const auto found = reviewer.objections.find(item);
      if (found != reviewer.objections.end() && found->second.severity == severity)
        return Objection{io::printable(io::split_path(reviewer.declared.source.given).name), found->second};
    }
  }
  return {};
}

std::vector<Finding> InputReview::validator_faults() const {
  std::vector<Finding> faults;
  for (const Reviewer& reviewer : reviewers_) {
    if (reviewer.fault) faults.push_back(*reviewer.fault);
  }
  return faults;
}

std::vector<Finding> InputReview::findings() const {
  const bool have_all_run = !reviewers_.empty() && validator_faults().empty();
  std::vector<Finding> found;
  for (const std::size_t item : items_) {
    const ToolTest* const tool_test = tool_test_at(item);
    const std::string& file = tool_test != nullptr ? tool_test->input : package_.tests[item].input;
    const auto objection = objection_at(tool_test != nullptr ? item : originals_[item]);
    const bool should_fail = tool_test != nullptr && tool_test->expected == Verdict::kInvalid;
    if (tool_test != nullptr && !io::status_of(package_.path_of(file))) {
      found.push_back(
          Finding::fault(file, Verdict::kMissing,
                         "the package declares this test of its validators, but there is no such file"));
    } else if (objection && (!should_fail || objection->failure.severity != Severity::kBadData)) {
      found.push_back(observation_of(file, *objection));
    } else if (should_fail && !objection) {
      found.push_back(
          have_all_run
              ? Finding::fault(file, Verdict::kAccepted, "it should be invalid, but no validator rejects it")
              : Finding::skipped(file, "it should be invalid, but no validator that could tell has run"));
    }
  }
  return found;
}

}  // namespace casemill::package
