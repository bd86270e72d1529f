#include "pipeline/package/package.h"

#include <algorithm>

#include "io/base/quoting.h"

namespace casemill {

std::size_t Package::add(Rules more) {
  constexpr std::size_t kRecent = 256;  // Or a package with rules for each test would take quadratic time.
  const auto known = std::find(rules.end() - static_cast<std::ptrdiff_t>(std::min(rules.size(), kRecent)),
                               rules.end(), more);
  if (known != rules.end()) return known - rules.begin();
  rules.push_back(std::move(more));
  return rules.size() - 1;
}

std::size_t Package::add(Expectation more) {
  expectations.push_back(std::move(more));
  return expectations.size() - 1;
}

std::size_t Package::add_group(Group group, std::size_t parent) {
  constexpr std::size_t kMaxGroups = 5'000;  // Grading recurses through prerequisites.
  if (groups.size() == kMaxGroups)
    throw PackageError(io::printable(place.name), "it has more than 5000 groups of tests");
  groups.push_back(std::move(group));
  if (groups.size() > 1) groups[parent].members.push_back({true, groups.size() - 1});
  return groups.size() - 1;
}

void Package::add_test(Test test, std::size_t group) {
  groups[group].members.push_back({false, tests.size()});
  tests.push_back(std::move(test));
}

void Package::add_validator(ProgramSource source, ValidatorConvention convention) {
  const double cpu_seconds = source.bundle->tool_limits.cpu_seconds;
  validators.push_back({std::move(source), {}, convention, cpu_seconds});
}

void Package::object_to(std::string file, std::string why) {
  findings.push_back(Finding::fault(std::move(file), Verdict::kInvalid, std::move(why)));
}

const Recipe* Package::recipe_for(const std::string& file) const {
  const auto found = recipes.find(file);
  return found == recipes.end() ? nullptr : &found->second;
}

std::string Package::flaw_by_hash(const std::string& file, const io::File& contents) const {
  const auto stated = hashes.find(file);
  return stated == hashes.end() || io::digest_of(contents) == stated->second
             ? ""
             : "it does not match " + io::printable(origin_of_hashes);
}

Package plain_package(std::span<const io::TestFile> files, Rules rules) {
  Package package{.rules = {std::move(rules)}};
  package.add_group({.stopping = Group::Stopping::kNever}, 0);
  package.tests.reserve(files.size());
  for (const io::TestFile& file : files) {
    Test test;
    test.file = file;
    package.add_test(std::move(test), 0);
  }
  return package;
}

Package failed_package(PackagePlace place, Diagnostic error) {
  const io::TestFile file{
      .input = {place.name, place.name},
      .relative_input = place.name,
      .error = error.place == "casemill" ? error.message : error.place + ": " + error.message};
  Package package = plain_package({&file, 1}, {});
  package.place = std::move(place);
  package.error = std::move(error);
  return package;
}

}  // namespace casemill
