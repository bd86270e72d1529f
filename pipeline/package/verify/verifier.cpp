#include "pipeline/package/verify/verifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "io/base/wording.h"
#include "pipeline/flow/turnstile.h"
#include "pipeline/package/verify/trials.h"

namespace casemill::package {
namespace {

std::vector<std::size_t> all_tests_of(const Package& package) {
  std::vector<std::size_t> tests(package.tests.size());
  std::iota(tests.begin(), tests.end(), 0);
  return tests;
}

PackageResult outline_of(const Package& package) {
  PackageResult outline{.name = package.place.name, .format = package.format};
  for (const Test& test : package.tests) outline.tests.push_back(test.name);
  for (const Submission& submission : package.submissions)
    outline.submissions.push_back({{submission.source.given}, std::vector<Cell>(package.tests.size())});
  return outline;
}

// Empty if the checker does as the package says.
std::optional<Finding> test_checker(const Preparation& preparation, const ToolTest& test, Slot& slot) {
  const Package& package = preparation.package();
  const Arbiter* const arbiter = preparation.arbiter(test.rules);
  if (test.output.empty() || arbiter == nullptr) return {};
  for (const std::string* file : {&test.input, &test.output, &test.answer}) {
    if (!io::status_of(package.path_of(*file)))
      return Finding::fault(*file, Verdict::kMissing, "the package declares it, but there is no such file");
  }
  const io::Timed timed(preparation.workshop().judging);
  Finding found = Finding::fault(test.output, Verdict::kAccepted, "the checker accepts it, but should not");
  try {
    const Ruling ruling =
        arbiter->checker().judge({preparation.native_path_of(test.input),
                                  preparation.native_path_of(test.output),
                                  {preparation.native_path_of(test.answer), package.name_of(test.answer)}},
                                 slot);
    if (!ruling.accepts)
      found = Finding::fault(test.output, Verdict::kWrongAnswer,
                             ruling.reason + "; the package expects " + std::string(name_of(test.expected)));
  } catch (const io::Error& error) {
    found = Finding::fault(test.output, Verdict::kError, error.what());
  }
  const bool is_fine =
      test.expected == Verdict::kNotRun ? found.verdict != Verdict::kError : found.verdict == test.expected;
  return is_fine ? std::nullopt : std::optional(found);
}

class Verification {
 public:
  Verification(const Package& package, Workshop& workshop, const Trials::Settings& settings)
      : package_(package),
        preparation_(package, workshop, all_tests_of(package)),
        checker_findings_(package.tool_tests.size()) {
    // The jury's programs come first, since all else waits for them.
    const Agenda::Step jury = preparation_.jury();
    review_.emplace(preparation_, true);
    trials_.emplace(preparation_, *review_, settings);
    const auto job = [this](std::size_t index, Slot& slot) {
      checker_findings_[index] = test_checker(preparation_, package_.tool_tests[index], slot);
    };
    preparation_.agenda().add(checker_findings_.size(), job, {jury});
  }

  void run(PackageResult& result, Slot& slot) {
    const std::map<std::string, io::FileStatus> before = statuses_of_tests();
    preparation_.run(slot);
    result.submissions.clear();
    trials_->report(result);
    report_tools(result);
    report_tests(result);
    for (Finding& submission : result.submissions) drop_scratch_folders(submission.text);
    for (Finding& finding : result.findings) drop_scratch_folders(finding.text);
    report_unjudged(result);
    for (const auto& [file, status] : before) {
      if (const auto now = io::status_of(package_.path_of(file)); !now || !io::is_unchanged(status, *now))
        result.errors.push_back(
            {io::printable(package_.name_of(file)), "it was changed while the package's programs ran"});
    }
  }

 private:
  [[nodiscard]] std::map<std::string, io::FileStatus> statuses_of_tests() const {
    std::map<std::string, io::FileStatus> statuses;
    for (const Test& test : package_.tests) {
      for (const std::string* file : {&test.input, &test.answer}) {
        if (const auto status = io::status_of(package_.path_of(*file)); status && !file->empty())
          statuses.emplace(*file, *status);
      }
    }
    return statuses;
  }

  // Programs name their files in messages, and those folders differ from run to run.
  void drop_scratch_folders(std::string& text) const {
    const std::string lead = preparation_.scratch().path() + '/';
    for (std::size_t at = 0; (at = text.find(lead, at)) != std::string::npos;) {
      const std::size_t end = std::min(text.find_first_not_of(io::kDigits, at + lead.size()), text.size());
      text.replace(at, end - at, text.substr(end).starts_with('/') ? "." : "(a scratch file)");
    }
  }

