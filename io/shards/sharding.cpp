#include "io/shards/sharding.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <queue>

namespace casemill::io {
namespace {

// Opening and closing a file costs about as much as reading this many bytes.
constexpr std::uint64_t kFileOverhead = 4096;

// FNV-1a, which is the same on every machine of a cluster.
std::string digest_of(std::span<const WorkItem> loads) {
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;
  for (const WorkItem& load : loads) {
    for (const unsigned char byte : fmt::format("{}\n{}\n", load.name, load.bytes))
      hash = (hash ^ byte) * 0x100'0000'01b3;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

std::vector<bool> assign_to_shards(std::span<const WorkItem> loads, Shard& shard) {
  shard.inputs = digest_of(loads);
  std::vector<std::size_t> largest_first(loads.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater{},
                           [&](std::size_t index) { return loads[index].bytes; });

  // Each item goes to the shard with the smallest total so far. Ties go to the lowest index.
  using Total = std::pair<std::uint64_t, std::uint64_t>;
  std::priority_queue<Total, std::vector<Total>, std::greater<>> lightest;
  for (std::uint64_t share = 1; share <= std::min<std::uint64_t>(shard.count, loads.size()); ++share)
    lightest.emplace(0, share);
  std::vector<bool> is_ours(loads.size());
  for (const std::size_t index : largest_first) {
    const auto [bytes, share] = lightest.top();
    lightest.pop();
    lightest.emplace(bytes + loads[index].bytes + kFileOverhead, share);
    is_ours[index] = share == shard.index;
  }
  return is_ours;
}

}  // namespace casemill::io
