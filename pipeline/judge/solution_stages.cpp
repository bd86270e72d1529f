#include "pipeline/judge/solution_stages.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/answers/solving_stages.h"
#include "pipeline/answers/test_files.h"
#include "pipeline/judge/split_run.h"
#include "pipeline/judge/tracer.h"

namespace casemill {
namespace {

using Goal = SolutionTask::Goal;

Failure misread_failure(std::string_view cause) {
  return {Severity::kBadData,
          fmt::format("{}, which a solution would silently misread; \"casemill validate --fix\" mends it",
                      cause)};
}

std::size_t first_no_break_space(std::string_view text) {
  if (text.find('\xa0') == std::string_view::npos) return std::string_view::npos;
  for (std::size_t at = 0; at < text.size();
       at = io::is_space(text[at]) ? at + 1 : io::skip_token(text, at)) {
    if (!io::is_space(text[at]) && io::separator_at(text, at) > 0) return at;
  }
  return std::string_view::npos;
}

// The built-in solver's answers, in a scratch file.
class ReferenceFile final : public SolvingFile {
 public:
  ReferenceFile(const SolutionTask& task, const io::ScratchDirectory& scratch)
      : SolvingFile(task.reading, *task.solver), path_(scratch) {}

  void close() { file().close(); }
  [[nodiscard]] const std::string& path() const { return path_.path(); }

 private:
  io::File& file() { return file_ ? *file_ : file_.emplace(io::File::create(path())); }
  void deliver(const AnswerText& answers) override { file().write(answers.text()); }

  io::ScratchPath path_;
  std::optional<io::File> file_;
};

class SolutionFile final : public FileStages {
 public:
  SolutionFile(Harness& harness, const SolutionTask& task, const io::TestFile& test)
      : harness_(harness), task_(task), test_(test), has_solution_(!harness.settings().solution.empty()) {
    if (task.goal == Goal::kCheck && has_stored_answer(test)) answer_ = test.stored_answer.path;
    const bool checks = task.goal == Goal::kCheck || task.goal == Goal::kCheckAgainstSolver;
    if (checks && task.solver != nullptr && (answer_.empty() || !has_solution_))
      reference_.emplace(task, harness.scratch());
    if (reference_ && has_solution_) answer_ = reference_->path();
  }

  void solve(Chunk& chunk) override {
    if (reference_) return reference_->solve(chunk);
    CaseVisitor reader({.plain_cases = true});
    chunk.walk(task_.reading, [&](Walker& walker) { walker.walk(reader); });
  }

  void write(Chunk& chunk, const Locate& locate) override {
    if (reference_) reference_->write(chunk, locate);
    const std::size_t space = first_no_break_space(chunk.text.text);
    if (!has_solution_ || (space == std::string_view::npos && !chunk.text.had_ctrl_z)) return;
    Failure failure = misread_failure(space != std::string_view::npos ? "a no-break space" : "a Ctrl-Z byte");
    failure.offset = std::min(space, chunk.text.text.size());
    if (!chunk.failure || failure.offset < chunk.failure->offset) throw Failure(failure);
  }

  void finish(FileResult& result) override {
    if (reference_ && !result.has_failed()) reference_->close();
  }

  void run(FileResult& result) override {
    if (has_solution_) expect_no_byte_order_mark();
    if (task_.goal == Goal::kCheck && answer_.empty()) return report_missing_answer(test_, result);
    if (has_solution_) {
      run_solution(result);
    } else if (const auto rejection = harness_.judge(test_.input.path, reference_.value().path(), answer_)) {
      result.fail({Severity::kBadData, rejection->description}, Status::kWrongAnswer);
    }
    reference_.reset();
    index_.reset();
  }

  void publish() override {
    if (printed_) io::read_whole(io::File::open(printed_->path()), io::print);
  }

 private:
  void expect_no_byte_order_mark() const {
    const io::Encoding encoding = io::encoding_of(io::read_start(test_.input.path, 3));
    if (encoding == io::Encoding::kPlain) return;
    Failure failure = misread_failure(
        encoding == io::Encoding::kUtf8WithMark ? "a byte-order mark" : "UTF-16 with a byte-order mark");
    failure.position.emplace();
    throw Failure(failure);
  }

  const CaseIndex& index() { return index_ ? *index_ : index_.emplace(test_.input.path, task_.reading); }

  std::optional<Rejection> judge(const SolutionRun& run) {
    if (run.verdict != Status::kOk || answer_.empty()) return {};
    return harness_.judge(test_.input.path, run.output.path(), answer_);
  }

