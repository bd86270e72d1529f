// All text from a package must pass through escape_html.
#include "pipeline/report/package_html.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/wording.h"
#include "pipeline/report/package_summary.h"
#include "pipeline/report/page.h"

namespace casemill {
namespace {

// Findings beyond this many are collapsed.
constexpr std::size_t kFindingsShown = 12;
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

std::string verdict_of(const Finding& finding) {
  if (finding.standing == Standing::kSkipped) return R"(<span class="dim">skipped</span>)";
  const std::string text =
      std::string(name_of(finding.verdict)) + (finding.score ? ' ' + score_text(*finding.score) : "");
  return finding.standing == Standing::kOk
             ? "<span>" + text + "</span>"
             : fmt::format(R"(<span class="failed">{} unexpected</span>)", text);
}

std::string submissions_of(const PackageResult& package) {
  if (package.submissions.empty()) return "";
  std::string html = fmt::format(
      R"(<div class="row head"><span>submission</span><span>verdict</span><span>{}, in order</span><span>times and the limit</span></div>)",
      io::counted(package.tests.size(), "test"));
  for (const SubmissionResult& row : package.submissions) {
    const bool says_more = row.verdict != Verdict::kAccepted || row.standing != Standing::kOk;
    html +=
        fmt::format("\n<div class=\"row\"><span>{}</span>{}{}{}{}</div>", escape_html(short_name_of(row)),
                    verdict_of(row), strip_of(package, row), times_of(row, package.time_limit.value_or(0)),
                    says_more ? R"(<span class="why">)" + escape_html(row.text) + "</span>" : "");
  }
  html += "\n<p class=\"dim legend\">";
  for (const auto& [style, meaning] : {std::pair{"AC", "accepted"},
                                       {"WA", "wrong"},
                                       {"TLE", "too slow"},
                                       {"RTE", "any other failure"},
                                       {"MISSING", "missing"},
                                       {"strip", "not run"}})
    html += fmt::format(R"(<span><i class="key {}"></i>{}</span> )", style, meaning);
  return html + "</p>\n";
}

std::string findings_of(const PackageResult& package) {
  std::string html = package.findings.empty() ? "" : "<h3>Other findings</h3>\n";
  for (std::size_t index = 0; index < package.findings.size(); ++index) {
    const Finding& finding = package.findings[index];
    if (index == kFindingsShown)
      html += fmt::format("<details><summary>{} more</summary>\n", package.findings.size() - index);
    html += fmt::format("<div class=\"failure\">{} {}<p><code>{}</code></p></div>\n", verdict_of(finding),
                        escape_html(finding.file), escape_html(finding.text));
  }
  return html + (package.findings.size() > kFindingsShown ? "</details>\n" : "");
}

std::string decisive_tests_html(const PackageResult& package) {
  std::string html;
  for (const auto& [test, caught] : package.decisive_tests()) {
    std::vector<std::string_view> names;
    names.reserve(caught.size());
    for (const std::size_t submission : caught)
      names.push_back(short_name_of(package.submissions[submission]));
    html += fmt::format("<p><b>{}</b> alone catches {}</p>\n", escape_html(package.tests[test]),
                        escape_html(fmt::to_string(fmt::join(names, ", "))));
  }
  if (const std::uint64_t stopped = package.stopped_at_first_failure(); stopped > 0)
    html += fmt::format(
        "<p class=\"dim\">Not known for {} that stopped at a first failure; <code>--all</code> runs the "
        "rest.</p>\n",
        io::counted(stopped, "submission"));
  return html.empty() ? "" : "<h3>Tests that are the only ones to catch a submission</h3>\n" + html;
}

std::string section_of(const PackageResult& package, std::size_t index) {
  std::string html = fmt::format("<section id=\"p{}\"><h2>{}</h2>\n", index, escape_html(package.name));
  if (!package.tests.empty())
    html +=
        fmt::format("<p class=\"dim\">{}. {}.</p>\n", escape_html(package.format), package_summary(package));
  if (package.time_limit)
    html += fmt::format("<p>T{}.</p>\n", escape_html(time_limit_text(package).substr(1)));
  for (const Diagnostic& error : package.errors)
    html += fmt::format("<p><span class=\"failed\">Not judged.</span> <code>{}: {}</code></p>\n",
                        escape_html(error.place), escape_html(error.message));
  for (const std::string& warning : package.warnings)
    html += fmt::format("<p class=\"dim\">Warning: {}</p>\n", escape_html(warning));
  return html + submissions_of(package) + findings_of(package) + decisive_tests_html(package) +
         "</section>\n";
}

std::string overview_of(std::span<const PackageResult> packages) {
  std::string html =
      R"(<h2>At a glance</h2><div class="scroll"><table class="contest"><tr><th>package</th><th>result</th><th class="wide">submissions</th>)"
      R"(<th class="wide">tests</th><th class="wide">skipped</th><th>time limit</th><th class="wide">least that works</th></tr>)";
  for (std::size_t index = 0; index < packages.size(); ++index) {
    const PackageResult& package = packages[index];
    const Severity severity = package.severity();
    const std::string result = severity == Severity::kNone ? "ok"
                               : severity == Severity::kBadData
                                   ? fmt::format("{} unexpected", package.count(Standing::kUnexpected))
                                   : "not judged";
    html += fmt::format(
        "\n"
        R"(<tr><td><a href="#p{}">{}</a></td><td class="{}">{}</td><td class="wide">{}</td><td class="wide">{}</td><td class="wide">{}</td><td>{}</td><td class="wide">{}</td></tr>)",
        index, escape_html(package.name), severity == Severity::kNone ? "" : "failed", result,
        package.submissions.size(), package.tests.size(), package.count(Standing::kSkipped),
        package.time_limit ? fmt::format("{} s", *package.time_limit) : "",
        package.workable_limits ? (package.workable_limits->lowest_is_open ? "over " : "") +
                                      io::duration(package.workable_limits->lowest)
                                : "");
  }
  return html + "</table></div>\n";
}

}  // namespace

std::string_view packages_style() { return kPackageStyle; }

std::string packages_html(const Report& report) {
  std::string html =
      fmt::format("<p class=\"headline{}\">{}</p>\n", report.severity() == Severity::kNone ? "" : " failed",
                  contest_summary(report));
  if (report.packages.size() > 1) html += overview_of(report.packages);
  for (std::size_t index = 0; index < report.packages.size(); ++index)
    html += section_of(report.packages[index], index);
  return html;
}

}  // namespace casemill
