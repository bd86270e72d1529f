#include "pipeline/answers/case_labels.h"

#include "io/text/token_scanner.h"

namespace casemill {

std::optional<CaseLabel> case_label_of(std::string_view line) {
  if (!line.starts_with("Case ")) return {};
  const std::size_t begin = line.substr(5).starts_with('#') ? 6 : 5;
  const std::size_t end = line.find_first_not_of(io::kDigits, begin);
  if (end == std::string_view::npos || line[end] != ':') return {};
  const io::Number number = io::parse_number(line.substr(begin, end - begin));
  if (number.kind != io::Number::Kind::kUnsigned) return {};
  return CaseLabel{begin, end, number.magnitude};
}

bool is_at_label(io::OutputReader& output, std::uint64_t case_number) {
  const auto label = case_label_of(output.peek_line());
  return label && label->number == case_number;
}

void copy_renumbered(const io::File& output, ByteRange part, std::int64_t shift,
                     const io::File& destination) {
  constexpr std::size_t kLongestLabel = 32;
  std::string pending;
  std::string renumbered;
  bool at_line_start = true;
  // Holds back the start of a line until it is long enough to tell whether it has a label.
  const auto drain = [&](bool is_last) {
    std::string_view text = pending;
    while (!text.empty()) {
      const std::size_t line_end = text.find('\n');
      if (at_line_start && line_end == std::string_view::npos && text.size() < kLongestLabel && !is_last)
        break;
      std::string_view line = text.substr(0, line_end == std::string_view::npos ? text.size() : line_end + 1);
      text.remove_prefix(line.size());
      if (const auto label = at_line_start && shift != 0 ? case_label_of(line) : std::nullopt) {
        renumbered.append(line.substr(0, label->begin)).append(std::to_string(label->number + shift));
        line.remove_prefix(label->end);
      }
      renumbered += line;
      at_line_start = line.ends_with('\n');
    }
    pending.erase(0, pending.size() - text.size());
    destination.write(renumbered);
    renumbered.clear();
  };
  io::read_range(output, part.begin, part.end, [&](std::string_view bytes) {
    pending += bytes;
    drain(false);
  });
  drain(true);
}

}  // namespace casemill
