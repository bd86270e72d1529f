#pragma once

// How commands follow problem packages. Every function throws io::Error.

#include <deque>

#include "pipeline/cli/batch.h"
#include "pipeline/judge/suite.h"
#include "pipeline/package/test_work.h"

namespace casemill::cli {

// With the packages under the command's paths, under its flags for limits, and no files yet.
[[nodiscard]] Workload find_packages(const Settings& settings);

// The same with each of their tests that is `wanted` as a file, and a file that fails for each package that
// cannot be read. Throws a UsageError with `usage` if there is no package at all.
[[nodiscard]] Workload find_package_tests(const Settings& settings, std::string_view usage,
                                          const TestFilter& wanted = {});

// Refuses to write `what` into an archive.
void expect_writable(const Workload& workload, const Arguments& arguments, std::string_view what);

// Does `work` on each package's share of the batch's files, as Batch::run does.
using PackageWork = std::function<std::vector<FileResult>(const package::TestWork&, Slot&)>;
void run_on_packages(Batch& batch, const PackageWork& work, bool regenerates = false);

// Gives a suite the rules of the packages among a batch's files, and those files what their packages leave to
// generators and main solutions. That lasts as long as this object.
class PackageRules {
 public:
  PackageRules(Batch& batch, Suite& suite);

 private:
  void prepare(const package::Package& package, std::vector<std::size_t> tests,
               std::span<io::TestFile*> files, int jobs);

  std::optional<package::Workshop> workshop_;
  std::deque<package::Preparation> preparations_;
};

}  // namespace casemill::cli
