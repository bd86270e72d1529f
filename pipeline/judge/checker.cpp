// A checker for each judge's convention.
#include "pipeline/judge/checker.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "pipeline/answers/stored_answer.h"
#include "pipeline/judge/endings.h"

namespace casemill {
namespace {

bool exited_with(const io::RunResult& result, std::initializer_list<int> codes) {
  return result.has_exited() && std::ranges::count(codes, result.exit_code) > 0;
}

// Standard error, or else standard output.
std::string_view message_of(const io::RunResult& result) {
  return io::trimmed(result.errors.tail).empty() ? result.output.tail : result.errors.tail;
}

// The number that `text` starts with, if it is `closing` or the end that follows.
std::optional<double> leading_number(std::string_view text, std::string_view closing) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_closed = end == text.end() || closing.find(*end) != std::string_view::npos;
  return error == std::errc{} && is_closed && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

Ruling rejection(std::string text, std::string_view message, std::optional<double> score = {}) {
  return {false, with_message(std::move(text), ": ", message), score};
}

class TokenChecker final : public Checker {
 public:
  explicit TokenChecker(Comparison comparison) : comparison_(std::move(comparison)) {}

  [[nodiscard]] Ruling judge(const Exhibit& exhibit, Slot& /*slot*/) const override {
    const auto [mismatch, lines, warning] = compare_with_stored(
        io::File::open(exhibit.output), exhibit.answer.open(), comparison_, Expected::kStoredAnswer);
    if (!mismatch) return {.warning = warning};
    return {.accepts = false, .reason = mismatch->description, .mismatch = mismatch, .lines = lines};
  }

  [[nodiscard]] const Comparison* comparison() const override { return &comparison_; }

 private:
  Comparison comparison_;
};

// CMD input output answer. Its status is the verdict, but for partial credit, where only its message tells.
class TestlibChecker final : public Checker {
 public:
  explicit TestlibChecker(Program program) : program_(std::move(program)) {}

  [[nodiscard]] Ruling judge(const Exhibit& exhibit, Slot& slot) const override {
    constexpr int kPoints = 7;
    const io::RunResult result = slot.run(program_.run_with(
        {as_argument(exhibit.input), as_argument(exhibit.output), as_argument(exhibit.answer.path)}));
    const std::string_view message = message_of(result);
    if (const auto credit = partial_credit(result))
      return rejection("the checker gives it partial credit", message, credit);
    if (const auto points = number_after("points ", result);
        exited_with(result, {kPoints}) || (points && result.succeeded()))
      return rejection("the checker gives it points, not acceptance", message, points);
    if (exited_with(result, {1, 2, 4, 8})) return rejection("the checker rejects it", message);
    if (!result.succeeded())
      throw io::Error(
          with_message(fmt::format("the checker failed ({})", describe_ending(result)), ": ", message));
    if (std::ranges::none_of(lines_of(result.errors.tail), says_ok)) {
      expect_no_exception(result);
      expect_no_cms_score(result);
    }
    return {};
  }

 private:
  // From the first line of standard error that starts with `lead`, unless an "ok" comes before it.
  static std::optional<double> number_after(std::string_view lead, const io::RunResult& result) {
    for (const std::string* text : {&result.errors.head, &result.errors.tail}) {
      for (const std::string_view line : lines_of(*text)) {
        if (says_ok(line)) return {};
        if (line.starts_with(lead)) return leading_number(line.substr(lead.size()), " )");
      }
    }
    return {};
  }

  static bool says_ok(std::string_view line) { return line == "ok" || line.starts_with("ok "); }

  // _pc(N) exits with N, or with 50 more in a build for TESTSYS, so it can look like any other ending.
  static std::optional<double> partial_credit(const io::RunResult& result) {
    const auto credit = number_after("partially correct (", result);
    const auto exits_for = [&](double base) { return std::fmod(*credit + base, 256) == result.exit_code; };
    return credit && result.has_exited() && (exits_for(0) || exits_for(50)) ? credit : std::nullopt;
  }

  // One in a thread leaves the status at 0, although the checking never ended.
  static void expect_no_exception(const io::RunResult& result) {
    if (const std::string exception = describe_exception(result); !exception.empty())
      throw io::Error("the checker failed (exit status 0, but an uncaught exception): " + exception);
  }

