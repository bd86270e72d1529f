#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "io/base/buffer.h"
#include "io/base/file.h"
#include "io/text/bracket_lists.h"
#include "io/text/mapped_window.h"
#include "io/text/text_position.h"
#include "io/text/text_stream.h"
#include "io/text/token_scanner.h"

namespace casemill::io {

// A piece of an input, in UTF-8. It holds whole tokens, each with the separators before it.
struct TextChunk {
  std::string_view text;
  std::uint64_t offset = 0;  // Where `text` starts in the input, not counting a byte-order mark.
  bool is_last = false;
  bool ends_line = false;   // With keeps_lines: `text` is followed by a line end or the end of the file.
  bool had_ctrl_z = false;  // A Ctrl-Z at the end of the file was removed from `text`.
  Encoding encoding = Encoding::kPlain;

  bool is_bracketed = false;
  std::vector<ListEnd> list_ends;
  std::optional<std::string> syntax_fault;  // A bracket syntax error at the end of `text`.

  // `text` points into either `window` or `buffer`.
  std::shared_ptr<const MappedWindow> window;
  Buffer<char> buffer;
  LineCounter lines_before;  // Set only for a stream, which cannot be reread to count lines.
};

struct ReadOptions {
  std::size_t longest_token = kLongestInteger;  // Longer tokens may be split, but still exceed this.
  bool accepts_brackets = false;
  // Cut only at the end of a non-blank line, unless the line is longer than `longest_token`.
  bool keeps_lines = false;
  std::size_t window_size = std::size_t{16} << 20;  // If 0, every file is streamed.
};

// Splits an input into chunks. A regular file is memory-mapped. Pipes, UTF-16, bracketed lists and files that
// cannot be mapped are streamed. Every member throws Error on failure.
//
// Threads: one thread may call `next` while one other thread calls `locate` or `expect_unchanged`.
class ChunkReader {
 public:
  ChunkReader(File file, const ReadOptions& options);
  ChunkReader(const ChunkReader&) = delete;
  ChunkReader& operator=(const ChunkReader&) = delete;

  // Fills `chunk` with about `size` bytes, or with whatever a slow pipe has delivered so far.
  // Requires: the last chunk has not been read yet, and size > 0.
  void next(TextChunk& chunk, std::size_t size);

  // Returns the line and column of chunk.text[offset]. A mapped file is reread up to that point.
  [[nodiscard]] TextPosition locate(const TextChunk& chunk, std::size_t offset);

  // Throws if the file shrank or was rewritten while it was being read.
  void expect_unchanged() const;

  // Requires: the last chunk has been read.
  [[nodiscard]] std::uint64_t size() const;

 private:
  void start_mapping();
  // Returns up to `size` bytes from the current offset. With `may_be_short`, does not wait for a slow pipe.
  std::string_view peek(TextChunk& chunk, std::size_t size, bool may_be_short);
  std::string_view peek_stream(TextChunk& chunk, std::size_t size, bool may_be_short);
  std::size_t find_cut(TextChunk& chunk, std::size_t size);
  [[nodiscard]] std::size_t cut_without_page_fault(std::size_t size) const;
  void stream_from_here();
  void finish_streamed(TextChunk& chunk);

  File file_;
  const FileStatus status_;
  const ReadOptions options_;
  std::uint64_t offset_ = 0;
  Encoding encoding_ = Encoding::kPlain;
  std::optional<bool> is_bracketed_;  // Unknown until the first token.
  bool ended_ = false;                // The latest peek reached the end.

  std::shared_ptr<const MappedWindow> window_;

  std::optional<TextStream> stream_;
  std::string carried_;  // Bytes that were read past the last cut.
  std::size_t buffered_ = 0;
  LineCounter lines_;
  BracketLists brackets_;

  // Where `locate` last stopped, so that the next call can resume there.
  LineCounter located_;
  std::uint64_t located_offset_ = 0;
};

}  // namespace casemill::io
