#include "pipeline/cases/strict_writer.h"

#include <fmt/format.h>

#include "io/text/real_number.h"

namespace casemill {

void StrictWriter::on_tokens(TokenRun run, char separator, FieldType type) {
  write_gap(true);
  for (std::size_t token = run.first; token < run.first + run.size; ++token) {
    if (token > run.first) text_ += separator;
    write_token(token, type);
  }
}

void StrictWriter::on_line(std::string_view line) {
  write_gap(!line.empty());
  text_ += line;
}

void StrictWriter::write_gap(bool precedes_text) {
  const Cursor& cursor = walker_.cursor();
  text_.append(cursor.line_ends, '\n');
  if (cursor.line_ends == 0 && cursor.tokens > 0 && precedes_text) text_ += ' ';
}

void StrictWriter::write_token(std::size_t token, FieldType type) {
  const std::uint8_t form = walker_.tokens().form(token);
  if (type == FieldType::kWord) {
    text_ += walker_.text_of(token);
  } else if ((form & (io::Form::kIrregular | io::Form::kDecimals)) != 0) {
    text_ += io::RealNumber::parse(walker_.text_of(token)).value().strict_spelling();
  } else {
    if (form == io::Form::kNegative) text_ += '-';
    const fmt::format_int digits(walker_.tokens()[token]);
    text_.append(digits.data(), digits.size());
  }
}

}  // namespace casemill
