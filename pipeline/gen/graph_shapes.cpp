#include "pipeline/gen/graph_shapes.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "solvers/number_theory.h"

namespace casemill {
namespace {

// Numbers the pairs of distinct vertices that can be edges.
class PairSpace {
 public:
  PairSpace(std::uint64_t vertices, const GraphConstraints& constraints)
      : vertices_(vertices),
        is_ordered_(!constraints.is_simple && !constraints.is_acyclic && !constraints.ascends &&
                    !constraints.descends) {}

  [[nodiscard]] bool is_ordered() const { return is_ordered_; }
  [[nodiscard]] Integer size() const {
    return Integer{vertices_} * (Integer{vertices_} - 1) / (is_ordered_ ? 1 : 2);
  }
  // Requires: edge.first < edge.second.
  [[nodiscard]] std::uint64_t number_of(Edge edge) const {
    return (edge.second * (edge.second - 1) / 2 + edge.first) * (is_ordered_ ? 2 : 1);
  }
  [[nodiscard]] Edge operator[](std::uint64_t number) const {
    const std::uint64_t pair = is_ordered_ ? number / 2 : number;
    const std::uint64_t higher = (1 + solvers::square_root(1 + solvers::Wide{8} * pair)) / 2;
    const std::uint64_t lower = pair - higher * (higher - 1) / 2;
    return is_ordered_ && number % 2 == 1 ? Edge{higher, lower} : Edge{lower, higher};
  }

