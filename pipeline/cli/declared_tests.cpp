#include "pipeline/cli/declared_tests.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "io/base/quoting.h"

namespace casemill::cli {
namespace {

using package::Package;

std::string absence_of(const io::TestFile& file, const Package& package) {
  const bool has_generators = std::ranges::any_of(
      package.tests, [](const package::Test& test) { return test.generator.has_value(); });
  return fmt::format("{} is a test of its package, but there is no such file{}",
                     io::printable(file.input.name),
                     has_generators ? "; casemill gen writes those that come from generators" : "");
}

// Adds the package's tests that `files` lacks, and gives the others the answers that it declares for them.
// `known` maps an input's name to its index in `files`.
void merge_declared(const Package& package, bool keeps_answer_names,
                    std::unordered_map<std::string, std::size_t>& known, std::vector<io::TestFile>& files) {
  for (io::TestFile& file : declared_files(package)) {
    const auto [entry, is_new] = known.try_emplace(file.input.name, files.size());
    if (!is_new) {
      io::TestFile& found = files[entry->second];
      if (keeps_answer_names || found.has_compressed_answer) continue;
      std::tie(found.answer, found.stored_answer, found.relative_answer) =
          std::tie(file.answer, file.stored_answer, file.relative_answer);
      continue;
    }
    if (!file.is_regular()) file.error = absence_of(file, package);
    files.push_back(std::move(file));
  }
}

}  // namespace

std::vector<io::TestFile> declared_files(const Package& package, const TestFilter& wanted) {
  const io::PackagePlace& place = package.place;
  const auto named = [&](const std::string& file) {
    return io::NamedPath{io::join_path(place.path, file), package.name_of(file)};
  };
  std::vector<io::TestFile> files;
  std::set<std::string_view> inputs;
  for (const package::Test& test : package.tests) {
    if (!inputs.insert(test.input).second || (wanted && !wanted(package, test))) continue;
    const std::string answer = test.answer.empty() ? test.input + ".ans" : test.answer;
    // An answer written among unpacked copies would vanish with them, so that path is never given out.
    files.push_back(
        {.input = named(test.input),
         .answer = {package.name_of(answer), package.name_of(answer)},
         .stored_answer = test.answer.empty() ? io::NamedPath{"/dev/null", "an empty answer"} : named(answer),
         .relative_input = io::join_path(place.relative_name(), test.input),
         .relative_answer = io::join_path(place.relative_name(), answer),
         .status = io::status_of(package.path_of(test.input)).value_or(io::FileStatus{}),
         .in_archive = place.in_archive});
  }
  return files;
}

void note_missing_tests(const Package& package, io::FoundTests& found) {
  const auto count = std::ranges::count(package.findings, Verdict::kMissing, &Finding::verdict);
  if (count == 0) return;
  const Finding& first = *std::ranges::find(package.findings, Verdict::kMissing, &Finding::verdict);
  found.notes.push_back(fmt::format("{} is missing: {}{}", io::printable(package.name_of(first.file)),
                                    first.text, count > 1 ? fmt::format(" (and {} more)", count - 1) : ""));
}

io::TestFile unreadable_package(const package::Candidate& candidate) {
  const auto& [place, message] = candidate.complaint;
  const std::string& name = candidate.place.name;
  return {.input = {name, name},
          .relative_input = name,
          .error = candidate.place.error.empty() ? place + ": " + message : message};
}

std::size_t drop_files_of(const package::Candidate& candidate, std::vector<io::TestFile>& files) {
  const std::string folder = io::join_path(candidate.place.name, "");
  return std::erase_if(files, [&](const io::TestFile& file) { return file.input.name.starts_with(folder); });
}

std::vector<package::Candidate> add_declared_tests(io::FoundTests& found, bool follows_rules,
                                                   bool keeps_answer_names) {
  std::vector<package::Candidate> candidates;
  for (const io::PackagePlace& place : found.packages) {
    if (follows_rules || place.format != io::PackageFormat::kKattis) candidates.emplace_back(place);
  }
  if (candidates.empty()) return {};
  const bool had_none = found.files.empty();
  const auto finder_notes = std::ssize(found.notes);
  for (const package::Candidate& candidate : candidates) {
    if (candidate.package) continue;
    io::TestFile stand_in = unreadable_package(candidate);
    if (!follows_rules || candidate.has_no_tests) {
      found.notes.push_back("taken as a plain folder: " + stand_in.error);
      continue;
    }
    drop_files_of(candidate, found.files);
    found.files.push_back(std::move(stand_in));
  }
  std::unordered_map<std::string, std::size_t> known;
  for (std::size_t index = 0; index < found.files.size(); ++index)
    known.emplace(found.files[index].input.name, index);
  for (const package::Candidate& candidate : candidates) {
    if (!candidate.package) continue;
    merge_declared(*candidate.package, keeps_answer_names, known, found.files);
    note_missing_tests(*candidate.package, found);
  }
  io::sort_naturally(found.files);
  // The finder's notes said why it found nothing, which no longer matters.
  if (had_none && !found.files.empty())
    found.notes.erase(found.notes.begin(), found.notes.begin() + finder_notes);
  return candidates;
}

}  // namespace casemill::cli
