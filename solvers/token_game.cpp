#include "solvers/token_game.h"

#include <algorithm>

#include "solvers/mex.h"

namespace casemill::solvers {
namespace {

using Vertex = Graph::Vertex;

// Both passes work backwards from the vertices with no moves, and count down each vertex's unsolved moves.
struct RetrogradeQueue {
  explicit RetrogradeQueue(const Graph& graph) : unsolved_moves(graph.vertices()) {
    solved.reserve(graph.vertices());
    for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
      unsolved_moves[vertex] = static_cast<std::uint32_t>(graph.leaving(vertex).size());
      if (unsolved_moves[vertex] == 0) solved.push_back(vertex);
    }
  }

  std::vector<std::uint32_t> unsolved_moves;
  std::vector<Vertex> solved;  // A queue.
};

}  // namespace

TokenGame::TokenGame(Graph graph, bool misere) : graph_(std::move(graph)), misere_(misere) {
  if (!find_values()) find_winners();
}

bool TokenGame::find_values() {
  values_.assign(graph_.vertices(), kNoValue);
  auto [unsolved_moves, solved] = RetrogradeQueue(graph_);
  Mex mex(misere_);
  for (std::size_t next = 0; next < solved.size(); ++next) {
    const Vertex vertex = solved[next];
    mex.begin();
    for (const Graph::Link move : graph_.leaving(vertex)) mex.marker()(values_[move.other]);
    values_[vertex] = mex.finish(!graph_.leaving(vertex).empty());
    for (const Graph::Link move : graph_.entering(vertex)) {
      if (--unsolved_moves[move.other] == 0) solved.push_back(move.other);
    }
  }
  return solved.size() == graph_.vertices();
}

// A vertex wins if some move leads to a loss, and loses if every move leads to a win. The rest are draws.
void TokenGame::find_winners() {
  winners_.assign(graph_.vertices(), Winner::kNeither);
  auto [unsolved_moves, solved] = RetrogradeQueue(graph_);
  for (const Vertex dead_end : solved) winners_[dead_end] = misere_ ? Winner::kFirst : Winner::kSecond;
  for (std::size_t next = 0; next < solved.size(); ++next) {
    const bool is_lost = winners_[solved[next]] == Winner::kSecond;
    for (const Graph::Link move : graph_.entering(solved[next])) {
      if (winners_[move.other] != Winner::kNeither || (!is_lost && --unsolved_moves[move.other] > 0))
        continue;
      winners_[move.other] = is_lost ? Winner::kFirst : Winner::kSecond;
      solved.push_back(move.other);
    }
  }
}

std::optional<Grundy> TokenGame::value(std::uint64_t vertex) const {
  const auto found = graph_.find(vertex);
  if (!found) return misere_ ? 1 : 0;
  return values_[*found] == kNoValue ? std::nullopt : std::optional<Grundy>(values_[*found]);
}

Winner TokenGame::winner(std::uint64_t vertex) const {
  if (const auto known = value(vertex)) return *known != 0 ? Winner::kFirst : Winner::kSecond;
  return winners_[*graph_.find(vertex)];
}

std::vector<std::uint64_t> TokenGame::successors(std::uint64_t vertex) const {
  std::vector<std::uint64_t> labels;
  if (const auto found = graph_.find(vertex)) {
    for (const Graph::Link move : graph_.leaving(*found)) labels.push_back(graph_.label(move.other));
  }
  return labels;
}

// Every vertex without a value has a move to another such vertex, so following those moves finds a cycle.
std::vector<std::uint64_t> TokenGame::cycle_reached_from(std::uint64_t vertex) const {
  std::vector<std::uint64_t> path;
  std::vector<bool> is_passed(graph_.vertices());
  Vertex at = *graph_.find(vertex);
  while (!is_passed[at]) {
    is_passed[at] = true;
    path.push_back(graph_.label(at));
    at = std::ranges::find(graph_.leaving(at), kNoValue, [&](Graph::Link move) {
           return values_[move.other];
         })->other;
  }
  path.erase(path.begin(), std::ranges::find(path, graph_.label(at)));
  return path;
}

std::size_t TokenGame::memory() const {
  return graph_.memory() + values_.size() * sizeof(std::uint32_t) + winners_.size();
}

}  // namespace casemill::solvers
