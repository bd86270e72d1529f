#include "pipeline/problem/layout.h"

#include <algorithm>

namespace casemill {

bool Field::is_integer_within(const std::vector<std::size_t>& outer_repeats) const {
  return !is_word && !is_array && std::ranges::mismatch(repeats, outer_repeats).in1 == repeats.end();
}

bool Layout::has_words() const { return std::ranges::any_of(fields, &Field::is_word); }

std::string Layout::leading_line_ends() const {
  std::string text;
  while (steps[text.size()].kind == Step::Kind::kLineEnd) text += '\n';
  return text;
}

std::string Layout::opening(std::uint64_t cases) const {
  return framing == Framing::kCount ? std::to_string(cases) + '\n' : "";
}

}  // namespace casemill
