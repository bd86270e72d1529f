#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "pipeline/problem/layout.h"
#include "solvers/short_lists.h"

namespace casemill {

// The most plain cases passed at once: few enough that their tokens stay in the first-level cache.
inline constexpr std::size_t kPlainBatch = 128;

// Consecutive tokens of a chunk.
struct TokenRun {
  std::size_t first = 0;
  std::size_t size = 1;
};

// Hears what a Walker finds in a chunk. A case that spans chunks is heard in parts, by several visitors.
// Any member may throw Failure, which ends the walk.
class CaseVisitor {
 public:
  struct Interests {
    bool values = true;        // Without it, lists and repeats are skipped unread.
    bool plain_cases = false;  // Takes runs of flat cases in bulk.
  };

  explicit CaseVisitor(Interests wanted) : interests(wanted) {}
  virtual ~CaseVisitor() = default;

  // ---- The text, in order. In the strict form the walker's cursor says how many line ends precede `run`
  // (none means a space), and its tokens are parted by `separator`.
  virtual void on_tokens(TokenRun /*run*/, char /*separator*/, bool /*is_word*/) {}

  // ---- Its meaning. `index` counts the field's values in this case, from 0.
  virtual void on_case_count(std::uint64_t /*cases*/, std::size_t /*token*/) {}
  // Precedes the first token of a case or of the terminator.
  virtual void on_case_begin(std::size_t /*token*/) {}
  virtual void on_integer(FieldId /*field*/, Integer /*value*/, std::uint64_t /*index*/,
                          std::size_t /*token*/) {}
  // Unsigned values of a list.
  virtual void on_integers(FieldId /*field*/, TokenRun /*run*/, std::uint64_t /*index*/) {}
  virtual void on_word(FieldId /*field*/, std::string_view /*word*/, std::size_t /*token*/) {}
  virtual void on_case_end(std::size_t /*last_token*/) {}

  // Whole flat cases of unsigned integers, each given by its list, which its header precedes. The first is
  // the one after the cursor's. Returns how many it took; the next is then heard token by token.
  virtual std::size_t on_plain_cases(std::span<const solvers::Slice> lists) { return lists.size(); }

  const Interests interests;
};

}  // namespace casemill
