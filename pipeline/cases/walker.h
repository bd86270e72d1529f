#pragma once

#include <string>

#include "io/text/chunk_reader.h"
#include "io/text/token_scanner.h"
#include "io/text/tokenizer.h"
#include "pipeline/cases/case_visitor.h"
#include "pipeline/cases/cursor.h"
#include "pipeline/cases/flat_cases.h"
#include "pipeline/result/failure.h"

namespace casemill {

// Options for parsing an input.
struct Reading {
  const Layout* layout = nullptr;
  const io::Kernel* kernel = &io::available_kernels().front();
  bool ignores_extra = false;  // Allow tokens after the last case.

  [[nodiscard]] io::ReadOptions options() const {
    return {layout->has_text() ? io::kLongestWord : io::kLongestInteger, layout->accepts_brackets,
            layout->has_lines()};
  }
  void tokenize(const io::TextChunk& chunk, io::Tokens& tokens) const {
    tokens.read(chunk.text, *kernel, layout->has_text());
  }
};

// Parses one chunk's tokens by running a layout's steps. Each chunk is walked twice. The serial framing stage
// skips the values and only computes the next chunk's cursor. Then the chunks are fully parsed in parallel.
class Walker {
 public:
  // All arguments must outlive the walker. `trails` is an optional speed-up.
  Walker(const Reading& reading, const io::TextChunk& chunk, const io::Tokens& tokens, Cursor& cursor,
         const SpeculativeCases* trails = nullptr)
      : reading_(reading),
        layout_(*reading.layout),
        chunk_(chunk),
        tokens_(tokens),
        trails_(trails),
        cursor_(cursor),
        scanner_(chunk.text) {}

  // Parses to the end of the chunk. Call it only once. Throws Failure, with an offset, at the first error.
  void walk(CaseVisitor& visitor);

  // ---- For visitors
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const io::Kernel& kernel() const { return *reading_.kernel; }
  [[nodiscard]] const io::TextChunk& chunk() const { return chunk_; }
  [[nodiscard]] const io::Tokens& tokens() const { return tokens_; }
  [[nodiscard]] const Cursor& cursor() const { return cursor_; }
  [[nodiscard]] std::size_t next_token() const { return at_; }
  // If the tokens have no stored offsets, these two are cheap only when called in ascending order.
  [[nodiscard]] std::string_view text_of(std::size_t token) {
    if (!tokens_.has_offsets()) return scanner_.token(token);
    return {chunk_.text.data() + tokens_.begin_of(token), tokens_.end_of(token) - tokens_.begin_of(token)};
  }
  [[nodiscard]] std::size_t offset_of(std::size_t token) {
    return tokens_.has_offsets() && token < tokens_.size() ? tokens_.begin_of(token) : scanner_.offset(token);
  }

  // Makes a Failure at a token, naming the current case. The index past the last token means the chunk's end.
  [[nodiscard]] Failure failure_at(std::size_t token, const std::string& message,
                                   Severity severity = Severity::kBadData);
  // Evaluates a length or bound from the cursor's values. `role` names the expression in an error message.
  [[nodiscard]] Integer evaluate(const Expression& expression, std::string_view role, std::size_t token);

  // ---- For run_steps
  bool on_field(const Step& step) {
    return step.kind == Step::Kind::kList ? read_list(step) : read_value(step);
  }
  void on_line_end() { ++cursor_.line_ends; }
  [[nodiscard]] std::uint64_t on_repeat(const Step& repeat);
  [[nodiscard]] bool on_exit(const Step& repeat);
  void on_round_end(const Step& next, std::uint64_t& rounds_left);

 private:
  [[nodiscard]] bool has_token() const { return at_ < tokens_.size(); }

  // ---- walker.cpp
  void walk_bracketed();
  void read_header();
  void read_count();
  bool read_case();
  void read_plain_cases();
  [[nodiscard]] std::span<const solvers::Slice> next_plain_cases(std::span<solvers::Slice> room);
  [[nodiscard]] std::size_t count_valid_cases(std::span<const solvers::Slice> lists) const;
  [[nodiscard]] std::optional<std::size_t> start_of_case() const;
  void begin_case(std::size_t token);
  void end_case(std::size_t last_token);
  void expect_end_of_input();
  [[noreturn]] void fail_at_end(const std::string& message) const;

  // ---- walker_fields.cpp. A read_ function returns false if the chunk runs out of tokens.
  bool read_value(const Step& step);
  bool read_list(const Step& step);
  void read_list_values(const Step& step, std::size_t count);
  void read_integer(const Step& step);
  void read_real(const Step& step);
  void read_text(FieldId field, std::string_view text, std::size_t token);
  [[nodiscard]] Integer integer_at(std::size_t token, bool is_signed, std::string_view what = "an integer");
  [[nodiscard]] std::uint64_t length_of(const Step& step);
  // Passes the tokens to the visitor, and advances past them.
  void take(TokenRun run, char separator, FieldType type);
  // Returns true if the value is held back, because its line may still turn out to be a terminator.
  bool hold(bool is_zero, std::uint64_t index, std::string_view text = {});
  void report_integer(FieldId field, Integer value, std::uint64_t index, std::size_t token);
  // Adds to the game's set of moves. See Layout::remembered.
  void remember(std::uint64_t amount, std::size_t token);

  // ---- walker_lines.cpp
  bool read_line(const Step& step);
  [[nodiscard]] std::optional<std::string_view> next_line(bool may_be_empty) const;

  // ---- walker_repeats.cpp
  void skip_empty_rounds(std::uint64_t& rounds_left);
  void take_rounds_in_bulk(const Step& next, std::uint64_t& rounds_left);
  [[nodiscard]] bool plan_rounds(const Step& next);
  [[nodiscard]] std::size_t count_valid_rounds(const Step& repeat, std::size_t most) const;

  const Reading& reading_;
  const Layout& layout_;
  const io::TextChunk& chunk_;
  const io::Tokens& tokens_;
  const SpeculativeCases* const trails_;
  Cursor& cursor_;
  io::TokenScanner scanner_;
  CaseVisitor* visitor_ = nullptr;

  std::size_t at_ = 0;              // The next token.
  std::size_t latest_ = 0;          // The last token or line read, or else the case's first token.
  std::size_t line_end_ = 0;        // The offset at which the last line field ended.
  std::size_t stepwise_until_ = 0;  // The visitor rejected the batch that ends before this token.
  std::uint64_t empty_rounds_ = 0;
  Rounds rounds_;
  std::span<const solvers::Slice> trail_;  // The rest of the current trail, cached to avoid a search.
};

}  // namespace casemill
