#include <algorithm>
#include <numeric>

#include "pipeline/cases/conditions/faults.h"

namespace casemill::conditions {

Graph::Graph(Integer first, Integer vertices, const List& from, const List& to)
    : first_(first), from_(from.size), to_(to.size) {
  // Keep the first edges + 2 vertices, since the lowest unreachable vertex is always among them.
  if (vertices > 4 * Integer{from.size} + 2) {
    for (std::size_t edge = 0; edge < from.size; ++edge)
      labels_.insert(labels_.end(), {from[edge], to[edge]});
    for (std::size_t vertex = 0; vertex < from.size + 2; ++vertex) labels_.push_back(first + vertex);
    std::ranges::sort(labels_);
    labels_.erase(std::ranges::unique(labels_).begin(), labels_.end());
  }
  vertices_ = labels_.empty() ? static_cast<std::size_t>(vertices) : labels_.size();
  for (const auto& [list, ends] : {std::pair(&from, from_.data()), std::pair(&to, to_.data())}) {
    list->visit([&, out = ends](auto values) {
      if (labels_.empty()) {
        const auto lowest = static_cast<Vertex>(first);
        std::ranges::transform(values, out, [=](auto value) { return static_cast<Vertex>(value) - lowest; });
        return;
      }
      std::ranges::transform(values, out, [&](Integer value) {
        return static_cast<Vertex>(std::ranges::lower_bound(labels_, value) - labels_.begin());
      });
    });
  }
}

// Removes leaves until only vertex 0 is left. Each vertex stores only its degree and the XOR of its
// neighbours, which for a leaf is its parent. A queue visits the leaves in order of height, and lets their
// loads overlap.
std::optional<Graph::TreeShape> Graph::tree_shape() const {
  if (from_.size() + 1 != vertices_) return {};
  struct Links {
    Vertex degree = 0;
    Vertex neighbours = 0;
  };
  PooledVector<Links> links(vertices_);
  for (std::size_t edge = 0; edge < from_.size(); ++edge) {
    const Vertex a = from_[edge];
    const Vertex b = to_[edge];
    links[a] = {links[a].degree + 1, links[a].neighbours ^ b};
    links[b] = {links[b].degree + 1, links[b].neighbours ^ a};
  }

  Vertex largest_degree = links[0].degree;
  links[0].degree = UINT32_MAX;  // Keeps the root from ever becoming a leaf.
  PooledVector<Vertex> leaves(vertices_);
  std::size_t found = 0;
  for (Vertex vertex = 1; vertex < vertices_; ++vertex) {
    largest_degree = std::max(largest_degree, links[vertex].degree);
    leaves[found] = vertex;
    found += links[vertex].degree == 1 ? 1 : 0;
  }
  std::size_t depth = 0;
  for (std::size_t removed = 0; removed < found; ++depth) {
    for (const std::size_t level_end = found; removed < level_end; ++removed) {
      const Vertex leaf = leaves[removed];
      if (links[leaf].degree != 1) return {};  // Two adjacent leaves: a component without the root.
      const Vertex parent = links[leaf].neighbours;
      links[parent] = {links[parent].degree - 1, links[parent].neighbours ^ leaf};
      leaves[found] = parent;
      found += links[parent].degree == 1 ? 1 : 0;
    }
  }
  if (found != from_.size()) return {};
  return TreeShape{depth, largest_degree};
}

// Union by size, with path halving.
Graph::Components Graph::components() const {
  PooledVector<std::int32_t> up(vertices_, -1);  // A root stores minus the size of its set.
  const auto root_of = [&](Vertex start) {
    auto vertex = static_cast<std::int32_t>(start);
    for (; up[vertex] >= 0; vertex = up[vertex]) {
      if (up[up[vertex]] >= 0) up[vertex] = up[up[vertex]];
    }
    return vertex;
  };
  Components components;
  for (std::size_t edge = 0; edge < from_.size(); ++edge) {
    std::int32_t larger = root_of(from_[edge]);
    std::int32_t smaller = root_of(to_[edge]);
    if (larger == smaller) {
      if (!components.closing_edge) components.closing_edge = edge;
      continue;
    }
    if (up[larger] > up[smaller]) std::swap(larger, smaller);
    up[larger] += up[smaller];
    up[smaller] = larger;
  }
  if (vertices_ == 0 || -up[root_of(0)] == std::ssize(up)) return components;
  for (components.unreachable = 1; root_of(*components.unreachable) == root_of(0);) ++*components.unreachable;
  return components;
}

// Kahn's topological sort, one level at a time.
Graph::Order Graph::order() const {
  PooledVector<Vertex> in_degrees(vertices_);  // Each vertex's remaining in-degree.
  PooledVector<Vertex> starts(vertices_ + 1);  // Where each vertex's successors start.
  for (std::size_t edge = 0; edge < from_.size(); ++edge) {
    ++in_degrees[to_[edge]];
    ++starts[from_[edge]];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  PooledVector<Vertex> successors(from_.size());
  for (std::size_t edge = 0; edge < from_.size(); ++edge) successors[--starts[from_[edge]]] = to_[edge];

  PooledVector<Vertex> ready(0);
  for (Vertex vertex = 0; vertex < vertices_; ++vertex) {
    if (in_degrees[vertex] == 0) ready.push_back(vertex);
  }
  std::size_t levels = 0;
  for (std::size_t done = 0; done < ready.size(); ++levels) {
    for (const std::size_t level_end = ready.size(); done < level_end; ++done) {
      for (Vertex next = starts[ready[done]]; next < starts[ready[done] + 1]; ++next) {
        if (--in_degrees[successors[next]] == 0) ready.push_back(successors[next]);
      }
    }
  }
  if (ready.size() < vertices_) return {cycle_among(in_degrees)};
  return {{}, levels > 0 ? levels - 1 : 0};
}

// Every unsorted vertex has an edge from another, so following those edges backward must reach a cycle.
std::vector<std::size_t> Graph::cycle_among(const std::vector<Vertex>& in_degrees) const {
  std::vector<std::size_t> edge_into(vertices_);
  Vertex start = 0;
  for (std::size_t edge = from_.size(); edge-- > 0;) {
    if (in_degrees[from_[edge]] > 0) edge_into[start = to_[edge]] = edge;
  }
  for (std::size_t step = 0; step < vertices_; ++step) start = from_[edge_into[start]];
  std::vector<std::size_t> cycle{edge_into[start]};
  while (from_[cycle.back()] != start) cycle.push_back(edge_into[from_[cycle.back()]]);
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::max_element(cycle) + 1);
  return cycle;
}

std::size_t Graph::largest_degree() const {
  PooledVector<Vertex> degrees(vertices_);
  for (const Vertex vertex : from_) ++degrees[vertex];
  for (const Vertex vertex : to_) ++degrees[vertex];
  return degrees.empty() ? 0 : std::ranges::max(degrees);
}

}  // namespace casemill::conditions
