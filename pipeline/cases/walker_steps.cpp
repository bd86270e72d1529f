// The steps within a case.
#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/cases/walker.h"

namespace casemill {
namespace {

using Kind = Step::Kind;

// Far more blank lines than any file holds, and far from overflow.
constexpr std::uint64_t kManyLineEnds = std::uint64_t{1} << 24;

}  // namespace

struct Walker::StepReader {
  Walker& walker;

  [[nodiscard]] bool on_field(const Step& step) const {
    return step.kind == Kind::kInteger ? walker.read_integer(step)
           : step.kind == Kind::kWord  ? walker.read_word(step)
                                       : walker.read_list(step);
  }
  void on_line_end() const { ++walker.cursor_.line_ends; }
  [[nodiscard]] std::uint64_t on_repeat(const Step& step) const { return walker.enter_repeat(step); }
  void on_round_end(const Step& step, std::uint64_t& rounds_left) const {
    walker.end_round(step, rounds_left);
  }
};

bool Walker::read_case() {
  const StepReader reader{*this};
  const std::span steps = layout_.steps;
  if (cursor_.may_be_terminator &&
      !run_steps(steps.first(layout_.terminator_steps), cursor_.position, reader))
    return false;
  // Any value but 0 would have ruled the terminator out by now.
  if (cursor_.may_be_terminator) {
    cursor_.phase = Cursor::Phase::kAfterCases;
    --cursor_.case_number;
    return true;
  }
  if (!run_steps(steps, cursor_.position, reader)) return false;
  end_case(at_ - 1);
  return true;
}

bool Walker::read_integer(const Step& step) {
  if (!has_token()) return false;
  const std::size_t token = at_;
  const Integer value = integer_at(token, layout_.fields[step.field].is_signed);
  take({token}, step.one_per_line ? '\n' : ' ', false);
  const std::uint64_t index = cursor_.counts[step.field]++;
  if (cursor_.may_be_terminator && value != 0) release_held_tokens();
  cursor_.values[step.field] = value;
  if (cursor_.may_be_terminator) {
    cursor_.held.push_back({cursor_.position.step, index});
  } else {
    report_integer(step.field, value, index, token);
  }
  return true;
}

bool Walker::read_word(const Step& step) {
  if (!has_token()) return false;
  const std::size_t token = at_;
  const std::string_view word = visitor_->interests.values || cursor_.may_be_terminator ? text_of(token) : "";
  if (word.size() > io::kLongestWord)
    throw failure_at(token, "expected a word, found a token longer than 16 MiB");
  if (word.find('\0') != std::string_view::npos)
    throw failure_at(token, "expected a word, found a NUL byte in " + io::quote(word));
  take({token}, ' ', true);
  ++cursor_.counts[step.field];
  if (cursor_.may_be_terminator) {
    cursor_.held.push_back({cursor_.position.step, 0, std::string(word)});
  } else {
    visitor_->on_word(step.field, word, token);
  }
  return true;
}

bool Walker::read_list(const Step& step) {
  if (!cursor_.in_list) cursor_.list_left = cursor_.list_size = length_of(step);
  cursor_.in_list = true;
  for (; cursor_.may_be_terminator && cursor_.list_left > 0 && has_token(); --cursor_.list_left)
    read_integer(step);
  const std::size_t count = std::min<std::uint64_t>(cursor_.list_left, tokens_.size() - at_);
  read_list_values(step, count);
  cursor_.list_left -= count;
  cursor_.in_list = cursor_.list_left > 0;
  return !cursor_.in_list;
}

void Walker::read_list_values(const Step& step, std::size_t count) {
  for (const std::size_t end = at_ + count; at_ < end;) {
    const TokenRun run{at_, (visitor_->interests.values ? std::min(end, next_irregular_token()) : end) - at_};
    if (run.size == 0 || layout_.remembered == step.field) {
      read_integer(step);
      continue;
    }
    take(run, step.one_per_line ? '\n' : ' ', false);
    const std::uint64_t index =
        std::exchange(cursor_.counts[step.field], cursor_.counts[step.field] + run.size);
    visitor_->on_integers(step.field, run, index);
  }
}

std::uint64_t Walker::enter_repeat(const Step& step) {
  const std::uint64_t rounds = length_of(step);
  if (rounds > 0) cursor_.round_starts.push_back({cursor_.tokens, cursor_.line_ends});
  return rounds;
}

void Walker::end_round(const Step& step, std::uint64_t& rounds_left) {
  Cursor::RoundStart& start = cursor_.round_starts.back();
  if (start.tokens == cursor_.tokens) {
    // The other rounds would read nothing either, however many the input claims.
    const std::uint64_t lines = std::min(cursor_.line_ends - start.line_ends, kManyLineEnds);
    cursor_.line_ends += std::min(lines * std::min(rounds_left, kManyLineEnds), kManyLineEnds);
    rounds_left = 0;
  }
  if (rounds_left == 0) return cursor_.round_starts.pop_back();
  if (!visitor_->interests.values) skip_rounds(step, rounds_left);
  start = {cursor_.tokens, cursor_.line_ends};
}

// Jumps over rounds of a fixed number of tokens. The chunk's last whole round is still read step by step,
// which brings the cursor's values up to date for the next chunk.
void Walker::skip_rounds(const Step& step, std::uint64_t& rounds_left) {
  if (step.round_tokens == 0 || cursor_.may_be_terminator || layout_.remembered) return;
  const std::uint64_t rounds =
      std::max<std::uint64_t>(std::min(rounds_left, (tokens_.size() - at_) / step.round_tokens), 1) - 1;
  for (std::size_t index = step.partner + 1; index < cursor_.position.step; ++index) {
    const Step& skipped = layout_.steps[index];
    if (skipped.kind == Kind::kLineEnd) continue;
    cursor_.counts[skipped.field] += rounds * (skipped.kind == Kind::kList ? length_of(skipped) : 1);
  }
  at_ += rounds * step.round_tokens;
  rounds_left -= rounds;
}

Integer Walker::integer_at(std::size_t token, bool is_signed, std::string_view what) {
  if (token != next_irregular_token()) return tokens_[token];
  const std::string_view text = text_of(token);
  const io::Number number = io::parse_number(text);
  std::string found = io::quote(text);
  switch (number.kind) {
    case io::Number::Kind::kNegative:
      if (is_signed) return -Integer{number.magnitude};
      found += ", which is negative";
      break;
    case io::Number::Kind::kOverflow:
      found += ", which overflows: the largest value is 18446744073709551615";
      break;
    case io::Number::Kind::kTooLong:
      found += fmt::format(", which is longer than {} bytes", io::kLongestInteger);
      break;
    default:
      if (text.find('\0') != std::string_view::npos) found += ", which holds a NUL byte";
  }
  throw failure_at(token, fmt::format("expected {}, found {}", what, found));
}

std::uint64_t Walker::length_of(const Step& step) {
  const Integer length = step.length.evaluate(cursor_.values);
  if (length >= 0 && length <= UINT64_MAX) return static_cast<std::uint64_t>(length);
  throw failure_at(at_ - 1, length < 0
                                ? fmt::format("the length {} is negative: {}", step.length.text, length)
                                : fmt::format("the length {} overflows", step.length.text));
}

void Walker::take(TokenRun run, char separator, bool is_word) {
  visitor_->on_tokens(run, separator, is_word);
  at_ += run.size;
  cursor_.tokens += run.size;
  cursor_.line_ends = separator == '\n' ? 1 : 0;
}

void Walker::report_integer(FieldId field, Integer value, std::uint64_t index, std::size_t token) {
  if (layout_.remembered == field) remember(static_cast<std::uint64_t>(value), token);
  visitor_->on_integer(field, value, index, token);
}

void Walker::remember(std::uint64_t amount, std::size_t token) {
  if (amount == 0) throw failure_at(token, "a move must take something, but the set holds 0");
  if (cursor_.remembered.size() == kLargestSet) {
    throw failure_at(token, fmt::format("a set may list at most {} amounts", kLargestSet),
                     Severity::kJobNotDone);
  }
  cursor_.remembered.push_back(amount);
}

// Reports the zeros and words that were held back while their line could still be the terminator. They may
// lie in earlier chunks, so all are placed at the value that ruled it out.
void Walker::release_held_tokens() {
  cursor_.may_be_terminator = false;
  for (const Cursor::HeldToken& held : std::exchange(cursor_.held, {})) {
    const Step& step = layout_.steps[held.step];
    if (step.kind == Kind::kWord) {
      visitor_->on_word(step.field, held.word, at_ - 1);
    } else {
      report_integer(step.field, 0, held.index, at_ - 1);
    }
  }
}

}  // namespace casemill
