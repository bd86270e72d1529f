#pragma once

// Algorithms for the named conditions, on plain lists of numbers. Each finds the first violation in input
// order, in about linear time and memory. All are thread-safe.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/cases/conditions/pooled_vector.h"
#include "pipeline/expression/values.h"

namespace casemill::conditions {

// A slice of a list of numbers.
struct List {
  const expression::Numbers* numbers = nullptr;
  std::size_t first = 0;
  std::size_t size = 0;

  [[nodiscard]] Integer operator[](std::size_t index) const { return (*numbers)[first + index]; }
  template <class Use>
  decltype(auto) visit(Use&& use) const {
    return numbers->visit([&](auto all) { return use(all.subspan(first, size)); });
  }
};

// The indices of two equal values.
struct Duplicate {
  std::size_t earlier = 0;
  std::size_t later = 0;
};

// Finds the first duplicate among the tuples (lists[0][i], lists[1][i], ...). With `ignores_order`, (a, b)
// equals (b, a). Requires: the lists have equal sizes, and with `ignores_order` there are exactly two.
[[nodiscard]] std::optional<Duplicate> first_duplicate(std::span<const List> lists,
                                                       bool ignores_order = false);

// The index of the first value outside `low` to `high`.
[[nodiscard]] std::optional<std::size_t> first_outside(const List& list, Integer low, Integer high);

// Returns true if the list is a permutation of first, first + 1, ...
[[nodiscard]] bool is_permutation(const List& list, Integer first);

// The index of the first value that is out of order with the previous value.
[[nodiscard]] std::optional<std::size_t> first_out_of_order(const List& list, bool descends, bool is_strict);

// Counts the values that are greater than the previous value.
[[nodiscard]] std::size_t count_ascents(const List& list);

// An edge list with vertices numbered from 0. If most vertices are isolated, they are omitted, so that memory
// depends on the size of the input and not on the declared number of vertices.
class Graph {
 public:
  using Vertex = std::uint32_t;

  // Requires: the lists have equal sizes below 2^30, and values from `first` to first + vertices - 1.
  Graph(Integer first, Integer vertices, const List& from, const List& to);

  // The vertex's number in the input.
  [[nodiscard]] Integer label(Vertex vertex) const {
    return labels_.empty() ? first_ + vertex : labels_[vertex];
  }
  [[nodiscard]] Vertex from(std::size_t edge) const { return from_[edge]; }
  [[nodiscard]] Vertex to(std::size_t edge) const { return to_[edge]; }

  struct TreeShape {
    std::size_t depth = 0;  // With vertex 0 as the root.
    std::size_t largest_degree = 0;
  };
  // Returns nothing unless the graph is a tree. Several times as fast as `components`, but gives no reason.
  [[nodiscard]] std::optional<TreeShape> tree_shape() const;

  struct Components {
    std::optional<std::size_t> closing_edge;  // The first edge that closes an undirected cycle.
    std::optional<Vertex> unreachable;        // The lowest vertex with no path to vertex 0.
  };
  [[nodiscard]] Components components() const;

  struct Order {
    std::vector<std::size_t> cycle;  // A directed cycle's edges. The latest in the input comes last.
    std::size_t longest_path = 0;    // Set only if there is no cycle.
  };
  [[nodiscard]] Order order() const;

  [[nodiscard]] std::size_t largest_degree() const;

 private:
  [[nodiscard]] std::vector<std::size_t> cycle_among(const std::vector<Vertex>& in_degrees) const;

  Integer first_;
  std::size_t vertices_ = 0;
  std::vector<Integer> labels_;  // Empty if no vertex is omitted.
  PooledVector<Vertex> from_;
  PooledVector<Vertex> to_;
};

}  // namespace casemill::conditions
