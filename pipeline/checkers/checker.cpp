// A checker for each judge's convention.
#include "pipeline/checkers/checker.h"

#include "pipeline/answers/stored_answer.h"
#include "pipeline/checkers/kattis_feedback.h"
#include "pipeline/checkers/printed_verdicts.h"
#include "pipeline/checkers/testlib.h"

namespace casemill {
namespace {

class TokenChecker final : public Checker {
 public:
  explicit TokenChecker(const CheckerChoice& choice)
      : comparison_(choice.comparison), spacing_(choice.spacing) {}

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& /*slot*/) const override {
    const io::File output = io::File::open(files.output);
    const io::File answer = files.answer.open();
    const auto [mismatch, lines, warning] =
        compare_with_stored(output, answer, comparison_, Expected::kStoredAnswer);
    if (mismatch)
      return {.accepts = false, .reason = mismatch->description, .mismatch = mismatch, .lines = lines};
    if (spacing_ != Spacing::kFree) {
      io::OutputReader expected(answer.read_from(0),
                                warning.empty() ? io::Leniency::kNone : leniency_for_stored(comparison_));
      io::OutputReader found(output.read_from(0));
      if (auto difference = compare_spacing(expected, found, spacing_))
        return {false, *std::move(difference)};
    }
    return {.warning = warning};
  }

  [[nodiscard]] const Comparison* comparison() const override { return &comparison_; }

 private:
  Comparison comparison_;
  Spacing spacing_;
};

class ProgramChecker : public Checker {
 public:
  ProgramChecker(CheckerChoice choice, Program program, const io::ScratchDirectory& scratch)
      : choice_(std::move(choice)), program_(std::move(program)), scratch_(scratch) {}

 protected:
  [[nodiscard]] io::RunResult run_on(io::CommandLine paths, Slot& slot,
                                     std::span<const ProgramFile> more_files = {}) const {
    for (std::string& path : paths) path = program_.argument_for(path);
    ToolRun checker(program_, paths, scratch_, more_files);
    for (const std::string& path : paths) checker.let_read(path);
    return slot.run(checker.run);
  }

  CheckerChoice choice_;
  Program program_;
  const io::ScratchDirectory& scratch_;
};

// CMD input output answer
class TestlibChecker final : public ProgramChecker {
 public:
  using ProgramChecker::ProgramChecker;

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& slot) const override {
    const io::RunResult result = run_on({files.input, files.output, files.answer.path}, slot);
    // An uncaught exception has the status of a rejection, and a malformed output may well cause one. But if
    // the answer does too, the checker is broken.
    if (has_died_of_exception(result)) {
      const io::RunResult control = run_on({files.input, files.answer.path, files.answer.path}, slot);
      if (has_died_of_exception(control))
        report_failure(control, "checker", "even on the answer itself, with " + describe_ending(control));
    }
    return testlib_decision(result, "checker", choice_.full_marks);
  }
};

// CMD input output answer, with the solution's source in the file user_code.
class HydroChecker final : public ProgramChecker {
 public:
  using ProgramChecker::ProgramChecker;

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& slot) const override {
    const bool has_source = !files.submission.empty();
    const ProgramFile code{has_source ? files.submission[0].path : "/dev/null", "user_code", !has_source};
    return hydro_decision(run_on({files.input, files.output, files.answer.path}, slot, {&code, 1}),
                          "checker");
  }
};

// CMD input answer feedback/ ARGUMENTS... < output
class KattisChecker final : public ProgramChecker {
 public:
  using ProgramChecker::ProgramChecker;

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& slot) const override {
    const KattisFeedback feedback(scratch_);
    const io::File output = io::File::open(files.output);
    ToolRun validator = feedback.prepare(program_, choice_, files);
    validator.run.input = &output;
    return feedback.decision(slot.run(validator.run));
  }
};

// CMD input answer output
class CmsChecker final : public ProgramChecker {
 public:
  using ProgramChecker::ProgramChecker;

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& slot) const override {
    return cms_decision(run_on({files.input, files.answer.path, files.output}, slot), "checker");
  }
};

// CMD input output answer
class SinolChecker final : public ProgramChecker {
 public:
  using ProgramChecker::ProgramChecker;

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& slot) const override {
    return sinol_decision(run_on({files.input, files.output, files.answer.path}, slot), "checker");
  }
};

}  // namespace

CheckerResult rejection(std::string text, std::string_view message, std::optional<double> score) {
  return {false, with_message(std::move(text), ": ", message), score};
}

std::unique_ptr<Checker> make_checker(const CheckerChoice& choice, Program program,
                                      const io::ScratchDirectory& scratch) {
  switch (choice.convention) {
    case CheckerChoice::Convention::kTestlib:
      return std::make_unique<TestlibChecker>(choice, std::move(program), scratch);
    case CheckerChoice::Convention::kKattis:
      return std::make_unique<KattisChecker>(choice, std::move(program), scratch);
    case CheckerChoice::Convention::kCms:
      return std::make_unique<CmsChecker>(choice, std::move(program), scratch);
    case CheckerChoice::Convention::kHydro:
      return std::make_unique<HydroChecker>(choice, std::move(program), scratch);
    case CheckerChoice::Convention::kSinol:
      return std::make_unique<SinolChecker>(choice, std::move(program), scratch);
    case CheckerChoice::Convention::kTokens: break;
  }
  return std::make_unique<TokenChecker>(choice);
}

}  // namespace casemill
