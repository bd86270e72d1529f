// A *size* field, such as n, counts items: values, letters, edges or vertices. This file removes some items.
//
// Take a tree on 5 vertices with the edges 1-4, 4-2, 2-5 and 2-3, and keep vertices 1, 2 and 5. Vertex 4
// merges into 1 and vertex 3 into 2, which removes the edges 1-4 and 2-3. Then 5 is renumbered to 3, which
// leaves 1-2 and 2-3. Every list of length n loses its third and fourth values.
#pragma once

#include "pipeline/stress/parsed_input.h"

namespace casemill::stress {

// Returns true if the field gives the length of a list, a repeat or a text, or a number of vertices.
[[nodiscard]] bool is_size(const Layout& layout, FieldId field);

// One occurrence of a size field, with the parts of the input that depend on it.
struct SizeScope {
  const Layout& layout;
  std::span<Part> parts;  // The size's own part, then the rest of its block.
  Numbers numbers;        // The fields' values just before the size.

  // Keeps only the items at these zero-based indices, in this order. Call ParsedInput::repair afterwards.
  // Requires: the indices are distinct.
  void keep(std::span<const std::size_t> places);

  // Returns all vertices in depth-first order, so that vertices near in this order are near in the graph.
  // Empty unless the size is a graph's number of vertices.
  [[nodiscard]] Indices depth_first_order();
};

}  // namespace casemill::stress
