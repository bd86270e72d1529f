// Recognises the layouts whose cases have a FlatShape.
#include <utility>

#include "pipeline/problem/sections.h"

namespace casemill {
namespace {

// Keeps the arithmetic on a flat case's length within 64 bits.
constexpr Integer kLargestFlatFactor = 1 << 20;

// Stores a list's length in `shape`. Returns false unless the length is linear in one number of the case.
bool add_flat_length(const Expression& length, const Layout& layout, FlatShape& shape) {
  if (!length.polynomial()) return false;
  for (const auto& [factor, fields] : length.polynomial()->terms) {
    if (factor > kLargestFlatFactor || factor < -kLargestFlatFactor) return false;
    if (fields.empty()) {
      shape.offset += static_cast<std::int64_t>(factor);
      continue;
    }
    if (fields.size() > 1 || shape.scale != 0 || fields[0] < layout.header_fields ||
        layout.fields[fields[0]].is_text())
      return false;
    shape.scale = static_cast<std::int64_t>(factor);
    shape.length_at = static_cast<std::uint32_t>(fields[0] - layout.header_fields);
  }
  return true;
}

std::optional<std::uint64_t> breaks_of_flat_case(const Layout& layout) {
  std::uint64_t breaks = 0;
  std::uint64_t line_ends = 1;
  for (const Step& step : std::span(layout.steps).subspan(layout.header_steps)) {
    if (step.reads())
      breaks |= std::exchange(line_ends, step.one_per_line ? 1 : 0) << (step.field - layout.header_fields);
    if (!step.reads() && ++line_ends > 1) return {};
  }
  return breaks;
}

}  // namespace

std::optional<FlatShape> flat_shape_of(const Layout& layout) {
  if (layout.has_lines() ||
      (layout.framing == Framing::kZero && layout.fields[layout.header_fields].is_text()))
    return {};
  FlatShape shape;
  for (const Step& step : std::span(layout.steps).subspan(layout.header_steps)) {
    if (step.kind == Step::Kind::kValue) {
      ++shape.singles;
    } else if (step.kind == Step::Kind::kList && step.field + 1 == layout.fields.size()) {
      if (!add_flat_length(step.length, layout, shape)) return {};
    } else if (step.kind != Step::Kind::kLineEnd) {
      return {};
    }
  }
  if (shape.singles < 64) shape.breaks = breaks_of_flat_case(layout);
  return shape;
}

}  // namespace casemill
