#pragma once

// What a problem's input looks like: its fields, their limits, and a case as one list of read steps.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/expression/expression.h"

namespace casemill {

inline constexpr std::size_t kMostFields = 256;
inline constexpr std::size_t kDeepestRepeat = 8;
inline constexpr std::size_t kLongestTerminator = 4096;
inline constexpr std::size_t kLargestSet = std::size_t{1} << 20;

// Either end may be unknown.
struct Bounds {
  std::optional<Expression> low;
  std::optional<Expression> high;
};

// Fields are numbered in the order in which a case reads them.
struct Field {
  std::string name;
  bool is_word = false;
  bool is_array = false;  // Written with a length, as in a[n].
  // The repeats around it, outermost first, by the order in which they open.
  std::vector<std::size_t> repeats;

  Bounds bounds;  // Of a word: its length.
  bool is_signed = false;
  std::optional<Integer> total;
  std::string letters;
  bool needs_nonzero = false;

  [[nodiscard]] bool is_list() const { return is_array || !repeats.empty(); }
  // Whether a place inside `outer_repeats` can name this field and mean one integer.
  [[nodiscard]] bool is_integer_within(const std::vector<std::size_t>& outer_repeats) const;
};

struct Step {
  enum class Kind { kInteger, kWord, kList, kLineEnd, kRepeat, kNext };

  Kind kind = Kind::kLineEnd;
  FieldId field = 0;
  Expression length;          // Of a list, or how often to repeat.
  bool one_per_line = false;  // Of a list.
  std::size_t partner = 0;    // A repeat's kNext, and the other way round.
  // Of a kNext: the tokens in every round, or 0 if that varies.
  std::uint64_t round_tokens = 0;
};

// A case that is some integers and then at most one list, whose length is linear in one of them. Framing
// hops over such cases without running the steps.
struct FlatShape {
  std::uint32_t header = 0;  // The integers, which are fields 0 to header - 1.
  std::uint32_t length_at = 0;
  std::int64_t scale = 0;
  std::int64_t offset = 0;
};

enum class Framing { kCount, kFixed, kEndOfFile, kZero };

struct Layout {
  Framing framing = Framing::kCount;
  std::uint64_t fixed_cases = 1;
  Bounds case_bounds;

  std::vector<Field> fields;
  std::vector<Step> steps;
  std::optional<FlatShape> flat;
  bool accepts_brackets = false;

  // Under kZero: the steps that read the terminator, and its text.
  std::size_t terminator_steps = 0;
  std::string terminator;

  // A list that later steps depend on as a whole, and so travels with the cursor: a game's set.
  std::optional<FieldId> remembered;

  [[nodiscard]] bool has_words() const;
  // What precedes and follows `cases` cases to make a whole input.
  [[nodiscard]] std::string opening(std::uint64_t cases) const;
  [[nodiscard]] const std::string& closing() const { return terminator; }
  // The empty lines with which every case starts.
  [[nodiscard]] std::string leading_line_ends() const;
};

}  // namespace casemill
