#pragma once

// Lists, trees and graphs in the shapes that break solutions. All numbers count from 0.

#include <utility>
#include <vector>

#include "pipeline/gen/random.h"

namespace casemill {

enum class Figure { kRandom, kPath, kStar, kCaterpillar, kBinary, kSorted, kReversed, kDense, kAny };

[[nodiscard]] constexpr bool is_tree_shape(Figure figure) {
  return figure >= Figure::kPath && figure <= Figure::kBinary;
}

// `count` different numbers below `space`, in random order. Requires: count <= space.
[[nodiscard]] std::vector<std::uint64_t> draw_distinct(std::size_t count, std::uint64_t space,
                                                       Random& random);

// The parent of a vertex above 0, which is a lower one. Figures that are not trees' give a random tree.
[[nodiscard]] std::size_t draw_parent(std::size_t vertex, std::size_t vertices, Figure figure,
                                      Random& random);

struct GraphConstraints {
  bool is_connected = false;
  bool is_forest = false;
  bool is_acyclic = false;  // As a directed graph.
  bool is_loopless = false;
  bool is_simple = false;
  bool has_distinct_edges = false;  // As ordered pairs.
  bool ascends = false;             // Every edge's first end is its lower.
  bool descends = false;

  [[nodiscard]] Integer fewest_edges(Integer vertices) const {
    return is_connected && vertices > 0 ? vertices - 1 : 0;
  }
  [[nodiscard]] Integer most_edges(Integer vertices) const;
};

using Edge = std::pair<std::uint64_t, std::uint64_t>;

// With its labels and its edges shuffled. Requires: the needs allow that many edges.
[[nodiscard]] std::vector<Edge> draw_graph(std::uint64_t vertices, std::size_t edges,
                                           const GraphConstraints& constraints, Figure figure,
                                           Random& random);

}  // namespace casemill
