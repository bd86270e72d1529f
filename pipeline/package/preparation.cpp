#include "pipeline/package/preparation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "io/text/line_ends.h"

namespace casemill::package {

std::vector<StageTime> Workshop::stages() const {
  return {{"compile", compiling},
          {"generate", generating},
          {"validate", validating},
          {"run", running},
          {"judge", judging}};
}

Preparation::Preparation(const Package& package, Workshop& workshop, std::vector<std::size_t> wanted,
                         bool regenerates)
    : package_(package),
      workshop_(workshop),
      wanted_(std::move(wanted)),
      regenerates_(regenerates),
      arbiters_(package.rules.size()),
      ready_(package.tests.size()) {}

// ---- Programs

// A program that can use a precompiled header is built last, to give the header time to be ready.
Preparation::Step Preparation::build(const ProgramSource& source) {
  const auto [entry, is_new] = builds_.try_emplace(source);
  PlannedBuild& planned = entry->second;
  if (!is_new) return planned.step;
  const bool has_header = workshop_.headers.serves(source);
  if (has_header) {
    agenda_.add(1, [this, source](std::size_t, Slot& slot) {
      const io::Timed timed(workshop_.compiling);
      workshop_.headers.compile_for(source, slot);
    });
  }
  const auto job = [this, source, &planned](std::size_t, Slot& slot) {
    planned.result = try_to_build(source, slot);
  };
  planned.step = agenda_.add(1, job, {}, has_header ? Agenda::Turn::kLast : Agenda::Turn::kAsAdded);
  return planned.step;
}

Build Preparation::try_to_build(const ProgramSource& source, Slot& slot) const {
  if (source.given.empty()) return {};
  const io::Timed timed(workshop_.compiling);
  try {
    for (const Belonging& file : source.bundle ? source.bundle->files : std::vector<Belonging>{}) {
      if (!io::status_of(file.path))
        return {Verdict::kMissing, "there is no such file as " + io::printable(file.name)};
    }
    return build_program(workshop_.headers.applied_to(source), scratch_, slot);
  } catch (...) {
    return {Verdict::kError, current_failure().message};
  }
}

Preparation::Step Preparation::jury() {
  if (jury_step_) return *jury_step_;
  std::set<Step> builds;
  for (const Rules& rules : package_.rules)
    builds.insert({build(rules.checker.source), build(rules.interactor)});
  const auto make_arbiters = [this](std::size_t, Slot&) {
    for (std::size_t index = 0; index < arbiters_.size(); ++index) {
      const Rules& rules = package_.rules[index];
      const Build& checker = built(rules.checker.source);
      const Build& interactor = built(rules.interactor);
      if (checker.verdict == Verdict::kAccepted && interactor.verdict == Verdict::kAccepted)
        arbiters_[index].emplace(rules, checker.program, interactor.program, scratch_);
    }
  };
  return jury_step_.emplace(agenda_.add(1, make_arbiters, {builds.begin(), builds.end()}));
}

// All of a package's rules have the same programs.
std::vector<Finding> Preparation::jury_faults() const {
  std::vector<Finding> faults;
  for (const ProgramSource* source : {&package_.rules[0].interactor, &package_.rules[0].checker.source}) {
    if (built(*source).verdict != Verdict::kAccepted)
      faults.push_back(fault_of_tool(*source, built(*source)));
  }
  return faults;
}

Preparation::Step Preparation::model() {
  if (model_step_) return *model_step_;
  const auto source_of = [this](std::size_t rank) -> const ProgramSource& {
    return package_.submissions[package_.model_solutions[rank]].source;
  };
  if (package_.model_solutions.empty()) {
    model_ = {Verdict::kMissing, "the package has no main solution"};
    return model_step_.emplace(agenda_.add(0, {}));
  }
  const auto choose = [this, source_of](std::size_t, Slot& slot) {
    model_ = built(source_of(0));
    for (std::size_t rank = 1; model_.verdict != Verdict::kAccepted && rank < package_.model_solutions.size();
         ++rank) {
      if (Build other = try_to_build(source_of(rank), slot); other.verdict == Verdict::kAccepted)
        model_ = std::move(other);
    }
  };
  return model_step_.emplace(agenda_.add(1, choose, {build(source_of(0))}));
}

Finding fault_of_tool(const ProgramSource& source, const Build& build) {
  if (build.verdict == Verdict::kNotRun) return Finding::skipped(source.given, build.message);
  return Finding::fault(source.given,
                        build.verdict == Verdict::kMissing ? Verdict::kMissing : Verdict::kError,
                        build.summary());
}

// ---- Tests

void Preparation::give_up(std::size_t test, const std::string& file, const std::string& why) {
  ready_[test].fault = Finding::fault(file, Verdict::kMissing, why);
}

std::string Preparation::native_path_of(const std::string& file) const {
  std::string path = package_.path_of(file);
  if (!package_.has_native_line_ends) return path;
  const io::File original = io::File::open(path, package_.name_of(file));
  if (!io::first_line_ends_in_crlf(original)) return path;
  path = scratch_.fresh_path();
  io::File copy = io::File::create(path);
  io::copy_with_line_feeds(original, copy);
  copy.close();
  return path;
}

Preparation::Step Preparation::inputs() {
  if (inputs_step_) return *inputs_step_;
  // A generator's runs, with the tests that each makes. One that writes files makes all of its tests at once.
  std::map<ProgramSource, std::vector<std::vector<std::size_t>>> runs;
  std::map<std::pair<std::string, io::CommandLine>, std::size_t> shared_runs;
  std::vector<std::size_t> stored;
  for (const std::size_t test : wanted_) {
    const std::optional<GeneratorCall>& call = package_.tests[test].generator;
    if (!call || (!regenerates_ && io::status_of(package_.path_of(package_.tests[test].input)))) {
      stored.push_back(test);
      continue;
    }
    std::vector<std::vector<std::size_t>>& own = runs[call->program];
    const std::size_t run =
        call->file_names.empty()
            ? own.size()
            : shared_runs.try_emplace({call->program.given, call->arguments}, own.size()).first->second;
    (run == own.size() ? own.emplace_back() : own[run]).push_back(test);
  }
  Agenda::Steps steps;
  for (const auto& [program, own] : runs) {
    const auto job = [this, tests = own](std::size_t run, Slot& slot) { generate(tests[run], slot); };
    steps.push_back(agenda_.add(own.size(), job, {build(program)}));
  }
  steps.push_back(
      agenda_.add(stored.size(), [this, stored](std::size_t index, Slot&) { find_input(stored[index]); }));
  return inputs_step_.emplace(agenda_.add(0, {}, steps));
}

void Preparation::find_input(std::size_t test) {
  const std::string& file = package_.tests[test].input;
  if (!io::is_regular_file(package_.path_of(file)))
    return give_up(test, file, "the package declares this test, but there is no such file");
  try {
    ready_[test].input = native_path_of(file);
    ready_[test].had_crlf = ready_[test].input != package_.path_of(file);
  } catch (const io::Error& error) {
    give_up(test, file, error.what());
  }
}

void Preparation::generate(const std::vector<std::size_t>& tests, Slot& slot) {
  const io::Timed timed(workshop_.generating);
  const GeneratorCall& call = *package_.tests[tests[0]].generator;
  const auto fail_all = [&](const std::string& why) {
    for (const std::size_t test : tests) give_up(test, package_.tests[test].input, "its generator " + why);
  };
  const Build& generator = built(call.program);
  if (generator.verdict != Verdict::kAccepted) return fail_all("was not built: " + generator.summary());

  ToolRun tool(generator.program, call.arguments, scratch_);
  const std::string printed = scratch_.fresh_path();
  io::File output = io::File::create(printed);
  tool.run.output = &output;
  const io::RunResult result = slot.run(tool.run);
  output.close();
  if (!result.succeeded() || !describe_exception(result).empty())
    return fail_all(with_message(
        fmt::format("{} failed ({})", io::printable(call.program.given), describe_ending(result)), ": ",
        result.errors.tail));

  for (const std::size_t test : tests) {
    const std::vector<std::string>& names = package_.tests[test].generator->file_names;
    const std::string path = names.empty() ? printed : scratch_.fresh_path();
    const auto move_to_path = [&](const std::string& name) {
      const std::string written = io::join_path(tool.run.directory, name);
      return io::is_regular_file(written) && std::rename(written.c_str(), path.c_str()) == 0;
    };
    if (names.empty() || std::ranges::any_of(names, move_to_path)) {
      ready_[test] = {.input = path, .is_generated = true};
    } else {
      give_up(test, package_.tests[test].input, "its generator wrote no file " + io::quote(names[0]));
    }
  }
}

Preparation::Step Preparation::answers() {
  if (answers_step_) return *answers_step_;
  std::vector<std::size_t> stored;
  std::vector<std::size_t> absent;
  for (const std::size_t test : wanted_) {
    const bool must_make =
        package_.leaves_answers_to_solution && !io::status_of(package_.path_of(package_.tests[test].answer));
    (must_make ? absent : stored).push_back(test);
  }
  Agenda::Steps steps{agenda_.add(
      stored.size(), [this, stored](std::size_t index, Slot&) { find_answer(stored[index]); }, {inputs()})};
  if (!absent.empty()) {
    const auto job = [this, absent](std::size_t index, Slot& slot) { make_answer(absent[index], slot); };
    Agenda::Steps after{inputs(), model()};
    if (package_.rules[0].is_dialogue()) after.push_back(jury());
    steps.push_back(agenda_.add(absent.size(), job, after));
  }
  return answers_step_.emplace(agenda_.add(0, {}, steps));
}

void Preparation::find_answer(std::size_t test) {
  const std::string& file = package_.tests[test].answer;
  if (ready_[test].fault) return;
  if (!file.empty() && !io::is_regular_file(package_.path_of(file)))
    return give_up(test, file, "the test has no answer; casemill solve writes one");
  try {
    ready_[test].answer = file.empty() ? "/dev/null" : native_path_of(file);
  } catch (const io::Error& error) {
    give_up(test, file, error.what());
  }
}

void Preparation::make_answer(std::size_t test, Slot& slot) {
  ReadyTest& ready = ready_[test];
  const Test& declared = package_.tests[test];
  const auto fail = [&](const std::string& why) {
    give_up(test, declared.answer, "it could not be made: " + why);
  };
  if (ready.fault) return;
  if (model_.verdict != Verdict::kAccepted) return fail(model_.summary());
  const bool is_dialogue = package_.rules[declared.rules].is_dialogue();
  if (is_dialogue && arbiter(declared.rules) == nullptr) return fail(jury_faults()[0].text);
  try {
    const std::string path = scratch_.fresh_path();
    auto& [attempt, ruling] =
        ready.model_run.emplace(run_on(test, model_.program, {.exception_is_fatal = true}, path, "", slot));
    if (attempt.verdict != Verdict::kAccepted)
      return fail(fmt::format("the main solution gets {}", name_of(attempt.verdict)));
    if (!attempt.has_output) ruling = {false, "there is no output"};
    if (!ruling.accepts) return fail("the main solution gets WA");
    ready.answer = path;
  } catch (const io::Error& error) {
    fail(error.what());
  }
}

Hearing Preparation::run_on(std::size_t test, const Program& program, const Runner::Settings& settings,
                            const std::string& output, const std::string& answer, Slot& slot) const {
  const io::Timed timed(workshop_.running);
  const Test& declared = package_.tests[test];
  const Rules& rules = package_.rules[declared.rules];
  const Runner runner(program, rules, settings, scratch_);
  if (rules.is_dialogue())
    return arbiter(declared.rules)
        ->hold_dialogue(runner, {ready_[test].input, output, {answer, package_.name_of(declared.answer)}},
                        slot);
  io::File file = io::File::create(output);
  Hearing hearing{
      runner.run(io::File::open(ready_[test].input, package_.name_of(declared.input)), file, slot)};
  file.close();
  return hearing;
}

}  // namespace casemill::package
