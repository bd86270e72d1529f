#include "solvers/hackenbush.h"

#include <algorithm>
#include <ranges>

namespace casemill::solvers {

using Edge = Graph::Edge;
using Vertex = Graph::Vertex;

Hackenbush::Hackenbush(const Graph& graph, std::uint64_t root, std::optional<Edge> cut)
    : graph_(graph), root_(root), vertices_(graph.vertices()), roles_(graph.edges()) {
  if (const auto ground = graph.find(root)) search_from(*ground, cut);
}

// A depth-first search that backtracks through each vertex's parent, so it needs no stack.
void Hackenbush::search_from(Vertex root, std::optional<Edge> cut) {
  const auto enter = [&](Vertex vertex, Graph::Link parent) {
    visited_.push_back(vertex);
    const auto order = static_cast<std::uint32_t>(visited_.size());
    vertices_[vertex] = {.order = order, .lowest = order, .parent = parent};
    return vertex;
  };
  for (Vertex at = enter(root, {});;) {
    Visit& visit = vertices_[at];
    const std::span leaving = graph_.leaving(at);
    const std::span entering = graph_.entering(at);
    if (const std::size_t next = visit.links_done++; next < leaving.size() + entering.size()) {
      const Graph::Link link = next < leaving.size() ? leaving[next] : entering[next - leaving.size()];
      if (link.edge == cut || roles_[link.edge] != Role::kUnreached) continue;
      roles_[link.edge] = Role::kOnCycle;
      if (const std::uint32_t order = vertices_[link.other].order; order != 0) {
        visit.lowest = std::min(visit.lowest, order);
        visit.value ^= 1;
      } else {
        at = enter(link.other, {link.edge, at});
      }
      continue;
    }
    if (at == root) return;
    Visit& parent = vertices_[at = visit.parent.other];
    const bool is_bridge = visit.lowest > parent.order;
    if (is_bridge) roles_[visit.parent.edge] = Role::kBridge;
    parent.lowest = std::min(parent.lowest, visit.lowest);
    parent.value ^= is_bridge ? visit.value + 1 : visit.value ^ 1;
  }
}

std::vector<bool> Hackenbush::fused_with_root() const {
  std::vector<bool> is_fused(vertices_.size());
  for (const Vertex vertex : visited_) {
    const Graph::Link parent = vertices_[vertex].parent;
    is_fused[vertex] =
        vertex == visited_[0] || (is_fused[parent.other] && roles_[parent.edge] == Role::kOnCycle);
  }
  return is_fused;
}

std::vector<Hackenbush::Branch> Hackenbush::branches() const {
  const std::vector<bool> is_fused = fused_with_root();
  std::vector<Branch> branches;
  for (const Vertex vertex : visited_) {
    const Visit& visit = vertices_[vertex];
    if (!is_fused[vertex] && is_fused[visit.parent.other])
      branches.push_back({visit.parent.edge, Grundy{visit.value} + 1});
  }
  std::ranges::sort(branches, {}, &Branch::edge);
  return branches;
}

std::size_t Hackenbush::fused_edges() const {
  const std::vector<bool> is_fused = fused_with_root();
  std::size_t count = 0;
  for (const Vertex vertex : visited_) {
    for (const Graph::Link link : graph_.leaving(vertex))
      count += is_fused[vertex] && is_fused[link.other] ? 1 : 0;
  }
  return count;
}

// Passes down from the root the value that each subtree must have for the whole graph to have the value 0.
std::vector<bool> Hackenbush::winning_bridges() const {
  std::vector<bool> wins(roles_.size());
  std::vector<std::optional<Grundy>> needed(vertices_.size());
  needed[visited_[0]] = 0;
  for (const Vertex vertex : visited_ | std::views::drop(1)) {
    const Visit& visit = vertices_[vertex];
    if (!needed[visit.parent.other]) continue;
    const Grundy change = *needed[visit.parent.other] ^ vertices_[visit.parent.other].value;
    if (roles_[visit.parent.edge] == Role::kOnCycle) {
      needed[vertex] = visit.value ^ change;
    } else if (const Grundy branch = (Grundy{visit.value} + 1) ^ change; branch == 0) {
      wins[visit.parent.edge] = true;
    } else {
      needed[vertex] = branch - 1;
    }
  }
  return wins;
}

bool Hackenbush::for_each_winning_cut(std::uint64_t most_steps,
                                      const std::function<bool(Edge)>& visit) const {
  if (value() == 0) return true;
  const std::vector<bool> is_winning_bridge = winning_bridges();
  std::uint64_t steps = 0;
  for (Edge edge = 0; edge < roles_.size(); ++edge) {
    const bool is_on_cycle = roles_[edge] == Role::kOnCycle;
    if (is_on_cycle) steps += graph_.vertices() + graph_.edges();
    if (steps > most_steps) return false;
    const bool wins = is_on_cycle ? Hackenbush(graph_, root_, edge).value() == 0 : is_winning_bridge[edge];
    if (wins && !visit(edge)) break;
  }
  return true;
}

}  // namespace casemill::solvers
