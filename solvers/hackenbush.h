#pragma once

#include <functional>

#include "solvers/graph.h"
#include "solvers/rule.h"

namespace casemill::solvers {

// Green Hackenbush: a move cuts an edge of an undirected graph, and removes whatever is no longer connected
// to the root. Edges that were never connected to the root are ignored.
//
// A bridge that supports a subgraph of value v has the value v + 1 (the colon principle). A cycle can be
// fused into one vertex, and each of its edges becomes a loop of value 1 (the fusion principle). One
// iterative depth-first search applies both principles in linear time.
class Hackenbush {
 public:
  // A bridge that leaves the root's fused vertex, and the value of the bridge with all that it supports.
  struct Branch {
    Graph::Edge edge = 0;
    Grundy value = 0;
  };

  // The graph must outlive the game. `cut` is an edge to leave out.
  Hackenbush(const Graph& graph, std::uint64_t root, std::optional<Graph::Edge> cut = {});

  [[nodiscard]] Grundy value() const { return visited_.empty() ? 0 : vertices_[visited_[0]].value; }
  // Returns the branches in edge order. value() is the XOR of their values and of fused_edges() % 2.
  [[nodiscard]] std::vector<Branch> branches() const;
  [[nodiscard]] std::size_t fused_edges() const;

  // Visits the winning cuts in edge order, until `visit` returns false. The bridges take linear time in
  // total, but each edge on a cycle takes linear time too. Returns false if those edges exceed `most_steps`.
  [[nodiscard]] bool for_each_winning_cut(std::uint64_t most_steps,
                                          const std::function<bool(Graph::Edge)>& visit) const;

 private:
  enum class Role : std::uint8_t { kUnreached, kOnCycle, kBridge };

  struct Visit {
    std::uint32_t order = 0;   // The preorder number, from 1.
    std::uint32_t lowest = 0;  // The lowest `order` that a back edge from the subtree reaches.
    std::uint32_t links_done = 0;
    Graph::Link parent;
    std::uint32_t value = 0;  // The Grundy value of the subtree, including its back edges.
  };

  void search_from(Graph::Vertex root, std::optional<Graph::Edge> cut);
  [[nodiscard]] std::vector<bool> fused_with_root() const;
  [[nodiscard]] std::vector<bool> winning_bridges() const;

  const Graph& graph_;
  std::uint64_t root_;
  std::vector<Visit> vertices_;
  std::vector<Graph::Vertex> visited_;  // In preorder.
  std::vector<Role> roles_;             // Indexed by edge.
};

}  // namespace casemill::solvers
