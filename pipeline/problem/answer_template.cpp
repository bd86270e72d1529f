#include "pipeline/problem/answer_template.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "io/base/ascii.h"
#include "io/base/wording.h"
#include "io/text/token_scanner.h"

namespace casemill {
namespace {

// In the order of Slot, after kText.
constexpr std::array<std::string_view, 8> kPlaceholders{"case", "grundy", "count", "heap",
                                                        "take", "before", "after", "position"};
constexpr std::size_t kLongestNumber = 40;

}  // namespace

AnswerTemplate::AnswerTemplate(std::string_view text) {
  if (text.size() > kLongest)
    throw std::invalid_argument("an answer's text is longer than " + io::counted(kLongest, "byte"));
  while (!text.empty()) {
    if (text.starts_with("{{") || text.starts_with("}}")) {
      append_text(text.substr(0, 1));
      text.remove_prefix(2);
    } else if (text.starts_with('{')) {
      const std::size_t close = text.find('}');
      if (close == std::string_view::npos)
        throw std::invalid_argument(R"(a "{" is never closed; write "{{" to print one)");
      const std::string_view name = text.substr(1, close - 1);
      const auto* const known = std::ranges::find(kPlaceholders, name);
      if (known == kPlaceholders.end())
        throw std::invalid_argument(io::unknown("placeholder", name, kPlaceholders));
      pieces_.push_back({static_cast<Slot>(1 + (known - kPlaceholders.begin())), {}});
      longest_ += kLongestNumber;
      text.remove_prefix(close + 1);
    } else if (text.starts_with('}')) {
      throw std::invalid_argument(R"(a "}" closes nothing; write "}}" to print one)");
    } else {
      append_text(text.substr(0, 1));
      text.remove_prefix(1);
    }
  }
  append_text("\n");
}

void AnswerTemplate::append_text(std::string_view text) {
  if (pieces_.empty() || pieces_.back().slot != Slot::kText) pieces_.emplace_back();
  pieces_.back().text += text;
  longest_ += text.size();
}

bool AnswerTemplate::uses(Slot slot) const { return std::ranges::count(pieces_, slot, &Piece::slot) > 0; }

bool AnswerTemplate::uses_move() const {
  return std::ranges::any_of(pieces_, [](const Piece& piece) { return piece.slot >= Slot::kHeap; });
}

bool AnswerTemplate::is_blank() const {
  return std::ranges::all_of(pieces_, [](const Piece& piece) {
    return piece.slot == Slot::kText && io::trimmed(piece.text).empty();
  });
}

bool AnswerTemplate::is_one_line() const {
  std::ptrdiff_t lines = 0;
  for (const Piece& piece : pieces_) lines += std::ranges::count(piece.text, '\n');
  return lines == 1;
}

std::string_view AnswerTemplate::first_word() const {
  if (pieces_.empty()) return {};
  const std::string_view text = pieces_.front().text;
  const std::string_view word = io::TokenScanner(text).token(0);
  return word.end() == text.end() ? std::string_view() : word;
}

}  // namespace casemill
