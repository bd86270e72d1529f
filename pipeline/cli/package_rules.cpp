#include "pipeline/cli/package_rules.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/cli/judging.h"
#include "pipeline/cli/package_batch.h"
#include "pipeline/report/log.h"

namespace casemill::cli {

using package::Package;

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