 private:
  std::uint64_t vertices_;
  bool is_ordered_;
};

bool forbids_loops(const GraphConstraints& constraints) {
  return constraints.is_loopless || constraints.is_simple || constraints.is_acyclic;
}

void add_random_edges(std::vector<Edge>& graph, std::size_t edges, std::uint64_t vertices,
                      const GraphConstraints& constraints, Random& random) {
  if (graph.size() == edges) return;
  const PairSpace pairs(vertices, constraints);
  const auto space = static_cast<std::uint64_t>(pairs.size());
  if (constraints.is_simple || constraints.has_distinct_edges) {
    std::unordered_set<std::uint64_t> taken;
    for (const Edge& edge : graph) taken.insert(pairs.number_of(edge));
    for (const std::uint64_t number : draw_distinct(edges, space, random)) {
      if (graph.size() < edges && !taken.contains(number)) graph.push_back(pairs[number]);
    }
  }
  while (graph.size() < edges) {
    const std::uint64_t vertex = random.up_to(vertices - 1);
    const bool is_loop = !forbids_loops(constraints) && random.one_in(vertices);
    graph.push_back(is_loop ? Edge{vertex, vertex} : pairs[random.up_to(space - 1)]);
  }
}

std::size_t width_of_grid(std::size_t vertices) {
  return std::max<std::size_t>(solvers::square_root(vertices), 1);
}

// Adds the edges of a thin graph or a grid that its spanning tree lacks, until there are `edges`.
void add_near_edges(std::vector<Edge>& graph, std::size_t edges, std::size_t vertices, GraphShape shape) {
  const std::size_t width = width_of_grid(vertices);
  for (std::size_t vertex = width; shape == GraphShape::kGrid && vertex < vertices && graph.size() < edges;
       ++vertex) {
    if (vertex % width != 0) graph.emplace_back(vertex - width, vertex);
  }
  for (std::size_t span = 1; shape == GraphShape::kThin && span < vertices && graph.size() < edges; ++span) {
    for (std::size_t vertex = span; vertex < vertices && graph.size() < edges; ++vertex) {
      if (graph[vertex - 1].first != vertex - span) graph.emplace_back(vertex - span, vertex);
    }
  }
}

}  // namespace

Integer most_edges_in(GraphShape shape, Integer vertices) {
  if (is_tree_shape(shape)) return vertices - 1;
  if (shape != GraphShape::kGrid || vertices < 1 || vertices > UINT32_MAX) return INT64_MAX;
  const Integer width = width_of_grid(static_cast<std::size_t>(vertices));
  return 2 * vertices - 1 - width - (vertices - 1) / width;
}

std::vector<std::uint64_t> draw_distinct(std::size_t count, std::uint64_t space, Random& random) {
  std::vector<std::uint64_t> numbers;
  if (space / 4 <= count) {
    numbers.resize(space);
    std::iota(numbers.begin(), numbers.end(), 0);
    random.shuffle(numbers);
    numbers.resize(count);
    return numbers;
  }
  for (std::unordered_set<std::uint64_t> taken(count); numbers.size() < count;) {
    const std::uint64_t number = random.up_to(space - 1);
    if (taken.insert(number).second) numbers.push_back(number);
  }
  return numbers;
}

std::size_t draw_parent(std::size_t vertex, std::size_t vertices, GraphShape shape, Random& random) {
  switch (shape) {
    case GraphShape::kPath: return vertex - 1;
    case GraphShape::kStar: return 0;
    case GraphShape::kCaterpillar:
      if (vertex <= vertices / 2) return vertex - 1;
      return vertex + 1 == vertices ? vertices / 2 : random.up_to(vertices / 2);
    case GraphShape::kDeep: return vertex % 8 == 0 ? vertex - 2 : vertex - 1;
    case GraphShape::kBroom: return std::min(vertex - 1, vertices / 2);
    case GraphShape::kThin: return vertex - 1 - random.up_to(std::min<std::size_t>(vertex - 1, 2));
    case GraphShape::kGrid:
      return vertex - (vertex % width_of_grid(vertices) == 0 ? width_of_grid(vertices) : 1);
    case GraphShape::kBinary: return (vertex - 1) / 2;
    default: return random.up_to(vertex - 1);
  }
}

Integer GraphConstraints::most_edges(Integer vertices) const {
  constexpr Integer kUnlimited = Integer{1} << 62;
  if (vertices < (forbids_loops(*this) ? 2 : 1)) return 0;
  if (is_forest) return vertices - 1;
  if (!is_simple && !has_distinct_edges) return kUnlimited;
  return PairSpace(static_cast<std::uint64_t>(std::min<Integer>(vertices, UINT32_MAX)), *this).size();
}

std::vector<Edge> draw_graph(std::uint64_t vertices, std::size_t edges, const GraphConstraints& constraints,
                             GraphShape shape, EdgeOrder order, Random& random) {
  const bool has_form = shape != GraphShape::kRandom && shape != GraphShape::kDense;
  // At most this many vertices can have an edge. Their labels are chosen at the end.
  const std::uint64_t used = std::min<std::uint64_t>(vertices, has_form ? edges + 1 : 2 * edges + 2);
  std::vector<Edge> graph;
  if (constraints.is_connected || constraints.is_forest || has_form) {
    for (std::size_t vertex = 1; vertex < used; ++vertex)
      graph.emplace_back(draw_parent(vertex, used, shape, random), vertex);
    if (graph.size() > edges) random.shuffle(graph);
    graph.resize(std::min(graph.size(), edges));
  }
  add_near_edges(graph, edges, used, shape);
  add_random_edges(graph, edges, used, constraints, random);

  std::vector<std::uint64_t> labels = draw_distinct(used, vertices, random);
  if (order == EdgeOrder::kShuffled) {
    random.shuffle(graph);
  } else {
    std::ranges::sort(labels);
    std::ranges::sort(graph, {}, [](const Edge& edge) { return Edge{edge.second, edge.first}; });
    if (order == EdgeOrder::kBackward) std::ranges::reverse(graph);
  }
  if (has_form && !labels.empty()) {
    std::swap(labels.front(), *std::ranges::min_element(labels));
    std::swap(labels.back(), *std::ranges::max_element(labels));
  }
  const bool keeps_direction = constraints.is_acyclic || order != EdgeOrder::kShuffled ||
                               (constraints.has_distinct_edges && PairSpace(used, constraints).is_ordered());
  for (auto& [from, to] : graph) {
    from = labels[from];
    to = labels[to];
    if (constraints.ascends    ? from > to
        : constraints.descends ? from < to
                               : !keeps_direction && random.one_in(2))
      std::swap(from, to);
  }
  return graph;
}

}  // namespace casemill
