#include "pipeline/gen/range_narrowing.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace casemill {

void RangeNarrowing::tighten(const RejectedCase& cause) {
  constexpr int kTightest = 64;
  std::vector<FieldId> fields = cause.fields;
  if (fields.empty()) {
    fields.resize(layout_.fields.size());
    std::iota(fields.begin(), fields.end(), 0);
  }
  std::set<std::size_t> narrowed(fields.begin(), fields.end());
  const auto add_length = [&](const Step& step) {
    std::vector<std::size_t> lengths(step.length.fields().begin(), step.length.fields().end());
    if (step.ends_at_zeros) lengths.push_back(layout_.fields.size() + step.field);
    narrowed.insert(lengths.begin(), lengths.end());
    for (const std::size_t length : lengths) is_length_[length] = true;
  };
  for (const FieldId field : fields) {
    add_length(layout_.step_of(field));
    for (const std::size_t opening : layout_.fields[field].repeats) add_length(layout_.steps[opening]);
  }
  for (const std::size_t index : narrowed) levels_[index] = std::min(levels_[index] + 1, kTightest);
}

void RangeNarrowing::loosen() {
  for (int& level : levels_) level = std::max(level - 1, 0);
}

void RangeNarrowing::reset() { std::ranges::fill(levels_, 0); }

// Narrowing a field may be what violates the condition, so each field is often left at its full range. Past
// the first levels, lengths are always narrowed, because full-size attempts would take nearly all the time.
void RangeNarrowing::choose(Random& random) {
  constexpr int kLengthSlack = 3;
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    const int level = levels_[index];
    const int drawn = level == 0 || random.one_in(4) ? 0
                      : random.one_in(2)             ? level
                                                     : static_cast<int>(random.up_to(level));
    halvings_[index] =
        is_length_[index] ? std::max(drawn, std::min(level - kLengthSlack, kLengthSlack)) : drawn;
  }
}

}  // namespace casemill
