#pragma once

#include <functional>

#include "solvers/graph.h"
#include "solvers/rule.h"

namespace casemill::solvers {

// Green Hackenbush: a move cuts an edge of an undirected graph, and what loses its way to the root falls.
// Edges that never had a way there count for nothing.
//
// A bridge under a part of value v is worth v + 1 (the colon principle). A cycle may be fused into one
// vertex, where each of its edges is a loop worth 1 (the fusion principle). Both are applied in one
// depth-first pass, in linear time and with no recursion.
class Hackenbush {
 public:
  // What hangs on one bridge that leaves the root's fused vertex.
  struct Branch {
    Graph::Edge edge = 0;
    Grundy value = 0;
  };

  // The graph must outlive the game. `cut` is an edge to leave out.
  Hackenbush(const Graph& graph, std::uint64_t root, std::optional<Graph::Edge> cut = {});

  [[nodiscard]] Grundy value() const { return visited_.empty() ? 0 : vertices_[visited_[0]].value; }
  // In the order of their edges. The value is their XOR, and 1 more for an odd number of fused_edges().
  [[nodiscard]] std::vector<Branch> branches() const;
  [[nodiscard]] std::size_t fused_edges() const;

  // Visits the edges whose cutting wins, in order, until `visit` returns false. All bridges together take
  // linear time, but so does each edge on a cycle. Returns false if those took more than `most_steps`.
  [[nodiscard]] bool for_each_winning_cut(std::uint64_t most_steps,
                                          const std::function<bool(Graph::Edge)>& visit) const;

 private:
  enum class Role : std::uint8_t { kUnreached, kOnCycle, kBridge };

  struct Visit {
    std::uint32_t order = 0;   // From 1.
    std::uint32_t lowest = 0;  // The least order that an edge from its subtree leads back to.
    std::uint32_t links_done = 0;
    Graph::Link parent;
    std::uint32_t value = 0;  // Of its subtree, with the edges that lead back from there.
  };

  void search_from(Graph::Vertex root, std::optional<Graph::Edge> cut);
  [[nodiscard]] std::vector<bool> fused_with_root() const;
  [[nodiscard]] std::vector<bool> winning_bridges() const;

  const Graph& graph_;
  std::uint64_t root_;
  std::vector<Visit> vertices_;
  std::vector<Graph::Vertex> visited_;  // Each after its parent.
  std::vector<Role> roles_;             // By edge.
};

}  // namespace casemill::solvers
