// A checker for each judge's convention.
#include "pipeline/checkers/checker.h"

#include <fmt/format.h>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "pipeline/answers/stored_answer.h"
#include "pipeline/checkers/kattis_feedback.h"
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
  [[nodiscard]] io::RunResult run_on(io::CommandLine paths, Slot& slot) const {
    for (std::string& path : paths) path = program_.argument_for(path);
    ToolRun checker(program_, paths, scratch_);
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
    return testlib_decision(run_on({files.input, files.output, files.answer.path}, slot), "checker",
                            choice_.scale);
  }
};

// CMD input answer feedback/ ARGUMENTS... < output
class KattisChecker final : public ProgramChecker {
 public:
  using ProgramChecker::ProgramChecker;

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& slot) const override {
    const KattisFeedback feedback(scratch_);
    const io::File output = io::File::open(files.output);
    ToolRun validator = feedback.prepare(program_, files.input, files.answer.path, choice_.arguments);
    validator.run.input = &output;
    return feedback.decision(slot.run(validator.run));
  }
};

// CMD input answer output. It prints a score from 0 to 1, and its message on standard error.
class CmsChecker final : public ProgramChecker {
 public:
  using ProgramChecker::ProgramChecker;

  [[nodiscard]] CheckerResult judge(const CheckerFiles& files, Slot& slot) const override {
    const io::RunResult result = run_on({files.input, files.answer.path, files.output}, slot);
    const std::string_view printed = io::trimmed(result.output.head);
    const auto score = leading_number(printed, "\r\n");
    if (!result.succeeded() || !score || *score < 0 || *score > 1) {
      const std::string fault =
          result.succeeded()
              ? fmt::format("it printed {}, where a score from 0 to 1 is due", io::quote(printed))
              : describe_ending(result);
      throw io::Error(with_message(fmt::format("the checker failed ({})", fault), ": ", result.errors.tail));
    }
    if (*score == 1) return {.score = score};
    return rejection(fmt::format("the checker scores it {}", *score), result.errors.tail, score);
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
    case CheckerChoice::Convention::kTokens: break;
  }
  return std::make_unique<TokenChecker>(choice);
}

}  // namespace casemill
