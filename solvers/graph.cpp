#include "solvers/graph.h"

#include <algorithm>
#include <numeric>

namespace casemill::solvers {

Graph::Graph(std::span<const std::uint64_t> from, std::span<const std::uint64_t> to) {
  const std::uint64_t highest = from.empty() ? 0 : std::max(std::ranges::max(from), std::ranges::max(to));
  const bool is_sparse = highest > 4 * from.size() + 64;
  const auto numbered = [&](std::span<const std::uint64_t> labels) {
    std::vector<Vertex> vertices(labels.size());
    std::ranges::transform(labels, vertices.begin(), [&](std::uint64_t label) {
      if (!is_sparse) return static_cast<Vertex>(label);
      const auto [entry, is_new] = numbers_.try_emplace(label, static_cast<Vertex>(labels_.size()));
      if (is_new) labels_.push_back(label);
      return entry->second;
    });
    return vertices;
  };
  if (is_sparse) numbers_.reserve(from.size());
  const std::vector<Vertex> tails = numbered(from);
  const std::vector<Vertex> heads = numbered(to);
  const std::size_t count = is_sparse ? labels_.size() : highest + 1;
  out_.build(count, tails, heads);
  in_.build(count, heads, tails);
}

// A counting sort. Filling from the back keeps the edges in order, and turns each end offset into a start.
void Graph::Adjacency::build(std::size_t vertices, std::span<const Vertex> owners,
                             std::span<const Vertex> others) {
  starts.assign(vertices + 1, 0);
  for (const Vertex owner : owners) ++starts[owner];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  links.resize(owners.size());
  for (auto edge = static_cast<Edge>(owners.size()); edge-- > 0;)
    links[--starts[owners[edge]]] = {edge, others[edge]};
}

std::optional<Graph::Vertex> Graph::find(std::uint64_t label) const {
  if (labels_.empty()) return label < vertices() ? std::optional(static_cast<Vertex>(label)) : std::nullopt;
  const auto entry = numbers_.find(label);
  return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
}

std::size_t Graph::memory() const {
  constexpr std::size_t kBytesPerLabel = 48;
  return 2 * (edges() * sizeof(Link) + vertices() * sizeof(Vertex)) + labels_.size() * kBytesPerLabel;
}

}  // namespace casemill::solvers
