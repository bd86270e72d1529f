#pragma once

#include <string>

#include "io/text/chunk_reader.h"
#include "io/text/token_scanner.h"
#include "io/text/tokenizer.h"
#include "pipeline/cases/case_visitor.h"
#include "pipeline/cases/cursor.h"
#include "pipeline/result/failure.h"

namespace casemill {

// How an input is to be read.
struct Reading {
  const Layout* layout = nullptr;
  const io::Kernel* kernel = &io::available_kernels().front();
  bool ignores_extra = false;  // Tokens after the last case.

  [[nodiscard]] io::ReadOptions options() const {
    return {layout->has_words() ? io::kLongestWord : io::kLongestInteger, layout->accepts_brackets};
  }
};

// Runs a layout's steps over one chunk's tokens. Framing walks each chunk in turn with a visitor that
// wants nothing, to learn the cursor at the next one; the real work then walks them all in parallel.
class Walker {
 public:
  // Everything must outlive the walker.
  Walker(const Reading& reading, const io::TextChunk& chunk, const io::Tokens& tokens, Cursor& cursor)
      : reading_(reading),
        layout_(*reading.layout),
        chunk_(chunk),
        tokens_(tokens),
        cursor_(cursor),
        scanner_(chunk.text) {}

  // Advances the cursor to the end of the chunk. Call it once.
  // Throws Failure, with an offset, at the first fault.
  void walk(CaseVisitor& visitor);

  // ---- For visitors
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const io::TextChunk& chunk() const { return chunk_; }
  [[nodiscard]] const io::Tokens& tokens() const { return tokens_; }
  [[nodiscard]] const Cursor& cursor() const { return cursor_; }
  // Cheap when asked in ascending order.
  [[nodiscard]] std::string_view text_of(std::size_t token) { return scanner_.token(token); }
  [[nodiscard]] std::size_t offset_of(std::size_t token) { return scanner_.offset(token); }

  // A fault at a token, or at the end of the chunk for the one past the last. It names the current case.
  [[nodiscard]] Failure failure_at(std::size_t token, const std::string& message,
                                   Severity severity = Severity::kBadData);

 private:
  struct StepReader;

  [[nodiscard]] bool has_token() const { return at_ < tokens_.size(); }
  [[nodiscard]] std::size_t next_irregular_token();

  void walk_bracketed();
  void read_count();
  void hop_over_plain_cases();
  void begin_case();
  void end_case(std::size_t last_token);

  // These return false when they need a token that the chunk does not have.
  bool read_case();
  bool read_integer(const Step& step);
  bool read_word(const Step& step);
  bool read_list(const Step& step);

  void read_list_values(const Step& step, std::size_t count);
  [[nodiscard]] std::uint64_t enter_repeat(const Step& step);
  void end_round(const Step& step, std::uint64_t& rounds_left);
  void skip_rounds(const Step& step, std::uint64_t& rounds_left);

  [[nodiscard]] Integer integer_at(std::size_t token, bool is_signed, std::string_view what = "an integer");
  [[nodiscard]] std::uint64_t length_of(const Step& step);
  void take(TokenRun run, char separator, bool is_word);
  void report_integer(FieldId field, Integer value, std::uint64_t index, std::size_t token);
  void remember(std::uint64_t amount, std::size_t token);
  void release_held_tokens();
  void expect_end_of_input();
  [[noreturn]] void fail_at_end(const std::string& message) const;

  const Reading& reading_;
  const Layout& layout_;
  const io::TextChunk& chunk_;
  const io::Tokens& tokens_;
  Cursor& cursor_;
  io::TokenScanner scanner_;
  CaseVisitor* visitor_ = nullptr;
  std::size_t at_ = 0;
  std::size_t irregular_seen_ = 0;
};

}  // namespace casemill