  void report_tools(PackageResult& result) const {
    std::vector<Finding> faults = review_->validator_faults();
    std::ranges::move(preparation_.jury_faults(), std::back_inserter(faults));
    if (const Build& grader = preparation_.built(package_.grader); grader.verdict != Verdict::kAccepted)
      faults.push_back(fault_of_tool(package_.grader, grader));
    for (const Finding& fault : faults)
      result.errors.push_back(
          {io::printable(package_.name_of(fault.file)), "it cannot run, so not all was judged"});
    result.findings = std::move(faults);
    if (package_.validators.empty())
      result.findings.push_back(
          Finding::skipped(".", "the package has no input validator, so no input was validated"));
    if (package_.submissions.empty() && package_.place.format == io::PackageFormat::kHydro)
      result.findings.push_back(Finding::skipped(".", "a Hydro package has no submissions; -s adds one"));
  }

  void report_tests(PackageResult& result) const {
    std::vector<Finding> found = package_.findings;
    std::size_t with_crlf = 0;
    for (const std::size_t test : preparation_.wanted()) {
      const ReadyTest& ready = preparation_.ready(test);
      if (ready.fault) found.push_back(*ready.fault);
      with_crlf += ready.had_crlf ? 1 : 0;
      if (const auto status = io::status_of(ready.input)) result.bytes += status->st_size;
      result.inputs_validated +=
          !ready.input.empty() && !package_.validators.empty() && result.errors.empty() ? 1 : 0;
    }
    std::ranges::move(review_->findings(), std::back_inserter(found));
    for (const std::optional<Finding>& finding : checker_findings_) {
      if (finding) found.push_back(*finding);
    }
    std::set<std::string> missing;
    std::erase_if(found, [&](const Finding& finding) {
      return finding.verdict == Verdict::kMissing && !missing.insert(finding.file).second;
    });
    std::ranges::stable_sort(found, io::natural_less, &Finding::file);
    std::ranges::move(found, std::back_inserter(result.findings));
    if (with_crlf > 0)
      result.warnings.push_back(
          fmt::format("{} with CRLF, as Polygon packs them for Windows, got LF for judging",
                      io::counted(with_crlf, "input")));
  }

  // Adds an error if part of the package went unjudged and no error says so yet.
  void report_unjudged(PackageResult& result) const {
    const auto complain = [&](std::string message) {
      result.errors.push_back({io::printable(result.name), std::move(message)});
    };
    if (!result.errors.empty()) return;
    const auto is_error = [](const Finding& line) {
      return line.verdict == Verdict::kError && line.standing == Standing::kUnexpected;
    };
    if (std::ranges::any_of(result.submissions, is_error) || std::ranges::any_of(result.findings, is_error))
      return complain("JE is no verdict, so not all was judged");
    for (std::size_t index = 0; index < package_.submissions.size(); ++index) {
      if (package_.submissions[index].must_run && result.submissions[index].standing == Standing::kSkipped)
        return complain("the solution could not be judged: " + result.submissions[index].text);
    }
    if (package_.place.format == io::PackageFormat::kHydro) return;
    const auto must_pass = [](const Expectation& expected) {
      return expected.permitted == VerdictSet{Verdict::kAccepted};
    };
    for (std::size_t index = 0; index < package_.submissions.size(); ++index) {
      if (package_.any_expectation(package_.submissions[index], must_pass) &&
          std::ranges::any_of(result.submissions[index].cells, &Cell::was_run))
        return;
    }
    complain("no accepted submission could run");
  }

  const Package& package_;
  Preparation preparation_;
  std::optional<InputReview> review_;
  std::optional<Trials> trials_;
  std::vector<std::optional<Finding>> checker_findings_;
};

PackageResult verify(const Candidate& candidate, Workshop& workshop, const Trials::Settings& settings,
                     Slot& slot) {
  const std::optional<Package>& package = candidate.package;
  if (!package) return {.name = candidate.place.name, .errors = {candidate.complaint}};
  const io::Stopwatch stopwatch;
  PackageResult result = outline_of(*package);
  settings.listener.on_start(settings.package, result);
  try {
    Verification(*package, workshop, settings).run(result, slot);
  } catch (...) {
    result = {.name = result.name,
              .format = result.format,
              .errors = {{io::printable(result.name), current_failure().message}}};
  }
  result.seconds = stopwatch.seconds();
  return result;
}

void expect_programs(const Package& package, PrecompiledHeaders& headers) {
  headers.expect(package.rules[0].checker.source);
  for (const InputValidator& validator : package.validators) headers.expect(validator.source);
  for (const Submission& submission : package.submissions) {
    if (!submission.foregone) headers.expect(submission.source);
  }
}

}  // namespace

std::vector<PackageResult> verify_packages(std::span<const Candidate> candidates, bool runs_all,
                                           Workshop& workshop, VerifyListener& listener) {
  for (const Candidate& candidate : candidates) {
    if (candidate.package) expect_programs(*candidate.package, workshop.headers);
  }
  std::vector<PackageResult> results(candidates.size());
  Turnstile<std::size_t> in_order;
  workshop.scheduler.for_each(candidates.size(), [&](std::size_t index, Slot& slot) {
    results[index] = verify(candidates[index], workshop, {runs_all, listener, index}, slot);
    in_order.pass(index, index, [&](std::size_t due) { listener.on_finish(due, results[due]); });
  });
  return results;
}

}  // namespace casemill::package
