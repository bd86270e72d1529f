// All text from a package must pass through escape_html.
#include "pipeline/report/submission_html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "io/base/wording.h"
#include "pipeline/report/page.h"

namespace casemill {
namespace {

// In a strip of verdicts, only this many runs get a tooltip.
constexpr std::size_t kMaxRunTooltips = 200;
// The time axis ends at this multiple of the time limit.
constexpr double kTimeAxis = 1.5;

constexpr std::string_view kPackageStyle = R"(<style>
:root { --ac: #8fcaa3; --wa: #d0342c; --tle: #e69f00; --rte: #8a4fbf; }
@media (prefers-color-scheme: dark) { :root { --ac: #2f6f49; --wa: #ff6b61; --tle: #f0b429; --rte: #bb8cf0; } }
body { max-width: 78rem; }
a { color: var(--good); }
h2 { font-size: 1.2rem; }
h3 { font-size: 1rem; margin: 1.2rem 0 .3rem; }
.contest td:first-child { white-space: normal; min-width: 7rem; }
.row { display: grid; grid-template-columns: minmax(0, 20rem) 9rem minmax(0, 1fr) 12rem; gap: .1rem .8rem;
       align-items: center; padding: .3rem 0; border-bottom: 1px solid var(--line); }
.row.head { color: var(--dim); }
.row .why { grid-column: 1 / -1; color: var(--dim); font-size: 13px; }
.row svg { display: block; max-width: none; height: 1.1rem; overflow: visible; }
.strip { background: color-mix(in srgb, var(--line) 45%, transparent); }
.time { display: grid; grid-template-columns: minmax(0, 1fr) 4.6rem; gap: .4rem; align-items: center; text-align: right;
        font-variant-numeric: tabular-nums; }
.row rect, .row path { vector-effect: non-scaling-stroke; }
.AC { fill: var(--ac); background: var(--ac); }
.WA { fill: var(--wa); stroke: var(--wa); background: var(--wa); }
.TLE { fill: var(--tle); stroke: var(--tle); background: var(--tle); }
.RTE { fill: var(--rte); stroke: var(--rte); background: var(--rte); }
.MISSING { fill: var(--dim); background: var(--dim); }
.strip rect { stroke-width: 1.5; }
.ticks { stroke: var(--good); stroke-opacity: .55; stroke-width: 2; }
.deadline { stroke: var(--ink); stroke-width: 1.5; }
.key { display: inline-block; width: .8rem; height: .8rem; margin: 0 .3rem 0 .8rem; vertical-align: -1px; }
.legend span { white-space: nowrap; }
.legend span:first-child .key { margin-left: 0; }
.grades a { text-decoration: none; }
.grades tr:hover { background: color-mix(in srgb, var(--line) 45%, transparent); }
.tests { margin: 0 0 .4rem; font-size: 13px; }
.tests table { width: auto; min-width: 20rem; }
:target { background: color-mix(in srgb, var(--good) 10%, transparent); }
@media (max-width: 52rem) {
  .row { grid-template-columns: minmax(0, 1fr) auto; }
  .row > .strip, .row > .time { grid-column: 1 / -1; }
  .row.head { display: none; }
  .contest .wide { display: none; }
}
</style>
)";

std::string_view class_of(Verdict verdict) {
  return verdict <= Verdict::kTimeLimit || verdict == Verdict::kMissing ? name_of(verdict) : "RTE";
}

// Draws one rectangle per run of tests with the same verdict. Failures are drawn last and outlined, so that a
// single failure is visible at any width.
std::string strip_of(const PackageResult& package, const SubmissionResult& row) {
  std::string passes;
  std::string failures;
  std::size_t runs = 0;
  for (auto run = row.cells.begin(); run != row.cells.end();) {
    const auto end =
        std::find_if(run, row.cells.end(), [&](const Cell& cell) { return cell.verdict != run->verdict; });
    const std::size_t first = run - row.cells.begin();
    const std::string tests =
        package.tests[first] + (end - run > 1 ? " to " + package.tests[first + (end - run) - 1] : "");
    const std::string title =
        ++runs > kMaxRunTooltips
            ? ""
            : fmt::format("<title>{}: {}</title>", name_of(run->verdict), escape_html(tests));
    if (run->verdict != Verdict::kNotRun)
      (is_failure(run->verdict) ? failures : passes) +=
          fmt::format(R"(<rect class="{}" x="{}" width="{}" height="1">{}</rect>)", class_of(run->verdict),
                      first, end - run, title);
    run = end;
  }
  return fmt::format(
      R"(<svg class="strip" viewBox="0 0 {} 1" preserveAspectRatio="none" role="img" aria-label="verdict on each test">{}{}</svg>)",
      std::max<std::size_t>(row.cells.size(), 1), passes, failures);
}

// Draws a tick for each test's time, and a line at the time limit.
std::string times_of(const SubmissionResult& row, double limit) {
  constexpr int kSteps = 150;
  if (row.slowest_seconds() == 0 || limit <= 0) return R"(<div class="time"></div>)";
  std::vector<bool> is_taken(kSteps + 1);
  for (const Cell& cell : row.cells) {
    if (cell.was_run())
      is_taken[static_cast<std::size_t>(std::min(cell.cpu_seconds / limit / kTimeAxis, 1.0) * kSteps)] = true;
  }
  std::string ticks;
  for (int step = 0; step <= kSteps; ++step) ticks += is_taken[step] ? fmt::format("M{} 2v6", step) : "";
  return fmt::format(
      R"(<div class="time"><svg viewBox="0 0 {0} 10" preserveAspectRatio="none" role="img" aria-label="times against the limit">)"
      R"(<path class="grid" d="M0 5H{0}"/><path class="ticks" d="{1}"/><path class="deadline" d="M{2} 0v10"/></svg>{3}</div>)",
      kSteps, ticks, kSteps / kTimeAxis, io::duration(row.slowest_seconds()));
}

std::string groups_html(const PackageResult& package, const SubmissionResult& row) {
  std::string html;
  for (std::size_t group = 0; group < row.groups.size(); ++group) {
    const auto [verdict, score] = row.groups[group];
    html += fmt::format(R"(<span><i class="key {}"></i>{} <b>{}</b></span> )",
                        verdict == Verdict::kNotRun ? "strip" : class_of(verdict),
                        escape_html(package.groups[group]),
                        verdict == Verdict::kNotRun ? "-" : score_text(score));
  }
  return html.empty() ? "" : R"(<span class="why legend">)" + html + "</span>";
}

std::string compiler_html(const SubmissionResult& row) {
  std::string html;
  std::istringstream lines(row.compiler_message);
  for (std::string line; std::getline(lines, line);) html += escape_html(line) + '\n';
  return R"(<code class="why">)" + html + "</code>";
}

}  // namespace

std::string_view packages_style() { return kPackageStyle; }

std::string verdict_html(const Finding& finding) {
  if (finding.standing == Standing::kSkipped) return R"(<span class="dim">skipped</span>)";
  const std::string text = std::string(name_of(finding.verdict)) +
                           (finding.score ? ' ' + score_text(std::round(*finding.score * 1e4) / 1e4) : "");
  return finding.standing == Standing::kOk
             ? "<span>" + text + "</span>"
             : fmt::format(R"(<span class="failed">{} unexpected</span>)", text);
}

std::string submission_html(const PackageResult& package, const SubmissionResult& row,
                            std::string_view title) {
  const bool says_more = row.verdict != Verdict::kAccepted || row.standing != Standing::kOk;
  const std::string why = !row.compiler_message.empty() ? compiler_html(row)
                          : says_more ? R"(<span class="why">)" + escape_html(row.text) + "</span>"
                                      : "";
  return fmt::format("\n<div class=\"row\"><span>{}</span>{}{}{}{}{}</div>", escape_html(title),
                     verdict_html(row), strip_of(package, row), times_of(row, package.time_limit.value_or(0)),
                     groups_html(package, row), why);
}

std::string legend_html() {
  std::string html = "\n<p class=\"dim legend\">";
  for (const auto& [style, meaning] : {std::pair{"AC", "accepted"},
                                       {"WA", "wrong"},
                                       {"TLE", "too slow"},
                                       {"RTE", "any other failure"},
                                       {"MISSING", "missing"},
                                       {"strip", "not run"}})
    html += fmt::format(R"(<span><i class="key {}"></i>{}</span> )", style, meaning);
  return html + "</p>\n";
}

}  // namespace casemill
