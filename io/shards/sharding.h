#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/test_file.h"

namespace casemill::io {

struct Shard {
  std::uint64_t index = 1;  // From 1.
  std::uint64_t count = 1;
  std::string inputs;   // A digest of the whole input set, the same in all shards. May be empty.
  std::string warning;  // Why "auto" may not mean what the user thinks. Usually empty.
};

using Environment = std::function<const char*(const char* name)>;

// Reads "I/N", or "auto" from Slurm's or MPI's variables. Throws Error.
[[nodiscard]] Shard parse_shard(std::string_view text, const Environment& environment);

// Something to be shared out, by a name that is the same on every machine.
struct Load {
  std::string_view name;
  std::uint64_t bytes = 0;
};

// Tells which loads are this shard's, and fills in its digest. Shares are balanced by size, and depend on
// nothing but the loads' order and sizes.
[[nodiscard]] std::vector<bool> share_of(std::span<const Load> loads, Shard& shard);

// Keeps only this shard's items, in their order. Requires: a load for each.
template <class Item>
void keep_share(std::vector<Item>& items, std::span<const Load> loads, Shard& shard) {
  const std::vector<bool> is_ours = share_of(loads, shard);
  std::vector<Item> ours;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (is_ours[index]) ours.push_back(std::move(items[index]));
  }
  items = std::move(ours);
}

// The same for files, by their sizes.
void keep_share(std::vector<TestFile>& files, Shard& shard);

}  // namespace casemill::io
