#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace casemill::io {

struct Shard {
  std::uint64_t index = 1;  // Counts from 1.
  std::uint64_t count = 1;
  std::string inputs;   // A digest of the whole input set, the same in all shards. May be empty.
  std::string warning;  // Set if "auto" may have divided the work differently than the user expects.
};

using Environment = std::function<const char*(const char* name)>;

// Parses "I/N". For "auto", reads the rank from Slurm's or MPI's environment variables. Throws Error.
[[nodiscard]] Shard parse_shard(std::string_view text, const Environment& environment);

// A unit of work to assign to a shard. Its name must be the same on every machine.
struct WorkItem {
  std::string_view name;
  std::uint64_t bytes = 0;
};

// Returns a flag for each item, true if it belongs to `shard`, and sets `shard.inputs`. Shards are balanced
// by size. The assignment depends only on the items' order and sizes.
[[nodiscard]] std::vector<bool> assign_to_shards(std::span<const WorkItem> loads, Shard& shard);

// Removes the items of other shards, preserving order. Requires: loads[i] describes items[i].
template <class Item>
void keep_shard_items(std::vector<Item>& items, std::span<const WorkItem> loads, Shard& shard) {
  const std::vector<bool> is_ours = assign_to_shards(loads, shard);
  std::vector<Item> ours;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (is_ours[index]) ours.push_back(std::move(items[index]));
  }
  items = std::move(ours);
}

}  // namespace casemill::io
