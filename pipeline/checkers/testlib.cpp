#include "pipeline/checkers/testlib.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/base/ascii.h"
#include "io/base/quoting.h"

namespace casemill {
namespace {

bool says_ok(std::string_view line) { return line == "ok" || line.starts_with("ok "); }

// From the first line of standard error that starts with `lead`, unless an "ok" comes before it.
std::optional<double> number_after(std::string_view lead, const io::RunResult& result) {
  for (const std::string* text : {&result.errors.head, &result.errors.tail}) {
    for (const std::string_view line : lines_of(*text)) {
      if (says_ok(line)) return {};
      if (line.starts_with(lead)) return leading_number(line.substr(lead.size()), " )");
    }
  }
  return {};
}

// _pc(N) exits with N, or with 50 more in a build for TESTSYS, so it can look like any other ending.
std::optional<double> partial_credit(const io::RunResult& result) {
  const auto credit = number_after("partially correct (", result);
  const auto exits_for = [&](double base) { return std::fmod(*credit + base, 256) == result.exit_code; };
  return credit && result.has_exited() && (exits_for(0) || exits_for(50)) ? credit : std::nullopt;
}

// Turns full marks into an acceptance, if they are known. On a test that is worth none, any points will do.
CheckerResult marked(CheckerResult decision, std::optional<double> full_marks) {
  if (!decision.score || !full_marks) return decision;
  const double points = *decision.score;
  const double full = *full_marks;
  const double share = full > 0 ? std::clamp(points / full, 0.0, 1.0) : points > 0 ? 1 : 0;
  if (share == 1) return {.score = points, .share = share};
  decision.share = share;
  return decision;
}

// An exception in a thread leaves the status at 0, although the checking never ended.
void expect_no_exception(const io::RunResult& result, std::string_view role) {
  if (const std::string exception = describe_exception(result); !exception.empty())
    throw io::Error(
        fmt::format("the {} failed (exit status 0, but an uncaught exception): {}", role, exception));
}

// A CMS checker exits with 0 whatever it finds, so it would pass everything.
void expect_no_cms_score(const io::RunResult& result) {
  const std::string_view printed = io::trimmed(result.output.head);
  const auto score = leading_number(printed);
  if (!score || *score < 0 || *score >= 1) return;
  throw io::Error(
      fmt::format("the checker exited with status 0 but printed the score {}, as a CMS checker does; "
                  "for one of those, use --cms-checker",
                  io::quote(printed)));
}

}  // namespace

CheckerResult testlib_decision(const io::RunResult& result, std::string_view role,
                               std::optional<double> full_marks) {
  constexpr int kPoints = 7;
  const std::string_view message = message_of(result);
  if (const auto credit = partial_credit(result))
    return marked(rejection(fmt::format("the {} gives it partial credit", role), message, credit),
                  full_marks > 0 ? full_marks : std::nullopt);
  if (const auto points = number_after("points ", result);
      exited_with(result, {kPoints}) || (points && result.succeeded()))
    return marked(rejection(fmt::format("the {} gives it points, not acceptance", role), message, points),
                  full_marks);
  // Wrong answer, presentation error, extra output, and an unexpected end of the output.
  if (exited_with(result, {1, 2, 4, 8}) && !has_failed_by_refusal(result, message))
    return rejection(fmt::format("the {} rejects it", role), message);
  if (!result.succeeded())
    throw io::Error(
        with_message(fmt::format("the {} failed ({})", role, describe_ending(result)), ": ", message));
  if (std::ranges::none_of(lines_of(result.errors.tail), says_ok)) {
    expect_no_exception(result, role);
    expect_no_cms_score(result);
  }
  return {};
}

}  // namespace casemill
