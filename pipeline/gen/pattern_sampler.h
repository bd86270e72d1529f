#pragma once

#include <string>
#include <vector>

#include "pipeline/gen/random.h"
#include "pipeline/problem/field.h"

namespace casemill {

// Draws texts from a field's pattern. RE2 does not show its parse, so this reads groups, choices and repeats
// itself, and asks RE2 which printable characters each class holds. It may misread a rare construct, so its
// texts must be matched before they are used.
class PatternSampler {
 public:
  // A length that stands for "any".
  static constexpr std::size_t kUnlimitedLength = std::size_t{1} << 31;

  // Requires: the field has a pattern.
  explicit PatternSampler(const Field& field);

  [[nodiscard]] std::size_t shortest() const { return root_.shortest; }
  [[nodiscard]] std::size_t longest() const { return root_.longest; }

  // Of that length, if the pattern readily allows.
  [[nodiscard]] std::string draw(std::size_t length, Random& random) const;

 private:
  struct Part {
    enum class Kind { kLetter, kSequence, kChoice, kRepeat };

    Kind kind = Kind::kSequence;
    std::vector<std::string> letters;
    std::vector<Part> parts;
    std::size_t fewest = 0;  // Of a repeat's rounds.
    std::size_t most = 0;
    std::size_t shortest = 0;  // kUnlimitedLength if nothing can be drawn from it.
    std::size_t longest = 0;
  };
  class Parser;

  static void append(const Part& part, std::size_t length, Random& random, std::string& text);
  static void append_rounds(const Part& repeat, std::size_t length, Random& random, std::string& text);

  Part root_;
};

}  // namespace casemill
