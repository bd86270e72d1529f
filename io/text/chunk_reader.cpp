#include "io/text/chunk_reader.h"

#include <fcntl.h>
#include <unistd.h>

namespace casemill::io {
namespace {

// Windows are aligned to the page cache's huge pages, so that one page fault can map a whole huge page.
constexpr std::uint64_t kWindowAlignment = std::uint64_t{2} << 20;
// A run of separators up to this long stays in one chunk.
constexpr std::size_t kLongestGap = std::size_t{1} << 20;

// Returns the last offset in `text` where a token certainly ends, or 0. It never cuts after a Ctrl-Z, so a
// Ctrl-Z that ends the file is always in the last chunk.
std::size_t last_token_end(std::string_view text, bool is_bracketed) {
  for (std::size_t at = text.size(); at-- > 1;) {
    const char before = text[at - 1];
    // A0 may be the end of a no-break space.
    if (is_space(before) || before == kCtrlZ || before == '\xa0') continue;
    if (is_space(text[at]) || (is_bracketed && (text[at] == ',' || text[at] == ']'))) return at;
    if (static_cast<unsigned char>(before) < 0x80 && separator_at(text, at) > 0) return at;
  }
  return 0;
}

// Returns the last offset in `text` where a non-blank line ends, or 0.
std::size_t last_line_end(std::string_view text) {
  std::size_t line_end = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (text[at] == '\n' || text[at] == '\r') {
      line_end = at;
    } else if (line_end > 0 && !is_space(text[at])) {
      if (text[at] != kCtrlZ) return line_end;
      line_end = 0;
    }
  }
  return 0;
}

// Chooses a cut when no token ends in `text`: before the last token, unless that token is too long anyway.
std::size_t forced_cut(std::string_view text, std::size_t longest_token) {
  std::size_t last_start = 0;
  for (std::size_t end = 0; end < text.size(); end = skip_token(text, last_start))
    last_start = skip_separators(text, end);
  return text.size() - last_start > longest_token ? text.size() : last_start;
}

void drop_closing_ctrl_z(TextChunk& chunk) {
  std::size_t end = chunk.text.size();
  while (end > 0 && is_space(chunk.text[end - 1])) --end;
  chunk.had_ctrl_z = end > 0 && chunk.text[end - 1] == kCtrlZ;
  if (chunk.had_ctrl_z) chunk.text = chunk.text.substr(0, end - 1);
}

}  // namespace

ChunkReader::ChunkReader(File file, const ReadOptions& options)
    : file_(std::move(file)), status_(file_.status()), options_(options) {
  if (!options.accepts_brackets) is_bracketed_ = false;
  if (S_ISFIFO(status_.st_mode)) ::fcntl(file_.descriptor(), F_SETPIPE_SZ, 1 << 20);
  if (options.window_size > 0 && S_ISREG(status_.st_mode) && status_.st_size > 0 &&
      ::lseek(file_.descriptor(), 0, SEEK_CUR) == 0) {
    start_mapping();
  } else {
    stream_.emplace(file_);
  }
}

void ChunkReader::start_mapping() {
  std::array<char, 64> head{};
  std::string_view start(head.data(), file_.read_at(0, head));
  encoding_ = encoding_of(start);
  start.remove_prefix(mark_size(encoding_));
  const std::size_t first = skip_separators(start, 0);
  const bool may_be_bracketed =
      options_.accepts_brackets && (first + 1 >= start.size() || start[first] == '[');
  if (may_be_bracketed || is_utf16(encoding_)) {
    stream_.emplace(file_);
  } else {
    is_bracketed_ = false;
    ::posix_fadvise(file_.descriptor(), 0, 0, POSIX_FADV_SEQUENTIAL);
  }
}

void ChunkReader::next(TextChunk& chunk, std::size_t size) {
  chunk.window.reset();
  chunk.list_ends.clear();
  chunk.syntax_fault.reset();
  chunk.had_ctrl_z = false;
  chunk.offset = offset_;
  buffered_ = carried_.copy(chunk.buffer.reserve(carried_.size()), carried_.size());

  const std::size_t cut = find_cut(chunk, size);
  chunk.is_last = ended_;
  chunk.is_bracketed = is_bracketed_.value_or(false);
  chunk.encoding = encoding_;
  chunk.text = chunk.text.substr(0, cut);
  offset_ += cut;
  if (chunk.is_last) drop_closing_ctrl_z(chunk);
  if (stream_) {
    carried_.assign(chunk.buffer.data() + cut, buffered_ - cut);
    finish_streamed(chunk);
  } else {
    chunk.window = window_;
    if (chunk.is_last) window_.reset();
  }
}

