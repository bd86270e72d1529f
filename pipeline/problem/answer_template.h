#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/expression/expression.h"

namespace casemill {

// The parsed text that a position prints. The text is only copied, and never used as a format string.
class AnswerTemplate {
 public:
  enum class Slot { kText, kExpression, kCase, kGrundy, kCount, kHeap, kTake, kBefore, kAfter, kPosition };
  static constexpr std::array<std::string_view, 10> kSlotNames{
      "", "", "case", "grundy", "count", "heap", "take", "before", "after", "position"};

  // Expressions never refer to the slot of kText, so that slot holds the winner.
  static constexpr Slot kWinnerSlot = Slot::kText;

  struct Segment {
    Slot slot = Slot::kText;
    std::string text;        // Literal text, or the text between a placeholder's braces.
    std::size_t offset = 0;  // The offset of a placeholder's text in the template.
    // Set by compile(). Gives a list that holds the placeholder's value in the rows that print this template,
    // and is empty in other rows. So one evaluation serves a batch with both wins and losses.
    std::optional<Expression> value;

    // Returns whether this is a compiled placeholder whose value is not a single number.
    [[nodiscard]] bool may_print_many_tokens() const { return value && !value->type().parts[0].is_number(); }
  };

  static constexpr std::size_t kLongest = 4096;

  AnswerTemplate() = default;
  // Parses `text` and appends a newline. Throws ExpressionError.
  explicit AnswerTemplate(std::string_view text);

  // Sets Segment::value for every placeholder. In expressions, Slot s has the number `first_slot` + s.
  void compile(expression::Slot first_slot, const std::function<Expression(const Segment&)>& value_of);

  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
  // Returns whether a placeholder is this slot, or is a compiled expression that refers to it.
  [[nodiscard]] bool uses(Slot slot) const { return used_[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] bool uses_move() const { return (used_ >> static_cast<std::size_t>(Slot::kHeap)).any(); }
  [[nodiscard]] bool is_one_line() const;
  [[nodiscard]] bool may_be_blank() const;
  // Returns the most bytes that the template prints, assuming that each placeholder is one number.
  [[nodiscard]] std::size_t longest() const { return longest_; }
  // Returns the first token, or "" if that token includes a placeholder.
  [[nodiscard]] std::string_view first_word() const;

 private:
  void append_text(std::string_view text);
  void append_placeholder(std::string_view text, std::size_t offset);

  std::vector<Segment> segments_;
  std::bitset<kSlotNames.size()> used_;
  std::size_t longest_ = 0;
};

}  // namespace casemill
