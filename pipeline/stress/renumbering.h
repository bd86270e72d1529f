// A size, such as n, counts things: values, letters, edges or vertices. This leaves some of them out.
//
// Take a tree on 5 vertices with the edges 1-4, 4-2, 2-5 and 2-3, and keep vertices 1, 2 and 5. Vertex 4
// merges into 1 and vertex 3 into 2, and the edges that join each pair go. Then 5 becomes 3, which leaves 1-2
// and 2-3. Every list of length n loses its third and fourth values.
#pragma once

#include "pipeline/stress/parsed_input.h"

namespace casemill::stress {

// Whether it says how long a list, a repeat or a text is, or how many vertices there are.
[[nodiscard]] bool is_size(const Layout& layout, FieldId field);

// One value of a size, with all that it governs.
struct Extent {
  const Layout& layout;
  std::span<Part> parts;  // The size's own, and then the rest of its block.
  Numbers numbers;        // As they stand before it.

  // Keeps the things at `places`, which count from 0, in that order. The input then needs mending.
  // Requires: there is a place, unless nothing is to be left, and none is named twice.
  void keep(std::span<const std::size_t> places);

  // All places, depth first from the first vertex, so that neighbours in this order are near in the graph.
  // Empty unless the size counts the vertices of some edges.
  [[nodiscard]] Places depth_first_order();
};

}  // namespace casemill::stress
