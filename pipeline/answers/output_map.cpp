#include "pipeline/answers/output_map.h"

#include <algorithm>

#include "io/text/token_scanner.h"
#include "pipeline/answers/comparison.h"

namespace casemill {

std::optional<CaseLabel> case_label_of(std::string_view line) {
  if (!line.starts_with("Case ")) return {};
  const std::size_t begin = line.substr(5).starts_with('#') ? 6 : 5;
  const std::size_t end = line.find_first_not_of("0123456789", begin);
  if (end == std::string_view::npos || line[end] != ':') return {};
  const io::Number number = io::parse_number(line.substr(begin, end - begin));
  if (number.kind != io::Number::Kind::kUnsigned) return {};
  return CaseLabel{begin, end, number.magnitude};
}

OutputMap::OutputMap(io::File output, std::uint64_t cases, std::uint64_t lines_a_case) {
  io::OutputReader reader(std::move(output), false);
  std::vector<std::uint64_t> labelled;
  for (; !reader.peek_token().empty(); reader.skip_line()) {
    if (lines_++ % lines_a_case == 0 && starts_.size() < cases) starts_.push_back(reader.offset());
    const auto label = case_label_of(rest_of_line(reader, false));
    if (label && label->number == labelled.size() + 1) labelled.push_back(reader.offset());
  }
  has_labels_ = !labelled.empty() && (cases == 0 || labelled.size() == cases);
  if (has_labels_) starts_ = std::move(labelled);
  if (cases == 1) starts_ = {0};
  if (has_labels_ || cases == 1 || (cases > 0 && lines_ == cases * lines_a_case)) {
    starts_.front() = 0;
    starts_.push_back(reader.offset());
  } else {
    starts_.clear();
  }
}

std::uint64_t OutputMap::case_at(std::uint64_t offset) const {
  return std::upper_bound(starts_.begin(), starts_.end() - 1, offset) - starts_.begin();
}

}  // namespace casemill
