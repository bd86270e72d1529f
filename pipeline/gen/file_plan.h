#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/gen/data_shapes.h"
#include "pipeline/gen/value_sampler.h"
#include "pipeline/problem/problem.h"

namespace casemill {

struct GenRequest {
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> files;
  std::optional<std::uint64_t> cases;
  std::optional<std::uint64_t> bytes;  // The approximate size of each file.
};

// The settings of one file, which are fixed before any value is generated.
struct FilePlan {
  // The range that the plan gives a field, in addition to the field's own limits.
  struct FieldRange {
    bool sets_a_length = false;
    Integer floor = 0;
    Integer cap = 0;
    bool ignores_high_limit = false;
  };

  std::string name;  // Describes the contents, as in "01-random".
  std::uint64_t seed = 0;
  std::uint64_t number = 0;
  Style style = Style::kRandom;
  DataShape figure = DataShape::kAny;
  bool lengths_at_cap = false;
  Integer most_rounds = 0;  // For a repeat that ends at zeros.
  std::uint64_t cases = 0;
  std::vector<FieldRange> fields;
  std::uint64_t estimated_bytes = 0;
  bool exceeds_limits = false;  // The request could be met only by exceeding the limits.
};

// Throws io::Error if the problem lacks a limit that gen needs. The message names the limit.
[[nodiscard]] std::vector<FilePlan> plan_files(const Problem& problem, const GenRequest& request);

// Returns whether plan_files could give a file this name, as in "07-traps".
[[nodiscard]] bool is_plan_name(std::string_view name);

struct PackRequest {
  Integer longest = 0;     // The longest list or text, unless its low limit is higher.
  Integer most_bytes = 0;  // Lists are shortened if the fewest cases would exceed this size.
  Integer pack_bytes = 0;  // Cases are added up to about this size.
};

// Plans a file within the limits that has as many cases as fit. The caller sets its seed and its style.
// Throws as plan_files does.
[[nodiscard]] FilePlan plan_pack(const Problem& problem, const PackRequest& pack);

}  // namespace casemill
