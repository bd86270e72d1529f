#pragma once

#include <string>
#include <vector>

#include "pipeline/gen/random.h"
#include "pipeline/problem/field.h"

namespace casemill {

// Generates strings that match a field's pattern. RE2 does not expose its syntax tree, so this class parses
// groups, alternatives and repetitions itself, and asks RE2 which printable characters each class contains.
// It may misparse rare syntax, so the caller must check each string against the pattern.
class PatternSampler {
 public:
  static constexpr std::size_t kUnlimitedLength = std::size_t{1} << 31;

  // Requires: the field has a pattern.
  explicit PatternSampler(const Field& field);

  [[nodiscard]] std::size_t shortest() const { return root_.shortest; }
  [[nodiscard]] std::size_t longest() const { return root_.longest; }

  // Returns a string of the given length, or of a nearby length if the pattern makes that hard.
  [[nodiscard]] std::string draw(std::size_t length, Random& random) const;

 private:
  struct Part {
    enum class Kind { kLetter, kSequence, kChoice, kRepeat };

    Kind kind = Kind::kSequence;
    std::vector<std::string> letters;
    std::vector<Part> parts;
    std::size_t fewest = 0;  // The bounds on the number of repetitions.
    std::size_t most = 0;
    std::size_t shortest = 0;  // kUnlimitedLength if this part can produce no string.
    std::size_t longest = 0;
  };
  class Parser;

  static void append(const Part& part, std::size_t length, Random& random, std::string& text);
  static void append_rounds(const Part& repeat, std::size_t length, Random& random, std::string& text);

  Part root_;
};

}  // namespace casemill
