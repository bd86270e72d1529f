// The parts of a plan that make inputs and answers.
#include <fmt/format.h>

#include <cstdio>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "io/text/line_ends.h"
#include "pipeline/plan/plan.h"

namespace casemill {

const io::ScratchPath& Plan::new_scratch_file() const {
  const std::scoped_lock lock(mutex_);
  return scratch_files_.emplace_back(context_.scratch);
}

Plan::Step Plan::for_each_of(std::vector<std::size_t> tests, Scheduler::Job job,
                             const JobGraph::Steps& after) {
  const std::size_t count = tests.size();
  return graph_.add(
      count,
      [tests = std::move(tests), job = std::move(job)](std::size_t index, Slot& slot) {
        job(tests[index], slot);
      },
      after);
}

void Plan::give_up(std::size_t test, const std::string& file, const std::string& why) {
  prepared_[test].fault = Finding::fault(file, Verdict::kMissing, why);
}

io::NamedPath Plan::with_native_line_ends(io::NamedPath file) const {
  if (!package_.is_packed_for_windows) return file;
  const io::File original = file.open();
  if (!io::first_line_ends_in_crlf(original)) return file;
  const io::ScratchPath& copy = new_scratch_file();
  copy.fill([&](const io::File& converted) { io::copy_with_line_feeds(original, converted); });
  return {copy.path(), file.name};
}

void Plan::convert_line_ends(std::size_t test, io::NamedPath PreparedTest::*which) {
  PreparedTest& prepared = prepared_[test];
  const bool is_input = which == &PreparedTest::input;
  try {
    const io::NamedPath original = std::exchange(prepared.*which, {});
    prepared.*which = with_native_line_ends(original);
    if (is_input) prepared.had_crlf = prepared.input.path != original.path;
  } catch (const io::Error& error) {
    give_up(test, is_input ? package_.tests[test].input : package_.tests[test].answer, error.what());
  }
}

Plan::Step Plan::inputs(bool regenerates) {
  if (inputs_step_) return *inputs_step_;
  // The runs of each generator, with the tests that each run makes. A run that writes files may make several.
  std::map<ProgramSource, std::vector<std::vector<std::size_t>>> runs;
  std::map<std::pair<std::string, io::CommandLine>, std::size_t> shared_runs;
  std::vector<std::size_t> to_convert;
  for (const std::size_t test : wanted_) {
    const std::optional<GeneratorCall>& call = package_.tests[test].generator;
    const bool exists = !prepared_[test].input.path.empty();
    if (prepared_[test].fault) continue;
    if (call && (regenerates || !exists)) {
      std::vector<std::vector<std::size_t>>& own = runs[call->program];
      const std::size_t run =
          call->file_names.empty()
              ? own.size()
              : shared_runs.try_emplace({call->program.given, call->arguments}, own.size()).first->second;
      (run == own.size() ? own.emplace_back() : own[run]).push_back(test);
    } else if (!exists) {
      give_up(test, package_.tests[test].input, "the package declares this test, but there is no such file");
    } else if (package_.is_packed_for_windows) {
      to_convert.push_back(test);
    }
  }
  JobGraph::Steps steps;
  for (const auto& [program, own] : runs) {
    const auto job = [this, tests = own](std::size_t run, Slot& slot) { generate(tests[run], slot); };
    steps.push_back(graph_.add(own.size(), job, {build(program)}));
  }
  steps.push_back(for_each_of(
      to_convert, [this](std::size_t test, Slot&) { convert_line_ends(test, &PreparedTest::input); }));
  return inputs_step_.emplace(graph_.add(0, {}, steps));
}

std::optional<io::Digest> Plan::key_for_generating(const std::vector<std::size_t>& tests) const {
  const GeneratorCall& call = *package_.tests[tests[0]].generator;
  const std::optional<io::Digest>& generator = built(call.program).program.fingerprint;
  if (!generator) return {};
  io::Hasher hasher;
  hasher.add("generation").add(*generator).add_all(call.arguments);
  for (const std::size_t test : tests) hasher.add_all(package_.tests[test].generator->file_names);
  return hasher.digest();
}

// In the cache, the inputs are named by their positions in `tests`.
bool Plan::restore_inputs(const std::vector<std::size_t>& tests, const io::Digest& key) {
  const std::string& folder = new_scratch_file().path();
  if (!context_.cache.fetch(key, folder)) return false;
  for (std::size_t index = 0; index < tests.size(); ++index)
    use_generated(tests[index], io::join_path(folder, std::to_string(index)));
  context_.cache.count_saved_step();
  return true;
}

void Plan::use_generated(std::size_t test, const std::string& path) {
  prepared_[test].input = {path, package_.tests[test].file.input.name};
  prepared_[test].is_generated = true;
}

void Plan::generate(const std::vector<std::size_t>& tests, Slot& slot) {
  const io::ScopedTimer timed(context_.generating);
  const GeneratorCall& call = *package_.tests[tests[0]].generator;
  const auto fail = [&](std::size_t test, const std::string& why) {
    give_up(test, package_.tests[test].input, "its generator " + why);
  };
  const auto fail_all = [&](const std::string& why) {
    for (const std::size_t test : tests) fail(test, why);
  };
  const Build& generator = built(call.program);
  if (!generator.has_succeeded()) return fail_all("was not built: " + generator.summary());

  const std::optional<io::Digest> key = key_for_generating(tests);
  if (key && restore_inputs(tests, *key)) return;

  ToolRun tool(generator.program, call.arguments, context_.scratch);
  const io::ScratchPath& printed = new_scratch_file();
  if (const std::string failure = tool.run_into(printed, slot); !failure.empty())
    return fail_all(fmt::format("{} failed {}", io::printable(call.program.given), failure));

  std::vector<io::Cache::Item> made;
  for (const std::size_t test : tests) {
    const std::vector<std::string>& names = package_.tests[test].generator->file_names;
    const std::string& path = (names.empty() ? printed : new_scratch_file()).path();
    const auto move_to_path = [&](const std::string& name) {
      const std::string written = io::join_path(tool.run.directory, name);
      return io::is_regular_file(written) && std::rename(written.c_str(), path.c_str()) == 0;
    };
    if (names.empty() || std::ranges::any_of(names, move_to_path)) {
      use_generated(test, path);
      made.push_back({std::to_string(made.size()), path});
    } else {
      fail(test, "wrote no file " + io::quote(names[0]));
    }
  }
  if (key && made.size() == tests.size()) context_.cache.store(*key, made);
}

Plan::Step Plan::answers() {
  if (answers_step_) return *answers_step_;
  std::vector<std::size_t> to_convert;
  std::vector<std::size_t> to_make;
  for (const std::size_t test : wanted_) {
    const bool exists = !prepared_[test].answer.path.empty();
    if (exists && package_.is_packed_for_windows) to_convert.push_back(test);
    if (!exists && package_.leaves_answers_to_solution) to_make.push_back(test);
  }
  const auto convert = [this](std::size_t test, Slot&) { convert_line_ends(test, &PreparedTest::answer); };
  JobGraph::Steps steps{for_each_of(to_convert, convert, {inputs()})};
  if (!to_make.empty()) {
    JobGraph::Steps after{inputs(), model()};
    if (package_.rules[0].is_interactive_or_multi_pass()) after.push_back(judges());
    steps.push_back(for_each_of(
        to_make, [this](std::size_t test, Slot& slot) { make_answer(test, slot); }, after));
  }
  return answers_step_.emplace(graph_.add(0, {}, steps));
}

void Plan::make_answer(std::size_t test, Slot& slot) {
  PreparedTest& prepared = prepared_[test];
  const Test& declared = package_.tests[test];
  const auto fail = [&](const std::string& why) {
    give_up(test, declared.answer, "it could not be made: " + why);
  };
  if (prepared.fault) return;
  if (!model_->has_succeeded()) return fail(model_->summary());
  try {
    // Nothing is judged here, so an ordinary test need not wait for the checker to be built.
    const Rules& rules = package_.rules_of(test);
    const Judge without_checker(rules, {}, {}, context_);
    TestRequest request =
        rules.is_interactive_or_multi_pass()
            ? request_for(test, model_->program)
            : TestRequest{model_->program, without_checker, prepared.input, {}, &guards_[test]};
    request.makes_answer = true;
    const io::ScratchPath& answer = new_scratch_file();
    TestResult result;
    answer.fill([&](const io::File& file) {
      request.destination = &file;
      result = run_test(request, slot);
      result.output.reset();
    });
    if (result.verdict == Verdict::kError) return fail(result.failures[0].message);
    if (result.has_failed()) fail(fmt::format("the main solution gets {}", name_of(result.verdict)));
    if (!result.has_failed()) prepared.answer = {answer.path(), declared.file.stored_answer.name};
    prepared.model_run = std::move(result);
  } catch (...) {
    fail(current_failure().message);
  }
}

}  // namespace casemill
