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

// What a position prints, parsed once. Its text is only ever copied, never used as a format.
class AnswerTemplate {
 public:
  enum class Slot { kText, kExpression, kCase, kGrundy, kCount, kHeap, kTake, kBefore, kAfter, kPosition };
  static constexpr std::array<std::string_view, 10> kSlotNames{
      "", "", "case", "grundy", "count", "heap", "take", "before", "after", "position"};

  // Expressions have no use for the slot of kText, so it holds who wins.
  static constexpr Slot kWinnerSlot = Slot::kText;

  struct Segment {
    Slot slot = Slot::kText;
    std::string text;        // Of a placeholder: what stands between its braces.
    std::size_t offset = 0;  // Of that, in the template.
    // Once compiled: a list that has the placeholder's value where this template is the one to print, and is
    // empty elsewhere. So one evaluation serves a batch of wins and losses.
    std::optional<Expression> value;

    // Whether it is a placeholder that prints something other than one number, as compiled.
    [[nodiscard]] bool may_print_many_tokens() const { return value && !value->type().parts[0].is_number(); }
  };

  static constexpr std::size_t kLongest = 4096;

  AnswerTemplate() = default;
  // Adds the closing newline. Throws ExpressionError.
  explicit AnswerTemplate(std::string_view text);

  // Gives every placeholder its value. In expressions, the Slot s is number `first_slot` + s.
  void compile(expression::Slot first_slot, const std::function<Expression(const Segment&)>& value_of);

  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
  // Alone, or within a compiled expression.
  [[nodiscard]] bool uses(Slot slot) const { return used_[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] bool uses_move() const { return (used_ >> static_cast<std::size_t>(Slot::kHeap)).any(); }
  [[nodiscard]] bool is_one_line() const;
  [[nodiscard]] bool may_be_blank() const;
  // The most bytes that it prints, where each placeholder is one number.
  [[nodiscard]] std::size_t longest() const { return longest_; }
  // Its first token, unless a placeholder is part of that.
  [[nodiscard]] std::string_view first_word() const;

 private:
  void append_text(std::string_view text);
  void append_placeholder(std::string_view text, std::size_t offset);

  std::vector<Segment> segments_;
  std::bitset<kSlotNames.size()> used_;
  std::size_t longest_ = 0;
};

}  // namespace casemill
