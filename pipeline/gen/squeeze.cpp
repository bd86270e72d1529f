#include "pipeline/gen/squeeze.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace casemill {

void Squeeze::tighten(const DeadEnd& cause) {
  constexpr int kTightest = 64;
  std::vector<FieldId> fields = cause.fields;
  if (fields.empty()) {
    fields.resize(layout_.fields.size());
    std::iota(fields.begin(), fields.end(), 0);
  }
  std::set<std::size_t> blamed(fields.begin(), fields.end());
  const auto blame_length = [&](const Step& step) {
    blamed.insert(step.length.fields().begin(), step.length.fields().end());
    if (step.ends_at_zeros) blamed.insert(layout_.fields.size() + step.field);
  };
  for (const FieldId field : fields) {
    blame_length(layout_.step_of(field));
    for (const std::size_t opening : layout_.fields[field].repeats) blame_length(layout_.steps[opening]);
  }
  for (const std::size_t index : blamed) levels_[index] = std::min(levels_[index] + 1, kTightest);
}

void Squeeze::loosen() {
  for (int& level : levels_) level = std::max(level - 1, 0);
}

void Squeeze::release() { std::ranges::fill(levels_, 0); }

// Narrowing one field may be just what breaks the condition, so each is often left alone.
void Squeeze::choose(Random& random) {
  std::ranges::transform(levels_, halvings_.begin(), [&](int level) {
    if (level == 0 || random.one_in(4)) return 0;
    return random.one_in(2) ? level : static_cast<int>(random.up_to(level));
  });
}

}  // namespace casemill
