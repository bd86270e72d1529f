#include "io/files/identical_files.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "io/base/file.h"

namespace casemill::io {
namespace {

constexpr std::uint64_t kBlock = 1 << 14;
constexpr std::uint64_t kSamples = 16;

using Group = std::vector<std::size_t>;
using KeyOf = std::function<std::optional<std::uint64_t>(std::size_t file, const Group&)>;

// Hashes blocks that start `stride` apart. A stride of kBlock covers every byte.
std::uint64_t hash_of(const File& file, std::uint64_t stride) {
  std::uint64_t hash = 0;
  for (std::uint64_t at = 0, size = file.size(); at < size; at += stride) {
    read_range(file, at, std::min(at + kBlock, size),
               [&](std::string_view bytes) { hash = hash * 31 + std::hash<std::string_view>{}(bytes); });
  }
  return hash;
}

// Splits each group by a key, and drops the files that have none or are then alone.
std::vector<Group> refine(const std::vector<Group>& groups, const ForEach& for_each, const KeyOf& key_of) {
  std::vector<std::pair<std::size_t, std::size_t>> members;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t file : groups[group]) members.emplace_back(group, file);
  }
  std::vector<std::optional<std::uint64_t>> keys(members.size());
  const auto find_key = [&](std::size_t index) {
    try {
      keys[index] = key_of(members[index].second, groups[members[index].first]);
    } catch (const Error&) {
      keys[index].reset();
    }
  };
  if (for_each && !members.empty()) {
    for_each(members.size(), find_key);
  } else {
    for (std::size_t index = 0; index < members.size(); ++index) find_key(index);
  }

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

// Compares sizes, then hashes of samples, then hashes of whole files, then bytes. Each step costs more than
// the last, and gets only the files that are still alike.
std::vector<std::size_t> first_copies(std::span<const std::string> paths, const ForEach& for_each) {
  std::vector<std::size_t> firsts(paths.size());
  std::iota(firsts.begin(), firsts.end(), 0);
  std::vector<Group> groups = refine({firsts}, {}, [&](std::size_t file, const Group&) {
    const auto status = status_of(paths[file]);
    return status && S_ISREG(status->st_mode) ? std::optional<std::uint64_t>(status->st_size) : std::nullopt;
  });
  groups = refine(groups, for_each, [&](std::size_t index, const Group&) {
    const File file = File::open(paths[index]);
    return hash_of(file, std::max(kBlock, file.size() / kSamples));
  });
  groups = refine(groups, for_each, [&](std::size_t index, const Group&) {
    const File file = File::open(paths[index]);
    return file.size() > kSamples * kBlock ? hash_of(file, kBlock) : 0;
  });
  // Equal hashes are no proof.
  groups = refine(groups, for_each, [&](std::size_t file, const Group& group) {
    return have_same_bytes(paths[group[0]], paths[file]) ? std::optional<std::uint64_t>(0) : std::nullopt;
  });
  for (const Group& group : groups) {
    for (const std::size_t file : group) firsts[file] = group[0];
  }
  return firsts;
}

bool have_same_bytes(const std::string& path, const std::string& other_path) {
  const File file = File::open(path);
  const File other = File::open(other_path);
  const FileStatus status = file.status();
  const FileStatus other_status = other.status();
  if (status.st_dev == other_status.st_dev && status.st_ino == other_status.st_ino) return true;
  if (status.st_size != other_status.st_size) return false;
  std::string ours(std::min<std::uint64_t>(status.st_size, 4 * kBlock), '\0');
  std::string theirs = ours;
  std::uint64_t offset = 0;
  for (; const std::size_t size = file.read_at(offset, ours); offset += size) {
    if (other.read_at(offset, theirs) != size || ours.compare(0, size, theirs, 0, size) != 0) return false;
  }
  return offset == static_cast<std::uint64_t>(status.st_size);
}

}  // namespace casemill::io
