#include <algorithm>
#include <map>

#include "io/base/paths.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/flow/graph.h"
#include "pipeline/validate/input_validator.h"

namespace casemill {
namespace {

// Samples are enough to tell nearly all files apart, and those that they do not are compared in full.
std::size_t fingerprint(const io::TestFile& test) {
  constexpr std::uint64_t kSample = 1 << 14;
  constexpr std::uint64_t kSamples = 16;
  const io::File file = test.open();
  std::size_t hash = 0;
  for (std::uint64_t at = 0; at < test.size(); at += std::max(kSample, test.size() / kSamples)) {
    io::read_range(file, at, at + kSample,
                   [&](std::string_view bytes) { hash = hash * 31 + std::hash<std::string_view>{}(bytes); });
  }
  return hash;
}

std::vector<std::vector<std::string>> identical_among(const std::vector<const io::TestFile*>& same_size) {
  std::multimap<std::size_t, std::vector<const io::TestFile*>> groups;
  for (const io::TestFile* file : same_size) {
    try {
      const std::size_t hash = fingerprint(*file);
      auto [group, end] = groups.equal_range(hash);
      while (group != end && compare_outputs(group->second[0]->open(), file->open(), {.is_exact = true}))
        ++group;
      (group == end ? groups.emplace(hash, 0) : group)->second.push_back(file);
    } catch (const io::Error&) {
      continue;  // The run has reported an unreadable file already.
    }
  }
  std::vector<std::vector<std::string>> names;
  for (const auto& [hash, group] : groups) {
    if (group.size() > 1)
      std::ranges::transform(group, std::back_inserter(names.emplace_back()),
                             [](const io::TestFile* file) { return file->input.name; });
  }
  return names;
}

}  // namespace

std::vector<std::vector<std::string>> find_identical_files(std::span<const io::TestFile> files, int jobs) {
  std::map<std::uint64_t, std::vector<const io::TestFile*>> by_size;
  for (const io::TestFile& file : files) {
    if (file.is_regular() && !file.is_standard_input) by_size[file.size()].push_back(&file);
  }
  std::vector<std::vector<const io::TestFile*>> candidates;
  for (auto& [size, same_size] : by_size) {
    if (same_size.size() > 1) candidates.push_back(std::move(same_size));
  }
  if (candidates.empty()) return {};

  std::vector<std::vector<std::vector<std::string>>> found(candidates.size());
  run_in_parallel(candidates.size(), jobs,
                  [&](std::size_t index) { found[index] = identical_among(candidates[index]); });
  std::vector<std::vector<std::string>> groups;
  for (auto& some : found) std::ranges::move(some, std::back_inserter(groups));
  std::ranges::sort(groups, io::natural_less, [](const auto& group) -> std::string_view { return group[0]; });
  return groups;
}

}  // namespace casemill
