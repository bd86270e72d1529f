#include "pipeline/answers/comparison.h"

#include <fmt/format.h>

#include "io/base/ascii.h"
#include "io/base/quoting.h"

namespace casemill {
namespace {

using io::OutputReader;

// Two blocks of this size and their squeezed copies fit in the L2 cache.
constexpr std::size_t kLargestBlock = 1 << 14;
constexpr std::size_t kSmallestBlock = 2 * io::kSqueezeStep;
// If every number differs slightly, the fast paths always fail, so they are not retried at every token.
constexpr int kTokensBetweenTries = 32;

std::string_view next_block(OutputReader& reader, std::size_t size) {
  return reader.peek(size).substr(0, size);
}

std::size_t common_prefix(std::string_view a, std::string_view b) {
  const std::size_t size = std::min(a.size(), b.size());
  if (a.substr(0, size) == b.substr(0, size)) return size;
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

// Skips the common prefix. With `stays_between_tokens`, stops after the last whitespace in that prefix.
void skip_identical(OutputReader& expected, OutputReader& found, bool stays_between_tokens) {
  for (std::size_t same = kLargestBlock, skipped = 1; same == kLargestBlock && skipped > 0;) {
    const std::string_view ours = next_block(expected, kLargestBlock);
    skipped = same = common_prefix(ours, next_block(found, kLargestBlock));
    while (stays_between_tokens && skipped > 0 && !io::is_space(ours[skipped - 1])) --skipped;
    expected.consume(skipped);
    found.consume(skipped);
  }
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, io::to_lower, io::to_lower);
}

// Returns the next piece of a token that is too long to buffer, and whether more of the token follows.
std::pair<std::string_view, bool> piece_of_token(OutputReader& reader) {
  const std::string_view text = next_block(reader, OutputReader::kLongestPiece + 1);
  const std::string_view token(text.begin(), std::ranges::find_if(text, io::is_space));
  return {token.substr(0, OutputReader::kLongestPiece), token.size() > OutputReader::kLongestPiece};
}

// Quotes the next token or, for an exact comparison, the part of the line around the difference.
std::string quote_difference(OutputReader& reader, bool is_exact) {
  std::string text(is_exact ? reader.look_back() : "");
  text.erase(0, text.rfind('\n') + 1);
  text += is_exact ? reader.peek_line(true) : reader.peek_token();
  return text.empty() ? "the end of the output" : io::quote(text);
}

}  // namespace

bool Comparison::accepts(std::string_view expected, std::string_view found) const {
  return expected == found || (ignores_case && equals_ignoring_case(expected, found)) ||
         (tolerance && (!keeps_integers_exact || expected.find('.') != std::string_view::npos) &&
          tolerance->allows(expected, found));
}

bool Comparer::skip_matching(OutputReader& expected, OutputReader& found) {
  for (;;) {
    skip_identical(expected, found, !comparison_.is_exact);
    if (comparison_.is_exact) return expected.peek(1).empty();
    skip_spacing_differences(expected, found);
    for (int token = 0; token < kTokensBetweenTries; ++token) {
      if (!skip_token(expected, found)) return expected.peek_token().empty();
    }
  }
}

// Skips text that differs only in spacing, or in letter case if case is ignored. Blocks start small because
// the next difference may be near, and double while they match.
void Comparer::skip_spacing_differences(OutputReader& expected, OutputReader& found) {
  const auto squeeze = [&](io::SqueezedText& squeezed, OutputReader& reader, std::size_t size) {
    const std::span copy = squeezed.squeeze(next_block(reader, size), io::available_kernels().front());
    if (comparison_.ignores_case) std::ranges::transform(copy, copy.begin(), io::to_lower);
    return std::string_view(copy.data(), copy.size());
  };
  for (std::size_t size = kSmallestBlock;; size = std::min(2 * size, kLargestBlock)) {
    const std::string_view ours = squeeze(ours_, expected, size);
    const std::string_view theirs = squeeze(theirs_, found, size);
    const std::size_t same = common_prefix(ours, theirs);
    const std::size_t last_space = ours.substr(0, same).rfind(' ');
    if (last_space != std::string_view::npos) {
      expected.consume(ours_.source_of(last_space));
      found.consume(theirs_.source_of(last_space));
    }
    if (same < std::min(ours.size(), theirs.size())) return;
    if (last_space == std::string_view::npos && (same == 0 || size == kLargestBlock)) return;
  }
}

// Returns false at a difference, or at the end of `expected`.
bool Comparer::skip_token(OutputReader& expected, OutputReader& found) const {
  const std::string_view ours = expected.peek_token();
  const std::string_view theirs = found.peek_token();
  if (std::max(ours.size(), theirs.size()) < OutputReader::kLongestPiece) {
    if (ours.empty() || !comparison_.accepts(ours, theirs)) return false;
    expected.consume(ours.size());
    found.consume(theirs.size());
    return true;
  }
  // The tolerance does not apply here, because a piece of a long token is not a whole number.
  for (bool goes_on = true; goes_on;) {
    const auto [our_piece, ours_goes_on] = piece_of_token(expected);
    const auto [their_piece, theirs_goes_on] = piece_of_token(found);
    const bool is_same = our_piece == their_piece ||
                         (comparison_.ignores_case && equals_ignoring_case(our_piece, their_piece));
    if (!is_same || ours_goes_on != theirs_goes_on) return false;
    expected.consume(our_piece.size());
    found.consume(their_piece.size());
    goes_on = ours_goes_on;
  }
  return true;
}

std::optional<Mismatch> compare_outputs(OutputReader& expected, OutputReader& found,
                                        const Comparison& comparison) {
  const bool all_agreed = Comparer(comparison).skip_matching(expected, found);
  const bool found_ended = (comparison.is_exact ? found.peek(1) : found.peek_token()).empty();
  if (all_agreed && found_ended) return {};
  return Mismatch{fmt::format("expected {}, found {}", quote_difference(expected, comparison.is_exact),
                              quote_difference(found, comparison.is_exact)),
                  expected.offset(), found.offset(), found_ended};
}

std::optional<Mismatch> compare_outputs(io::File expected, io::File found, const Comparison& comparison) {
  OutputReader ours(std::move(expected));
  OutputReader theirs(std::move(found));
  return compare_outputs(ours, theirs, comparison);
}

}  // namespace casemill
