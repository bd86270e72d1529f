#include "pipeline/answers/answer_comparer.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/answers/stored_answer.h"

namespace casemill {
namespace {

// An answer is quoted from its start, unless more than this many bytes precede the difference.
constexpr std::size_t kQuotedLead = 24;

// If the game's answers may contain a no-break space, those in the stored answer must not become spaces.
io::Leniency leniency_for(const GameSpec& game, const Comparison& comparison) {
  const auto prints_one = [](const AnswerTemplate* lines) {
    return std::ranges::any_of(lines->segments(), [](const auto& segment) {
      return segment.text.find('\xa0') != std::string::npos;
    });
  };
  const bool keeps_them =
      std::ranges::any_of(game.answers(), prints_one) || game.join.find('\xa0') != std::string::npos;
  return keeps_them && !comparison.is_exact ? io::Leniency::kEncoding : leniency_for_stored(comparison);
}

// Quotes the stored answer. `lead` is the part that matched, and `rest` is empty at the end of the file.
std::string describe_stored(std::string_view lead, std::string_view rest) {
  if (!rest.empty()) return io::quote(std::string(lead).append(rest));
  return (lead.empty() ? "" : io::quote(lead) + " and then ") + "the end of the answer file";
}

}  // namespace

AnswerComparer::AnswerComparer(io::File stored, const GameSpec& game, const Comparison& comparison)
    : stored_name_(stored.name()),
      stored_(std::move(stored), leniency_for(game, comparison)),
      comparison_(comparison),
      delimiter_(AnswerDelimiter::of(game, comparison)),
      comparer_(comparison) {}

void AnswerComparer::compare(const AnswerText& answers) {
  cases_ += answers.cases();
  io::OutputReader ours(answers.text());
  for (std::size_t index = 0; !comparer_.skip_matching(ours, stored_); ++index) {
    const char* const difference = answers.text().data() + ours.offset();
    while (answers.text_of(index).end() <= difference) ++index;
    const std::string_view answer = answers.text_of(index);
    const std::string_view rest(difference, answer.end());
    record(answers.first_case() + index, answer, answer.size() - rest.size());
    // Skip both readers to the next answer, so that one wrong case does not make all later cases differ.
    ours.consume(rest.size());
    delimiter_.skip_answer(stored_, answers.first_case() + index, comparison_, rest);
  }
}

void AnswerComparer::record(std::uint64_t case_number, std::string_view answer, std::size_t agreed) {
  if (first_) {
    ++more_;
    return;
  }
  const std::size_t from = agreed > kQuotedLead ? agreed : 0;
  const std::string_view lead = answer.substr(from, agreed - from);
  const std::string_view rest = stored_.peek_line(comparison_.is_exact);
  if (!comparison_.is_exact) answer.remove_suffix(1);
  first_ = {case_number, fmt::format("expected {}, found {}", io::quote(answer.substr(from)),
                                     describe_stored(lead, rest))};
}

std::optional<AnswerComparer::Difference> AnswerComparer::finish(FileResult& result) {
  if (first_) {
    if (more_ > 0)
      first_->description +=
          fmt::format("; {} differ{}", io::counted(more_, "more case"), more_ == 1 ? "s" : "");
    return first_;
  }
  if ((comparison_.is_exact ? stored_.peek(1) : stored_.peek_token()).empty()) {
    if (!stored_.oddity().empty())
      result.warnings.push_back(leniency_warning(stored_name_, stored_.oddity()));
    return {};
  }
  return Difference{
      0, fmt::format("expected the end of the answer file after {}, found {}", io::counted(cases_, "case"),
                     io::quote(stored_.peek_line(comparison_.is_exact)))};
}

}  // namespace casemill
