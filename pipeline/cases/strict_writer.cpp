#include "pipeline/cases/strict_writer.h"

#include <fmt/format.h>

#include "pipeline/cases/serial_walk.h"

namespace casemill {
namespace {

// Thrown to end the walk at once, since what follows the case may be faulty.
struct CaseIsWhole {};

class CaseExtractor final : public StrictWriter {
 public:
  CaseExtractor(Walker& walker, std::string& text, std::uint64_t wanted)
      : StrictWriter(walker, text), text_(text), wanted_(wanted) {}

  void on_tokens(TokenRun run, char separator, bool is_word) override {
    if (walker_.cursor().case_number == wanted_) StrictWriter::on_tokens(run, separator, is_word);
  }

  void on_case_end(std::size_t /*last_token*/) override {
    const Cursor& cursor = walker_.cursor();
    if (cursor.case_number != wanted_) return;
    text_.erase(0, text_.find_first_not_of(" \n"));
    if (walker_.chunk().is_bracketed) {
      add_length(cursor.values[0]);
    } else {
      text_.append(cursor.line_ends, '\n');
      text_.insert(0, walker_.layout().leading_line_ends());
    }
    throw CaseIsWhole();
  }

 private:
  void add_length(Integer length) {
    const std::vector<Step>& steps = walker_.layout().steps;
    const bool shares_line = steps[1].kind == Step::Kind::kList;
    text_.insert(0, fmt::format("{}{}", length, !shares_line ? "\n" : length > 0 ? " " : ""));
    if (length > 0 || !steps.back().one_per_line) text_ += '\n';
  }

  std::string& text_;
  std::uint64_t wanted_;
};

}  // namespace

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

std::string extract_case(io::File input, const Reading& reading, std::uint64_t case_number) {
  std::string text;
  try {
    walk_serially(std::move(input), reading, [&](Walker& walker) {
      CaseExtractor extractor(walker, text, case_number);
      walker.walk(extractor);
      return true;
    });
  } catch (const CaseIsWhole&) {
    std::string whole = reading.layout->opening(1);
    for (std::uint64_t copy = 0; copy < extracted_copies(*reading.layout); ++copy) whole += text;
    return whole + reading.layout->closing();
  }
  throw Failure(Severity::kJobNotDone, fmt::format("the input has no case {}", case_number));
}

}  // namespace casemill
