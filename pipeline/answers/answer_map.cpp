#include "pipeline/answers/answer_map.h"

#include <algorithm>

#include "pipeline/answers/case_labels.h"

namespace casemill {
namespace {

std::uint64_t count_tokens(std::string_view text) { return io::OutputReader(text).skip_tokens(UINT64_MAX); }

// Returns how many tokens a template prints, or nothing if the number varies.
std::optional<std::size_t> tokens_printed_by(const AnswerTemplate& lines) {
  if (lines.uses(AnswerTemplate::Slot::kPosition) ||
      std::ranges::any_of(lines.segments(), &AnswerTemplate::Segment::may_print_many_tokens))
    return {};
  std::string example;
  for (const AnswerTemplate::Segment& segment : lines.segments())
    example += segment.slot == AnswerTemplate::Slot::kText ? segment.text : "0";
  return count_tokens(example);
}

// Skips one line, and then further lines until `stops` is true at a non-blank line.
template <class Stops>
void skip_lines_until(io::OutputReader& output, Stops stops) {
  do {
    output.skip_line();
  } while (!output.peek_token().empty() && !stops());
}

}  // namespace

AnswerDelimiter AnswerDelimiter::of(const GameSpec& game, const Comparison& comparison) {
  const auto tokens = tokens_printed_by(game.win);
  const auto prints_as_many = [&](const AnswerTemplate* lines) {
    return tokens_printed_by(*lines) == tokens;
  };
  if (!comparison.is_exact && !game.each_move && tokens &&
      std::ranges::all_of(game.answers(), prints_as_many))
    return {Kind::kTokens};
  if (game.has_many_positions || game.draw) return {Kind::kSolverLineCount};
  const std::array words{game.win.first_word(), game.lose.first_word()};
  if ((game.each_move || !game.win.is_one_line()) && !words[0].empty() && !words[1].empty())
    return {.kind = Kind::kOpeningWords, .words = words};
  return {Kind::kSolverLineCount};
}

void AnswerDelimiter::skip_answer(io::OutputReader& output, std::uint64_t case_number,
                                  const Comparison& comparison, std::string_view solver_rest) const {
  const auto is_next_token = [&](std::string_view word) {
    return comparison.accepts(word, output.peek_token());
  };
  switch (kind) {
    case Kind::kLabels: return skip_lines_until(output, [&] { return is_at_label(output, case_number + 1); });
    case Kind::kLines:
      std::ignore = output.peek_token();
      return skip_lines_until(output, [left = size]() mutable { return --left == 0; });
    case Kind::kOpeningWords:
      return skip_lines_until(output, [&] { return std::ranges::any_of(words, is_next_token); });
    case Kind::kTokens: output.skip_tokens(count_tokens(solver_rest)); return;
    case Kind::kSolverLineCount:
      for (auto left = std::ranges::count(solver_rest, '\n'); left > 0; --left) output.skip_line();
  }
}

AnswerMap::AnswerMap(io::File output, std::uint64_t cases, Lines lines)
    : output_(std::move(output)), cases_(cases) {
  io::OutputReader reader(output_.read_from(0));
  std::uint64_t labels = 0;
  for (; !reader.peek_token().empty(); reader.skip_line()) {
    ++lines_;
    if (is_at_label(reader, labels + 1)) ++labels;
  }
  if (labels > 0 && (cases == 0 || labels == cases)) {
    cases_ = labels;
    delimiter_ = {AnswerDelimiter::Kind::kLabels};
  } else if (cases == 1 || (cases > 0 && lines_ == cases) ||
             (cases > 0 && lines_ > 0 && lines == Lines::kEqualPerCase && lines_ % cases == 0)) {
    delimiter_ = {AnswerDelimiter::Kind::kLines, lines_ / cases};
  }
  if (delimiter_) starts_[cases_ + 1] = reader.offset();
}

std::uint64_t AnswerMap::start_of(std::uint64_t case_number) {
  return advance(*std::prev(starts_.upper_bound(case_number)), case_number, UINT64_MAX).second;
}

std::uint64_t AnswerMap::case_at(std::uint64_t offset) { return advance({1, 0}, cases_, offset).first; }

AnswerMap::Place AnswerMap::advance(Place place, std::uint64_t last_case, std::uint64_t last_offset) {
  const std::uint64_t base = place.second;
  io::OutputReader reader(output_.read_from(base));
  for (; place.first < last_case; place = {place.first + 1, base + reader.offset()}) {
    delimiter_->skip_answer(reader, place.first);
    if (base + reader.offset() > last_offset) break;
  }
  starts_.insert(place);
  return place;
}

}  // namespace casemill
