// The walk from case to case. The steps within a case are in walker_steps.cpp.
#include "pipeline/cases/walker.h"

#include <fmt/format.h>

#include <array>

#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill {
namespace {

using Phase = Cursor::Phase;
using solvers::Slice;

// Lists the cases from `at` on that end before `limit`. This loop is the serial part of a run: for a bare
// length, one load and one addition a case.
template <bool kBareLength, class T>
std::size_t hop(std::span<const T> tokens, std::size_t at, std::size_t limit, FlatShape shape,
                bool stops_at_zero, std::span<Slice> lists) {
  std::size_t found = 0;
  for (; found < lists.size() && at + shape.header < limit; ++found) {
    const std::uint64_t number = tokens[at + shape.length_at];
    const std::uint64_t length = kBareLength ? number : number * shape.scale + shape.offset;
    const std::size_t first = at + shape.header;
    if (length >= limit - first || (stops_at_zero && tokens[at] == 0)) break;
    if (!kBareLength && shape.scale != 0 && number > UINT32_MAX) break;
    lists[found] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(length)};
    at = first + length;
  }
  return found;
}

}  // namespace

void Walker::walk(CaseVisitor& visitor) {
  visitor_ = &visitor;
  if (chunk_.is_bracketed) return walk_bracketed();
  if (cursor_.phase == Phase::kBeforeCount && has_token()) read_count();
  while (cursor_.phase == Phase::kBetweenCases || cursor_.phase == Phase::kInCase) {
    if (cursor_.phase == Phase::kBetweenCases) {
      if (layout_.flat && visitor.interests.plain_cases) hop_over_plain_cases();
      if (cursor_.case_number == cursor_.declared_cases) cursor_.phase = Phase::kAfterCases;
      if (cursor_.phase == Phase::kAfterCases || !has_token()) break;
      begin_case();
    }
    if (!read_case()) break;
  }
  if (cursor_.phase == Phase::kAfterCases && has_token() && !reading_.ignores_extra) {
    const std::string place =
        layout_.framing == Framing::kZero ? "the terminator" : io::counted(cursor_.case_number, "case");
    throw failure_at(
        at_, fmt::format("expected the end of the file after {}, found {}", place, io::quote(text_of(at_))));
  }
  if (chunk_.is_last) expect_end_of_input();
  cursor_.remembered.share();
}

void Walker::walk_bracketed() {
  const Step& list = *std::ranges::find(layout_.steps, Step::Kind::kList, &Step::kind);
  const auto read_up_to = [&](std::size_t end) {
    if (cursor_.phase != Phase::kInCase) begin_case();
    cursor_.may_be_terminator = false;
    read_list_values(list, end - at_);
  };
  if (cursor_.phase == Phase::kBeforeCount) cursor_.phase = Phase::kBetweenCases;
  for (const io::ListEnd end : chunk_.list_ends) {
    read_up_to(end.tokens_before);
    const std::size_t bracket = io::TokenScanner::index_at(end.offset);
    cursor_.values[0] = cursor_.counts[list.field];
    visitor_->on_integer(0, cursor_.values[0], 0, bracket);
    end_case(bracket);
  }
  if (has_token()) read_up_to(tokens_.size());
  if (chunk_.syntax_fault) {
    if (cursor_.phase != Phase::kInCase) begin_case();
    throw failure_at(tokens_.size(), *chunk_.syntax_fault);
  }
}

void Walker::read_count() {
  cursor_.declared_cases = static_cast<std::uint64_t>(integer_at(at_, false, "the number of cases"));
  take({at_}, ' ', false);
  visitor_->on_case_count(cursor_.declared_cases, at_ - 1);
  cursor_.line_ends = 1;
  cursor_.phase = Phase::kBetweenCases;
}

// Hopping updates only the cursor's case number. So the chunk's last case is read step by step, which brings
// the rest of the cursor up to date for the next chunk.
void Walker::hop_over_plain_cases() {
  const FlatShape shape = *layout_.flat;
  const std::size_t limit = next_irregular_token();
  const bool stops_at_zero = layout_.framing == Framing::kZero;
  std::array<Slice, kPlainBatch> batch;
  for (std::size_t taken = kPlainBatch; taken == kPlainBatch;) {
    const auto room = std::span(batch).first(
        std::min<std::uint64_t>(kPlainBatch, cursor_.declared_cases - cursor_.case_number));
    const std::size_t found = tokens_.visit([&](auto tokens) {
      return shape.scale == 1 && shape.offset == 0
                 ? hop<true>(tokens, at_, limit, shape, stops_at_zero, room)
                 : hop<false>(tokens, at_, limit, shape, stops_at_zero, room);
    });
    taken = found > 0 ? visitor_->on_plain_cases(room.first(found)) : 0;
    if (taken > 0) at_ = batch[taken - 1].first + batch[taken - 1].size;
    cursor_.case_number += taken;
  }
}

void Walker::begin_case() {
  cursor_.phase = Phase::kInCase;
  ++cursor_.case_number;
  cursor_.position.step = 0;
  std::ranges::fill(cursor_.counts, 0);
  cursor_.remembered.clear();
  cursor_.may_be_terminator = layout_.framing == Framing::kZero;
  visitor_->on_case_begin(at_);
}

void Walker::end_case(std::size_t last_token) {
  visitor_->on_case_end(last_token);
  cursor_.phase = Phase::kBetweenCases;
}

std::size_t Walker::next_irregular_token() {
  const auto irregular = tokens_.irregular();
  while (irregular_seen_ < irregular.size() && irregular[irregular_seen_] < at_) ++irregular_seen_;
  return irregular_seen_ < irregular.size() ? irregular[irregular_seen_] : tokens_.size();
}

void Walker::expect_end_of_input() {
  if (cursor_.phase == Phase::kBeforeCount)
    fail_at_end("expected the number of cases, but the file is empty");
  if (cursor_.phase == Phase::kInCase) {
    const Field& field = layout_.fields[layout_.steps[cursor_.position.step].field];
    if (cursor_.in_list) {
      fail_at_end(fmt::format("case {} declares {}, but the file ends after {}", cursor_.case_number,
                              io::counted(cursor_.list_size, "value"),
                              cursor_.list_size - cursor_.list_left));
    }
    fail_at_end(fmt::format("case {}: expected {} for \"{}\", but the file ends", cursor_.case_number,
                            field.is_word ? "a word" : "an integer", field.name));
  }
  if (cursor_.phase == Phase::kAfterCases || layout_.framing == Framing::kEndOfFile) return;
  if (cursor_.case_number == 0 && layout_.framing != Framing::kCount)
    fail_at_end("expected a case, but the file is empty");
  if (layout_.framing == Framing::kZero) return;
  fail_at_end(fmt::format("expected {}, but the file ends after {}",
                          io::counted(cursor_.declared_cases, "case"), cursor_.case_number));
}

void Walker::fail_at_end(const std::string& message) const {
  const bool before_cases = cursor_.phase == Phase::kBeforeCount;
  Failure failure(Severity::kBadData, message, before_cases ? 0 : cursor_.whole_cases() + 1);
  failure.offset = chunk_.text.size();
  throw Failure(failure);
}

Failure Walker::failure_at(std::size_t token, const std::string& message, Severity severity) {
  const std::uint64_t case_number = cursor_.phase == Phase::kInCase ? cursor_.case_number : 0;
  Failure failure(severity, case_number > 0 ? fmt::format("case {}: {}", case_number, message) : message,
                  case_number);
  failure.offset = offset_of(token);
  return failure;
}

}  // namespace casemill