std::size_t ChunkReader::find_cut(TextChunk& chunk, std::size_t size) {
  for (bool may_be_short = true;; may_be_short = false) {
    const std::string_view text = chunk.text = peek(chunk, size, may_be_short);
    if (!is_bracketed_.has_value()) {
      // A final byte C2 is inconclusive, since it may be half of a no-break space.
      if (const std::size_t first = skip_separators(text, 0);
          first < text.size() && text.substr(first) != "\xc2") {
        is_bracketed_ = text[first] == '[';
      }
    }
    chunk.ends_line = true;
    if (ended_) return text.size();
    if (const std::size_t cut = options_.keeps_lines ? last_line_end(text) : 0) return cut;
    chunk.ends_line = false;
    const bool is_too_long = text.size() > options_.longest_token + kLongestGap;
    if (!options_.keeps_lines || is_too_long) {
      if (const std::size_t cut = stream_ ? 0 : cut_without_page_fault(text.size())) return cut;
      if (const std::size_t cut = last_token_end(text, is_bracketed_.value_or(false))) return cut;
    }
    if (is_too_long) return forced_cut(text, options_.longest_token);
    size = std::max(size, 2 * text.size());
  }
}

// Finds the cut with a small read, not through the mapping. Cutting is serial, and a page fault takes three
// times as long.
std::size_t ChunkReader::cut_without_page_fault(std::size_t size) const {
  std::array<char, 64> tail;
  if (size < tail.size()) return 0;
  const std::size_t start = size - tail.size();
  const std::size_t end =
      last_token_end({tail.data(), file_.read_at(mark_size(encoding_) + offset_ + start, tail)}, false);
  return end == 0 ? 0 : start + end;
}

std::string_view ChunkReader::peek(TextChunk& chunk, std::size_t size, bool may_be_short) {
  if (stream_) return peek_stream(chunk, size, may_be_short);

  const std::uint64_t file_size = status_.st_size;
  const std::uint64_t begin = mark_size(encoding_) + offset_;
  const std::uint64_t end = std::min(begin + size, file_size);
  if (!window_ || end > window_->offset() + window_->bytes().size()) {
    const std::uint64_t start = begin / kWindowAlignment * kWindowAlignment;
    window_ = MappedWindow::map(file_, start,
                                std::min(std::max(start + options_.window_size, end), file_size) - start);
    if (!window_) {
      stream_from_here();
      return peek_stream(chunk, size, may_be_short);
    }
  }
  ended_ = end == file_size;
  return window_->bytes().substr(begin - window_->offset(), end - begin);
}

std::string_view ChunkReader::peek_stream(TextChunk& chunk, std::size_t size, bool may_be_short) {
  size = std::max(size, buffered_ + 1);
  char* const text = chunk.buffer.reserve(size, buffered_);
  while (buffered_ < size) {
    const std::size_t added = stream_->read({text + buffered_, size - buffered_});
    buffered_ += added;
    ended_ = added == 0;
    if (ended_) break;
    // Waiting for more would hold back answers that can be given now.
    const bool is_slow = !S_ISREG(status_.st_mode) && !file_.is_ready();
    if (is_slow && (may_be_short || is_space(text[buffered_ - 1]))) break;
  }
  if (stream_->encoding() != Encoding::kPlain) encoding_ = stream_->encoding();
  return {text, buffered_};
}

void ChunkReader::stream_from_here() {
  const std::uint64_t mark = mark_size(encoding_);
  read_range(file_, mark, mark + offset_, [&](std::string_view text) { lines_.advance(text); });
  if (::lseek(file_.descriptor(), static_cast<off_t>(mark + offset_), SEEK_SET) < 0)
    throw SystemError("read", file_.name());
  stream_.emplace(file_, false);
}

void ChunkReader::finish_streamed(TextChunk& chunk) {
  if (chunk.is_bracketed) {
    if (auto fault =
            brackets_.blank({chunk.buffer.data(), chunk.text.size()}, chunk.is_last, chunk.list_ends)) {
      chunk.text = chunk.text.substr(0, fault->offset);
      chunk.syntax_fault = std::move(fault->message);
      chunk.is_last = true;
    }
  }
  chunk.lines_before = lines_;
  if (!chunk.is_last) lines_.advance(chunk.text);
}

TextPosition ChunkReader::locate(const TextChunk& chunk, std::size_t offset) {
  if (!chunk.window) {
    LineCounter lines = chunk.lines_before;
    lines.advance(chunk.text.substr(0, offset));
    return lines.position();
  }
  const std::uint64_t target = chunk.offset + offset;
  if (target < located_offset_) {
    located_ = {};
    located_offset_ = 0;
  }
  const std::uint64_t mark = mark_size(chunk.encoding);
  read_range(file_, mark + located_offset_, mark + target,
             [&](std::string_view text) { located_.advance(text); });
  located_offset_ = target;
  return located_.position();
}

void ChunkReader::expect_unchanged() const { io::expect_unchanged(status_, file_); }

std::uint64_t ChunkReader::size() const {
  return std::max<std::uint64_t>(S_ISREG(status_.st_mode) ? status_.st_size : 0,
                                 stream_ ? stream_->bytes_read() : 0);
}

}  // namespace casemill::io
