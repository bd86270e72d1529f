#include "pipeline/cli/package_batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/cli/judging.h"
#include "pipeline/flow/result_ledger.h"
#include "pipeline/report/log.h"

namespace casemill::cli {
namespace {

using package::Candidate;
using package::Package;

// A package's part of a batch.
struct Share {
  const Package& package;
  std::vector<std::size_t> tests;  // Those that it declares...
  std::vector<std::size_t> files;  // ...and their places in the batch.
  std::vector<std::size_t> undeclared_files;
};

// Time: linear in the tests, and in the files times the depth of their folders.
std::vector<Share> shares_of(Batch& batch) {
  std::vector<Share> shares;
  std::unordered_map<std::string, std::size_t> by_folder;
  std::unordered_map<std::string, std::size_t> tests;
  for (const Candidate& candidate : batch.packages()) {
    if (!candidate.package) continue;
    by_folder.emplace(candidate.place.name, shares.size());
    const Package& package = shares.emplace_back(Share{*candidate.package}).package;
    for (std::size_t test = 0; test < package.tests.size(); ++test)
      tests.emplace(package.name_of(package.tests[test].input), test);
  }
  for (std::size_t file = 0; !shares.empty() && file < batch.files().size(); ++file) {
    const std::string& name = batch.files()[file].input.name;
    std::string folder = io::split_path(name).folder;
    while (folder.size() > 1 && !by_folder.contains(folder)) folder = io::split_path(folder).folder;
    if (!by_folder.contains(folder)) continue;
    Share& share = shares[by_folder[folder]];
    if (tests.contains(name)) share.tests.push_back(tests[name]);
    (tests.contains(name) ? share.files : share.undeclared_files).push_back(file);
  }
  std::vector<Share> taken;
  std::ranges::copy_if(shares, std::back_inserter(taken), [](const Share& share) {
    return !share.files.empty() || !share.undeclared_files.empty();
  });
  return taken;
}

void apply_flags(const Arguments& arguments, Package& package) {
  for (Rules& rules : package.rules) rules.limits = rules_from(arguments, rules).limits;
  if (arguments.has("time-limit")) package.timing.origin = "from --time-limit";
}

// So that no report and no log can take their place.
void claim_files(const Package& package, io::PathClaims& claims) {
  const auto claim = [&](const std::string& file) {
    claims.read(package.path_of(file), package.name_of(file));
  };
  for (const char* const settings : {"problem.yaml", "problem.xml", "config.yaml", "testdata/config.yaml"})
    claim(settings);
  for (const package::Submission& submission : package.submissions) claim(submission.source.given);
  for (const package::InputValidator& validator : package.validators) claim(validator.source.given);
}

}  // namespace

Workload find_packages(const Settings& settings) {
  Workload workload = empty_workload(settings);
  io::FoundPackages found =
      io::find_packages(settings.arguments.operands(), archive_limit(settings.arguments));
  workload.found.notes = std::move(found.notes);
  workload.found.extracted = std::move(found.extracted);
  for (io::PackagePlace& place : found.places) {
    std::optional<Package>& package = workload.packages.emplace_back(std::move(place)).package;
    if (!package) continue;
    apply_flags(settings.arguments, *package);
    claim_files(*package, workload.claims);
  }
  for (const std::string& path : settings.arguments.operands())
    workload.claims.read(path, "the archive " + path);
  return workload;
}

Workload find_package_tests(const Settings& settings, std::string_view usage, const TestFilter& wanted) {
  Workload workload = find_packages(settings);
  if (std::ranges::none_of(workload.packages,
                           [](const Candidate& candidate) { return candidate.place.error.empty(); })) {
    for (const Candidate& candidate : workload.packages) log::info(candidate.place.error);
    throw UsageError(std::string(usage));
  }
  for (const Candidate& candidate : workload.packages) {
    if (!candidate.package) workload.found.files.push_back(unreadable_package(candidate));
    for (io::TestFile& file :
         candidate.package ? declared_files(*candidate.package, wanted) : std::vector<io::TestFile>{})
      workload.found.files.push_back(std::move(file));
  }
  return workload;
}

void expect_writable(const Workload& workload, const Arguments& arguments, std::string_view what) {
  const auto packed = std::ranges::find_if(workload.found.files, &io::TestFile::in_archive);
  if (packed != workload.found.files.end() && !arguments.has("output"))
    throw UsageError(fmt::format("{} cannot be written into an archive, where {} is; give -o DIR", what,
                                 io::printable(packed->input.name)));
}

void run_on_packages(Batch& batch, const PackageWork& work, bool regenerates) {
  const std::vector<Share> shares = shares_of(batch);
  const std::vector<io::TestFile>& all_files = batch.files();
  package::Workshop workshop(batch.settings().jobs);
  const auto run = [&](const Progress& progress) {
    ResultLedger ledger(all_files.size(),
                        [&](std::size_t, FileResult& result) { progress.announce(result); });
    const auto fail = [&](std::size_t file, const Failure& failure) {
      FileResult result{all_files[file].input.name};
      result.fail(failure);
      ledger.record(file, std::move(result));
    };
    for (std::size_t file = 0; file < all_files.size(); ++file) {
      Failure failure(Severity::kJobNotDone, all_files[file].error);
      failure.named_file = all_files[file].input.name;
      if (!failure.message.empty()) fail(file, failure);
    }
    workshop.scheduler.for_each(shares.size(), [&](std::size_t index, Slot& slot) {
      const Share& share = shares[index];
      std::vector<io::TestFile> files;
      files.reserve(share.files.size());
      for (const std::size_t file : share.files) files.push_back(all_files[file]);
      try {
        package::Preparation preparation(share.package, workshop, share.tests, regenerates);
        std::vector<FileResult> results = work({preparation, files, progress}, slot);
        for (std::size_t at = 0; at < results.size(); ++at)
          ledger.record(share.files[at], std::move(results[at]));
      } catch (...) {
        for (const std::size_t file : share.files) fail(file, current_failure());
      }
    });
    batch.report().programs_cpu_seconds = workshop.scheduler.cpu_seconds();
    return FlowResult{ledger.take(), workshop.stages()};
  };
  batch.run(run, Verdicts::kAsErrors, false);
}

PackageRules::PackageRules(Batch& batch, Suite& suite) {
  const Arguments& arguments = batch.settings().arguments;
  for (const Share& share : shares_of(batch)) {
    const Package& package = share.package;
    const bool adds = !package.additions.included.empty() || !package.additions.constants.empty();
    const auto additions = adds ? std::make_shared<const Bundle>(package.additions) : nullptr;
    const std::size_t first = suite.settings.size();
    for (const Rules& rules : package.rules)
      suite.settings.push_back({rules_from(arguments, rules), additions});
    suite.test_settings.resize(batch.files().size());
    for (const std::size_t file : share.undeclared_files)
      suite.test_settings[file] = first + package.tests[0].rules;
    if (!share.undeclared_files.empty())
      log::info(
          fmt::format("{} does not count {} among its tests, such as {}; the rules for its first test apply",
                      io::printable(package.place.name), io::counted(share.undeclared_files.size(), "input"),
                      io::printable(batch.files()[share.undeclared_files[0]].input.name)));
    std::vector<io::TestFile*> files;
    for (std::size_t at = 0; at < share.files.size(); ++at) {
      suite.test_settings[share.files[at]] = first + package.tests[share.tests[at]].rules;
      files.push_back(&batch.files()[share.files[at]]);
    }
    if (package.timing.origin.empty() && !arguments.has("time-limit"))
      log::info(fmt::format("{} states no time limit, so it is {} s; casemill verify infers one",
                            io::printable(package.place.name), package.rules[0].limits.cpu_seconds));
    if (package.leaves_answers_to_solution) prepare(package, share.tests, files, batch.settings().jobs);
  }
}

void PackageRules::prepare(const Package& package, std::vector<std::size_t> tests,
                           std::span<io::TestFile*> files, int jobs) {
  if (!workshop_) workshop_.emplace(jobs);
  package::Preparation& preparation = preparations_.emplace_back(package, *workshop_, std::move(tests));
  preparation.answers();
  workshop_->scheduler.for_each(1, [&](std::size_t, Slot& slot) { preparation.run(slot); });
  for (std::size_t at = 0; at < files.size(); ++at) {
    const package::ReadyTest& ready = preparation.ready(preparation.wanted()[at]);
    io::TestFile& file = *files[at];
    file.error = ready.fault
                     ? io::printable(package.name_of(ready.fault->file)) + " is missing: " + ready.fault->text
                     : "";
    if (ready.fault) continue;
    file.input.path = ready.input;
    file.status = io::status_of(ready.input).value_or(io::FileStatus{});
    if (file.stored_answer.name == package.name_of(package.tests[preparation.wanted()[at]].answer))
      file.stored_answer.path = ready.answer;
  }
}

}  // namespace casemill::cli
