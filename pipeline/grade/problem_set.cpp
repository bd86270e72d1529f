#include "pipeline/grade/problem_set.h"

#include <fmt/format.h>

#include <filesystem>

#include "io/archive/file_format.h"
#include "io/base/wording.h"

namespace casemill {
namespace {

bool names_a_group(const std::string& folder) {
  std::string word = io::lower_case(folder);
  word.erase(word.find_last_not_of("0123456789_- ") + 1);
  return io::is_among(
      word, {"cases", "data", "examples", "group", "hidden", "in", "input", "inputs", "private", "public",
             "sample", "samples", "secret", "subtask", "test", "testcases", "testdata", "tests"});
}

// The folder of the file's problem, as the user knows it. It is never above the path that the user gave.
std::string problem_folder_of(const io::TestFile& file) {
  std::string folder = io::split_path(file.input.name).folder;
  for (auto depth = std::ranges::count(file.relative_input, '/');
       depth > 0 && names_a_group(io::split_path(folder).name); --depth)
    folder = io::split_path(folder).folder;
  return folder;
}

Package package_of(const std::string& folder, std::span<const io::TestFile> files, const Rules& rules) {
  Package package = plain_package(files, rules);
  package.place.name = folder.empty() ? "." : folder;
  package.format = "Folder of tests";
  package.timing.origin = "the default";
  const auto name_within = [&](const io::NamedPath& file) {
    return std::filesystem::path(file.name).lexically_proximate(package.place.name).string();
  };
  for (Test& test : package.tests) {
    test.name = test.input = name_within(test.file.input);
    test.answer = name_within(test.file.answer);
  }
  return package;
}

std::string name_of_problem(const Package& package) {
  std::filesystem::path name = std::filesystem::absolute(package.place.name).lexically_normal();
  name = (name.has_filename() ? name : name.parent_path()).filename();
  while (io::is_archive_name(name.native())) name = name.stem();
  return name;
}

}  // namespace

std::vector<std::string> arrange_problems(Workload& workload, const Rules& rules) {
  std::map<std::string, std::vector<io::TestFile>> by_folder;
  for (const io::TestFile& file : workload.loose_files) by_folder[problem_folder_of(file)];
  for (const io::TestFile& file : std::exchange(workload.loose_files, {})) {
    std::string outermost = problem_folder_of(file);
    for (std::string folder = outermost; !folder.empty() && folder != "/";) {
      folder = io::split_path(folder).folder;
      if (by_folder.contains(folder)) outermost = folder;
    }
    by_folder[outermost].push_back(file);
  }
  for (const auto& [folder, files] : by_folder) {
    if (!files.empty()) workload.packages.push_back(package_of(folder, files, rules));
  }
  std::ranges::stable_sort(workload.packages, io::natural_less,
                           [](const Package& package) -> std::string_view { return package.place.name; });

  std::vector<std::string> names;
  std::map<std::string, const Package*> by_name;
  for (const Package& package : workload.packages) {
    names.push_back(name_of_problem(package));
    if (const auto [known, is_new] = by_name.emplace(io::lower_case(names.back()), &package); !is_new)
      throw io::Error(io::printable(
          fmt::format("the problems {} and {} have the same name, so no submission can tell them apart",
                      known->second->place.name, package.place.name)));
  }
  return names;
}

}  // namespace casemill
