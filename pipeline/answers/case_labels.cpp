#include "pipeline/answers/case_labels.h"

#include "io/text/token_scanner.h"
#include "pipeline/answers/write_buffer.h"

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
  io::OutputReader reader(output.read_from(part.begin));
  WriteBuffer copy([&](std::string_view text) { destination.write(text); });
  for (bool at_line_start = true;;) {
    std::string_view text = reader.peek(kLongestLabel).substr(0, part.end - part.begin - reader.offset());
    if (text.empty()) return copy.flush();
    if (shift != 0) text = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    const auto label = at_line_start && shift != 0 ? case_label_of(text) : std::nullopt;
    if (label) copy.append(std::string(text.substr(0, label->begin)) + std::to_string(label->number + shift));
    copy.append(text.substr(label ? label->end : 0));
    at_line_start = text.ends_with('\n');
    reader.consume(text.size());
  }
}

}  // namespace casemill