  // A CMS checker exits with 0 whatever it finds, so it would pass everything.
  static void expect_no_cms_score(const io::RunResult& result) {
    const std::string_view printed = io::trimmed(result.output.head);
    const auto score = leading_number(printed, "");
    if (!score || *score < 0 || *score >= 1) return;
    throw io::Error(
        fmt::format("the checker exited with status 0 but printed the score {}, as a CMS checker does; "
                    "for one of those, use --cms-checker",
                    io::quote(printed)));
  }

  Program program_;
};

// CMD input answer feedback/ ARGUMENTS... < output
class KattisChecker final : public Checker {
 public:
  KattisChecker(Program program, io::CommandLine arguments, const io::ScratchDirectory& scratch)
      : program_(std::move(program)), arguments_(std::move(arguments)), scratch_(scratch) {}

  [[nodiscard]] Ruling judge(const Exhibit& exhibit, Slot& slot) const override {
    constexpr int kAccepted = 42;
    constexpr int kRejected = 43;
    const io::ScratchPath feedback(scratch_);
    io::make_directories(feedback.path());
    const io::File output = io::File::open(exhibit.output);
    io::Run run = program_.run_with(
        {as_argument(exhibit.input), as_argument(exhibit.answer.path), feedback.path() + '/'});
    run.command.insert(run.command.end(), arguments_.begin(), arguments_.end());
    run.input = &output;
    const io::RunResult result = slot.run(run);
    if (exited_with(result, {kAccepted})) return {};

    const std::string written = read_message(feedback.path() + "/judgemessage.txt");
    if (exited_with(result, {kRejected}))
      return rejection("the output validator rejects it",
                       io::trimmed(written).empty() ? message_of(result) : written);
    throw io::Error(with_message(
        fmt::format("the output validator failed ({}, where 42 or 43 is due)", describe_ending(result)), ": ",
        fmt::format("{}\n{}", written, message_of(result))));
  }

 private:
  // Only a regular file: reading a FIFO would wait for ever.
  static std::string read_message(const std::string& path) {
    constexpr std::size_t kLongest = 1 << 16;
    const auto status = io::status_of(path);
    return status && S_ISREG(status->st_mode) ? io::read_start(path, kLongest) : "";
  }

  Program program_;
  io::CommandLine arguments_;
  const io::ScratchDirectory& scratch_;
};

// CMD input answer output. It prints a score from 0 to 1, and its message on standard error.
class CmsChecker final : public Checker {
 public:
  explicit CmsChecker(Program program) : program_(std::move(program)) {}

  [[nodiscard]] Ruling judge(const Exhibit& exhibit, Slot& slot) const override {
    const io::RunResult result = slot.run(program_.run_with(
        {as_argument(exhibit.input), as_argument(exhibit.answer.path), as_argument(exhibit.output)}));
    const std::string_view printed = io::trimmed(result.output.head);
    const auto score = leading_number(printed, "\r\n");
    if (!result.succeeded() || !score || *score < 0) {
      const std::string fault =
          result.succeeded()
              ? fmt::format("it printed {}, where a score from 0 to 1 is due", io::quote(printed))
              : describe_ending(result);
      throw io::Error(with_message(fmt::format("the checker failed ({})", fault), ": ", result.errors.tail));
    }
    if (*score >= 1) return {.score = score};
    return rejection(fmt::format("the checker scores it {}", *score), result.errors.tail, score);
  }

 private:
  Program program_;
};

}  // namespace

std::unique_ptr<Checker> make_checker(const CheckerChoice& choice, Program program,
                                      const io::ScratchDirectory& scratch) {
  switch (choice.convention) {
    case CheckerChoice::Convention::kTestlib: return std::make_unique<TestlibChecker>(std::move(program));
    case CheckerChoice::Convention::kKattis:
      return std::make_unique<KattisChecker>(std::move(program), choice.arguments, scratch);
    case CheckerChoice::Convention::kCms: return std::make_unique<CmsChecker>(std::move(program));
    case CheckerChoice::Convention::kTokens: break;
  }
  return std::make_unique<TokenChecker>(choice.comparison);
}

}  // namespace casemill
