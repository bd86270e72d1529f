#include <algorithm>
#include <map>

#include "io/base/paths.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/flow/graph.h"
#include "pipeline/validate/input_validator.h"

namespace casemill {
namespace {

constexpr std::uint64_t kBlock = 1 << 14;
constexpr std::uint64_t kSamples = 16;

using Group = std::vector<const io::TestFile*>;

// Of blocks `stride` apart. With the block's own size, that is of every byte.
std::uint64_t hash_of(const io::TestFile& test, std::uint64_t stride) {
  const io::File file = test.open();
  std::uint64_t hash = 0;
  for (std::uint64_t at = 0; at < test.size(); at += stride) {
    io::read_range(file, at, at + kBlock,
                   [&](std::string_view bytes) { hash = hash * 31 + std::hash<std::string_view>{}(bytes); });
  }
  return hash;
}

// Splits each group by a key, and drops the files that are then alone. So is one that cannot be read, which
// the run has reported already.
std::vector<Group> refine(const std::vector<Group>& groups, int jobs,
                          const std::function<std::uint64_t(const io::TestFile&, const Group&)>& key_of) {
  std::vector<std::pair<std::size_t, const io::TestFile*>> members;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const io::TestFile* file : groups[group]) members.emplace_back(group, file);
  }
  if (members.empty()) return {};
  std::vector<std::optional<std::uint64_t>> keys(members.size());
  run_in_parallel(members.size(), jobs, [&](std::size_t index) {
    try {
      keys[index] = key_of(*members[index].second, groups[members[index].first]);
    } catch (const io::Error&) {
      keys[index].reset();
    }
  });
  std::map<std::pair<std::size_t, std::uint64_t>, Group> by_key;
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (keys[index]) by_key[{members[index].first, *keys[index]}].push_back(members[index].second);
  }
  std::vector<Group> refined;
  for (auto& [key, group] : by_key) {
    if (group.size() > 1) refined.push_back(std::move(group));
  }
  return refined;
}

}  // namespace

// Each step is dearer than the last, and gets only the files that are still alike. Time is linear in their
// size.
std::vector<std::vector<std::string>> find_identical_files(std::span<const io::TestFile> files, int jobs) {
  std::map<std::uint64_t, Group> by_size;
  for (const io::TestFile& file : files) {
    if (file.is_regular() && !file.is_standard_input) by_size[file.size()].push_back(&file);
  }
  std::vector<Group> groups;
  for (auto& [size, group] : by_size) {
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  groups = refine(groups, jobs, [](const io::TestFile& file, const Group& /*group*/) {
    return hash_of(file, std::max(kBlock, file.size() / kSamples));
  });
  groups = refine(groups, jobs, [](const io::TestFile& file, const Group& /*group*/) {
    return file.size() > kSamples * kBlock ? hash_of(file, kBlock) : 0;
  });
  // Equal hashes are no proof. A file that is unlike its group's first gets a key of its own.
  groups = refine(groups, jobs, [&](const io::TestFile& file, const Group& group) -> std::uint64_t {
    const bool differs =
        &file != group[0] && compare_outputs(group[0]->open(), file.open(), {.is_exact = true});
    return differs ? 1 + (&file - files.data()) : 0;
  });

  std::vector<std::vector<std::string>> names;
  for (const Group& group : groups)
    std::ranges::transform(group, std::back_inserter(names.emplace_back()),
                           [](const io::TestFile* file) { return file->input.name; });
  std::ranges::sort(names, io::natural_less, [](const auto& group) -> std::string_view { return group[0]; });
  return names;
}

}  // namespace casemill