  // A split run can only pass: every failure is confirmed on the whole input.
  void run_solution(FileResult& result) {
    std::optional<SolutionRun> run = task_.splits ? run_split(harness_, index(), result.notes) : std::nullopt;
    std::optional<Rejection> rejection;
    const auto stage = [&] {
      return std::make_unique<io::StagedOutput>(test_.answer.path,
                                                io::StagedOutput::Options{.durable = task_.policy.durable});
    };
    // With a layout, the output of a failed run is read again to find the case.
    const bool stages_at_once = task_.goal == Goal::kWrite && task_.reading.layout == nullptr;
    if (!run || judge(*run))
      rejection = judge(run.emplace(
          harness_.run_for_verdict(test_.input.path, stages_at_once ? Harness::Stager(stage) : nullptr)));
    result.usage = run->usage;
    io::expect_unchanged(test_.status, test_.open());

    if (rejection || run->verdict != Status::kOk) {
      result.fail({Severity::kBadData, rejection ? rejection->description : run->description},
                  rejection ? Status::kWrongAnswer : run->verdict);
      if (task_.reading.layout != nullptr) name_failing_case(*run, rejection, result);
    } else if (task_.goal == Goal::kPrint) {
      printed_ = std::move(run->output);
    } else if (task_.goal == Goal::kWrite) {
      if (!run->staged) {
        run->staged = stage();
        io::read_whole(io::File::open(run->output.path()),
                       [&](std::string_view bytes) { run->staged->append(bytes); });
      }
      commit_answer(*run->staged, test_.answer.path, task_.policy, result);
    }
  }

  void name_failing_case(const SolutionRun& run, const std::optional<Rejection>& rejection,
                         FileResult& result) {
    Tracer::Oracle oracle;
    if (reference_)
      oracle = [&](const std::string& input) {
        return solve_serially(io::File::open(input), task_.reading, *task_.solver);
      };
    Tracer tracer(harness_, index(), answer_, oracle);
    const auto trace = tracer.trace(run, rejection);
    if (!trace) return;

    Failure& failure = result.failures.back();
    const CaseRange range = trace->range;
    failure.case_number = range.last;
    if (trace->kind == Trace::Kind::kFailsAfterOthers) {
      const bool may_add_up = result.status != Status::kWrongAnswer && result.status != Status::kRuntimeError;
      failure.message +=
          fmt::format("; passes alone; state leaks between cases{}: cases {} to {} fail together",
                      may_add_up ? ", or their costs add up" : "", range.first, range.last);
    } else if (trace->kind == Trace::Kind::kNotReproduced && index().can_cut()) {
      failure.message += "; it did not fail when run again";
    }
    if (task_.failures_directory.empty()) return;

    const CaseRange saved = index().can_cut() ? range : CaseRange{1, index().cases()};
    const io::ScratchPath input = index().cut(saved, harness_.scratch());
    const auto answer = tracer.answer_to(saved, input);
    const io::File answer_file = answer ? io::File::open(answer->path()) : io::File();
    failure.message += "; saved as " + io::printable(save_failure(task_.failures_directory, test_, range.last,
                                                                  io::File::open(input.path()),
                                                                  answer ? &answer_file : nullptr));
  }

  Harness& harness_;
  const SolutionTask& task_;
  const io::TestFile& test_;
  const bool has_solution_;
  std::string answer_;  // The path of what the output is judged against, if anything.
  std::optional<ReferenceFile> reference_;
  std::optional<CaseIndex> index_;
  std::optional<io::ScratchPath> printed_;
};

}  // namespace

Stages run_solution(Harness& harness, SolutionTask task) {
  Stages::Needs needs =
      task.solver != nullptr ? solving_needs(task.reading, *task.solver) : Stages::Needs{task.reading};
  needs.runs_programs = true;
  return {needs, [&harness, task = std::move(task)](const io::TestFile& file) {
            return task.policy.skips(file.answer.path) ? nullptr
                                                       : std::make_unique<SolutionFile>(harness, task, file);
          }};
}

void spool_streams(std::span<io::TestFile> files, const io::ScratchDirectory& scratch) {
  std::vector<char> block(1 << 16);
  for (io::TestFile& test : files) {
    if (!test.error.empty() || (test.is_regular() && !test.is_standard_input)) continue;
    const io::File source = test.open();
    test.input.path = scratch.fresh_path();
    io::File copy = io::File::create(test.input.path);
    while (const std::size_t size = source.read(block)) copy.write({block.data(), size});
    test.status = copy.status();
    test.is_standard_input = false;
    copy.close();
  }
}

}  // namespace casemill
