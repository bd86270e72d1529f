#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace casemill {

// What a case prints, parsed once. Its text is only ever copied, never used as a format.
class AnswerTemplate {
 public:
  enum class Slot { kText, kCase, kGrundy, kCount, kHeap, kTake, kBefore, kAfter, kPosition };

  struct Piece {
    Slot slot = Slot::kText;
    std::string text;
  };

  static constexpr std::size_t kLongest = 4096;

  AnswerTemplate() = default;
  // Adds the closing newline. Throws std::invalid_argument, with a message for the user.
  explicit AnswerTemplate(std::string_view text);

  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] bool uses(Slot slot) const;
  [[nodiscard]] bool uses_move() const;
  [[nodiscard]] bool is_one_line() const;
  [[nodiscard]] bool is_blank() const;
  // The most bytes that it prints, {position} aside.
  [[nodiscard]] std::size_t longest() const { return longest_; }
  // Its first token, unless a placeholder is part of that.
  [[nodiscard]] std::string_view first_word() const;

 private:
  void append_text(std::string_view text);

  std::vector<Piece> pieces_;
  std::size_t longest_ = 0;
};

}  // namespace casemill
