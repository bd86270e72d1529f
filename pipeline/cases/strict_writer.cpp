#include "pipeline/cases/strict_writer.h"

#include <fmt/format.h>

namespace casemill {

void StrictWriter::on_tokens(TokenRun run, char separator, bool is_word) {
  const Cursor& cursor = walker_.cursor();
  text_.append(cursor.line_ends, '\n');
  if (cursor.line_ends == 0 && cursor.tokens > 0) text_ += ' ';
  for (std::size_t token = run.first; token < run.first + run.size; ++token) {
    if (token > run.first) text_ += separator;
    if (is_word) {
      text_ += walker_.text_of(token);
      continue;
    }
    std::uint64_t magnitude = walker_.tokens()[token];
    if (magnitude == 0 && std::ranges::binary_search(walker_.tokens().irregular(), token)) {
      text_ += '-';
      magnitude = io::parse_number(walker_.text_of(token)).magnitude;
    }
    const fmt::format_int digits(magnitude);
    text_.append(digits.data(), digits.size());
  }
}

}  // namespace casemill
