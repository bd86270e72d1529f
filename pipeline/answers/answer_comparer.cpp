#include "pipeline/answers/answer_comparer.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/text/token_scanner.h"

namespace casemill {
namespace {

// A difference further into an answer than this is quoted from where it is.
constexpr std::size_t kQuotedLead = 24;

// How many tokens a template always prints, or nothing if that varies.
std::optional<std::size_t> token_count(const AnswerTemplate& lines) {
  if (lines.uses(AnswerTemplate::Slot::kPosition)) return {};
  std::string example;
  for (const AnswerTemplate::Piece& piece : lines.pieces())
    example += piece.slot == AnswerTemplate::Slot::kText ? piece.text : "0";
  io::TokenScanner tokens(example);
  std::size_t count = 0;
  while (!tokens.token(count).empty()) ++count;
  return count;
}

}  // namespace

AnswerComparer::AnswerComparer(io::File stored, const GameSpec& game, const Comparison& comparison)
    : stored_(std::move(stored), comparison.is_exact),
      game_(game),
      comparison_(comparison),
      has_even_answers_(!game.each_move && token_count(game.win) &&
                        token_count(game.win) == token_count(game.lose)) {}

void AnswerComparer::compare(const AnswerText& answers) {
  cases_ += answers.cases();
  if (skip_if_same(answers.text())) return;
  for (std::size_t index = 0; index < answers.cases(); ++index) {
    const std::string_view answer = answers.text_of(index);
    if (skip_if_same(answer)) continue;
    if (comparison_.is_exact) {
      const std::string_view stored = stored_.peek(answer.size());
      const std::size_t agreed = std::ranges::mismatch(answer, stored).in1 - answer.begin();
      stored_.consume(agreed);
      note(answers.first_case() + index, answer, agreed);
      skip_rest_of_case(answer.substr(agreed));
    } else {
      compare_tokens(answers.first_case() + index, answer);
    }
  }
}

// The same bytes, or the same but for a closing CRLF.
bool AnswerComparer::skip_if_same(std::string_view answer) {
  const std::string_view stored = stored_.peek(answer.size() + 1);
  const std::size_t body = answer.size() - 1;
  if (stored.size() <= body || stored.substr(0, body) != answer.substr(0, body)) return false;
  const bool is_crlf = !comparison_.is_exact && stored.substr(body, 2) == "\r\n";
  if (stored[body] != '\n' && !is_crlf) return false;
  stored_.consume(answer.size() + (is_crlf ? 1 : 0));
  return true;
}

void AnswerComparer::compare_tokens(std::uint64_t case_number, std::string_view answer) {
  for (std::size_t at = io::skip_separators(answer, 0); at < answer.size();) {
    const std::size_t end = io::skip_token(answer, at);
    const std::string_view token = stored_.peek_token();
    if (!comparison_.accepts(answer.substr(at, end - at), token)) {
      note(case_number, answer, at);
      return skip_rest_of_case(answer.substr(at));
    }
    stored_.consume(token.size());
    at = io::skip_separators(answer, end);
  }
  std::ignore = stored_.peek_token();  // To the next answer's start, where the quick way may work again.
}

void AnswerComparer::note(std::uint64_t case_number, std::string_view answer, std::size_t agreed) {
  if (first_) {
    ++more_;
    return;
  }
  const std::size_t from = agreed > kQuotedLead ? agreed : 0;
  const std::string_view lead = answer.substr(from, agreed - from);
  const std::string_view rest = rest_of_line(stored_, comparison_.is_exact);
  if (!comparison_.is_exact) answer.remove_suffix(1);
  first_ = {case_number,
            fmt::format("expected {}, found {}{}", io::quote(answer.substr(from)),
                        rest.empty() && lead.empty()
                            ? ""
                            : io::quote(std::string(lead).append(rest)) + (rest.empty() ? " and then " : ""),
                        rest.empty() ? "the end of the answer file" : "")};
}

// Finds where the next stored answer starts, so that one wrong case does not make all later ones differ.
void AnswerComparer::skip_rest_of_case(std::string_view unmatched) {
  if (has_even_answers_ && !comparison_.is_exact) {
    io::TokenScanner tokens(unmatched);
    for (std::size_t index = 0; !tokens.token(index).empty(); ++index) stored_.next_token();
    return;
  }
  const std::string_view win = game_.win.first_word();
  const std::string_view lose = game_.lose.first_word();
  if ((game_.each_move || !game_.win.is_one_line()) && !win.empty() && !lose.empty()) {
    for (std::string_view word = "?";
         !word.empty() && !comparison_.accepts(win, word) && !comparison_.accepts(lose, word);) {
      stored_.skip_line();
      word = stored_.peek_token();
    }
    return;
  }
  for (std::ptrdiff_t lines = std::ranges::count(unmatched, '\n'); lines > 0; --lines) stored_.skip_line();
}

std::optional<AnswerComparer::Difference> AnswerComparer::finish() {
  if (first_) {
    if (more_ > 0)
      first_->description +=
          fmt::format("; {} differ{}", io::counted(more_, "more case"), more_ == 1 ? "s" : "");
    return first_;
  }
  if ((comparison_.is_exact ? stored_.peek(1) : stored_.peek_token()).empty()) return {};
  return Difference{
      0, fmt::format("expected the end of the answer file after {}, found {}", io::counted(cases_, "case"),
                     io::quote(rest_of_line(stored_, comparison_.is_exact)))};
}

}  // namespace casemill
