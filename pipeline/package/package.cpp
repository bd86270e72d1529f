#include "pipeline/package/package.h"

#include <algorithm>
#include <filesystem>

#include "io/base/quoting.h"
#include "pipeline/package/formats/formats.h"

namespace casemill::package {
namespace {

// Kahn's topological sort: a group that is never unblocked is in a cycle, or waits for one.
bool has_circular_prerequisites(const std::vector<Group>& groups) {
  std::vector<std::size_t> awaited;
  std::vector<std::vector<std::size_t>> followers(groups.size());
  std::vector<std::size_t> unblocked;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    for (const std::size_t prerequisite : groups[index].prerequisites)
      followers[prerequisite].push_back(index);
    if (awaited.emplace_back(groups[index].prerequisites.size()) == 0) unblocked.push_back(index);
  }
  for (std::size_t taken = 0; taken < unblocked.size(); ++taken) {
    for (const std::size_t follower : followers[unblocked[taken]]) {
      if (--awaited[follower] == 0) unblocked.push_back(follower);
    }
  }
  return unblocked.size() < groups.size();
}

}  // namespace

bool InputValidator::is_named(std::string_view name) const {
  const std::filesystem::path file = source.given;
  return file.filename() == name || file.stem() == name;
}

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
  constexpr std::size_t kMostGroups = 5'000;  // Grading recurses through prerequisites.
  if (groups.size() == kMostGroups)
    throw PackageError(io::printable(place.name), "it has more than 5000 groups of tests");
  groups.push_back(std::move(group));
  if (groups.size() > 1) groups[parent].members.push_back({true, groups.size() - 1});
  return groups.size() - 1;
}

void Package::add_test(Test test, std::size_t group) {
  groups[group].members.push_back({false, tests.size()});
  tests.push_back(std::move(test));
}

Candidate::Candidate(io::PackagePlace found) : place(std::move(found)), complaint{"casemill", place.error} {
  if (!place.error.empty()) return;
  try {
    Package read{.place = place, .root = io::real_path(place.path)};
    Folder folder(read.root, place.name);
    switch (place.format) {
      case io::PackageFormat::kKattis: read_kattis(folder, read); break;
      case io::PackageFormat::kPolygon: read_polygon(folder, read); break;
      case io::PackageFormat::kHydro: read_hydro(folder, read); break;
    }
    has_no_tests = read.tests.empty();
    if (has_no_tests) folder.refuse("", "the package has no tests");
    if (has_circular_prerequisites(read.groups))
      folder.refuse("", "its groups of tests depend on one another in a circle");
    package = std::move(read);
  } catch (const PackageError& error) {
    complaint = {error.place(), error.what()};
  } catch (...) {
    complaint = {io::printable(place.name), current_failure().message};
  }
}

}  // namespace casemill::package
