#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "pipeline/cases/token_values.h"
#include "pipeline/problem/layout.h"
#include "solvers/short_lists.h"

namespace casemill {

// A *plain* case is a flat case (see FlatShape) that is passed in bulk. A batch has at most this many, so
// that its tokens stay in the L1 cache.
inline constexpr std::size_t kPlainBatch = 128;

// Consecutive tokens of a chunk.
struct TokenRun {
  std::size_t first = 0;
  std::size_t size = 1;
};

// Consecutive rounds (iterations) of a repeat that all have the same tokens and line breaks.
struct Rounds {
  struct Column {
    const Step* step = nullptr;
    std::size_t offset = 0;  // The index of the column's first token within a round.
    std::size_t width = 1;
  };

  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t width = 0;     // The number of tokens in one round. At most 64.
  std::uint64_t breaks = 0;  // Bit i is set if token i of a round starts a line.
  std::vector<Column> columns;

  [[nodiscard]] TokenGrid grid(const Column& column) const {
    return {first + column.offset, column.width, count, width};
  }
};

// Callbacks for what a Walker parses in a chunk. A case that spans chunks is split among several visitors.
// Any member may throw Failure, which ends the walk.
//
// Values are passed in bulk when all their tokens match their fields' types. If the visitor rejects a batch,
// the walker passes its values again one at a time, so only that slow path needs to build error messages.
class CaseVisitor {
 public:
  struct Interests {
    bool values = true;                  // If false, lists and repeats are skipped unread.
    bool plain_cases = false;            // Accepts runs of flat cases in bulk.
    bool rounds = false;                 // Accepts runs of rounds in bulk.
    bool empty_rounds = false;           // Also visits the rounds that read no tokens.
    std::size_t longest_run = SIZE_MAX;  // The most tokens to pass in one bulk call.
  };

  explicit CaseVisitor(Interests wanted) : interests(wanted) {}
  virtual ~CaseVisitor() = default;

  // ---- The text, in order. In the strict format, `separator` separates the tokens of `run`, and the
  // cursor's `line_ends` line ends precede it, or one space if that is 0.
  virtual void on_tokens(TokenRun /*run*/, char /*separator*/, FieldType /*type*/) {}
  // Called instead of on_tokens for a line field. `line` points into the chunk's text.
  virtual void on_line(std::string_view /*line*/) {}

  // ---- The parsed values. `index` counts the field's values in this case, from 0. `token` is an index that
  // Walker::offset_of accepts.
  virtual void on_header_end(std::size_t /*last_token*/) {}
  virtual void on_case_count(std::uint64_t /*cases*/, std::size_t /*token*/) {}
  // Called before the first token of a case or of the terminator.
  virtual void on_case_begin(std::size_t /*token*/) {}
  // The length of a list or repeat. Called before its contents, or after them for a zero-terminated repeat.
  virtual void on_length(const Step& /*step*/, std::uint64_t /*length*/) {}
  virtual void on_integer(FieldId /*field*/, Integer /*value*/, std::uint64_t /*index*/,
                          std::size_t /*token*/) {}
  virtual void on_real(FieldId /*field*/, const Real& /*value*/, std::uint64_t /*index*/,
                       std::size_t /*token*/) {}
  virtual void on_text(FieldId /*field*/, std::string_view /*text*/, std::uint64_t /*index*/,
                       std::size_t /*token*/) {}
  virtual void on_case_end(std::size_t /*last_token*/) {}

  // ---- Bulk callbacks. The first two return false to reject a batch, and must then change nothing.
  //
  // Passes values of a list. If they are accepted, on_tokens follows.
  virtual bool on_values(FieldId /*field*/, TokenRun /*run*/, std::uint64_t /*index*/) { return true; }
  // Replaces every other callback for these rounds. The cursor's counts do not include them yet.
  virtual bool on_rounds(const Rounds& /*rounds*/) { return true; }

  // Passes the flat cases after the cursor's current one. Each is given by its list, and its single values
  // come just before that list. Returns how many were accepted. The next case is then passed token by token.
  virtual std::size_t on_plain_cases(std::span<const solvers::Slice> lists) { return lists.size(); }

  const Interests interests;
};

// The interests of a visitor that only checks that every value parses.
inline constexpr CaseVisitor::Interests kParseOnly{.plain_cases = true, .rounds = true};

}  // namespace casemill
