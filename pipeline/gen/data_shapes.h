#pragma once

// Generates lists, trees and graphs in the shapes that break solutions. All numbers count from 0.

#include <utility>
#include <vector>

#include "pipeline/gen/random.h"

namespace casemill {

enum class DataShape { kRandom, kPath, kStar, kCaterpillar, kBinary, kSorted, kReversed, kDense, kAny };

[[nodiscard]] constexpr bool is_tree_shape(DataShape figure) {
  return figure >= DataShape::kPath && figure <= DataShape::kBinary;
}

// Returns `count` distinct numbers below `space`, in random order. Requires: count <= space.
[[nodiscard]] std::vector<std::uint64_t> draw_distinct(std::size_t count, std::uint64_t space,
                                                       Random& random);

// Returns a parent below `vertex`, which must be above 0. For a non-tree figure, the parent is random.
[[nodiscard]] std::size_t draw_parent(std::size_t vertex, std::size_t vertices, DataShape figure,
                                      Random& random);

struct GraphConstraints {
  bool is_connected = false;
  bool is_forest = false;
  bool is_acyclic = false;  // As a directed graph.
  bool is_loopless = false;
  bool is_simple = false;
  bool has_distinct_edges = false;  // (u, v) and (v, u) count as different edges.
  bool ascends = false;             // Every edge goes from a lower vertex to a higher one.
  bool descends = false;

  [[nodiscard]] Integer fewest_edges(Integer vertices) const {
    return is_connected && vertices > 0 ? vertices - 1 : 0;
  }
  [[nodiscard]] Integer most_edges(Integer vertices) const;
};

using Edge = std::pair<std::uint64_t, std::uint64_t>;

// Returns a graph with shuffled labels and edges. Requires: the constraints allow that many edges.
[[nodiscard]] std::vector<Edge> draw_graph(std::uint64_t vertices, std::size_t edges,
                                           const GraphConstraints& constraints, DataShape figure,
                                           Random& random);

}  // namespace casemill
