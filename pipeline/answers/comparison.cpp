#include "pipeline/answers/comparison.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "io/base/quoting.h"
#include "io/text/token_scanner.h"

namespace casemill {
namespace {

constexpr std::size_t kComparedBlock = 1 << 15;

std::optional<double> finite_number(std::string_view token) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (error != std::errc{} || end != token.data() + token.size() || !std::isfinite(value)) return {};
  return value;
}

// Skips what is the same byte for byte, up to its last separator (or line end, with `whole_lines`).
// Returns how many bytes were the same beyond that.
std::size_t skip_identical(io::OutputReader& expected, io::OutputReader& found, bool whole_lines) {
  for (;;) {
    const std::string_view ours = expected.peek(kComparedBlock).substr(0, kComparedBlock);
    const std::string_view theirs = found.peek(kComparedBlock).substr(0, kComparedBlock);
    const std::size_t same =
        ours == theirs ? ours.size() : std::ranges::mismatch(ours, theirs).in1 - ours.begin();
    std::size_t skipped = ours.substr(0, same).find_last_of(whole_lines ? "\n" : " \n") + 1;
    if (whole_lines && skipped == 0 && same == kComparedBlock) skipped = same;
    expected.consume(skipped);
    found.consume(skipped);
    if (same < kComparedBlock || skipped == 0) return same - skipped;
  }
}

std::string describe(std::string_view expected, std::string_view found) {
  const auto show = [](std::string_view text) {
    return text.empty() ? "the end of the output" : io::quote(text);
  };
  return fmt::format("expected {}, found {}", show(expected), show(found));
}

bool token_goes_on(io::OutputReader& reader) {
  const std::string_view text = reader.peek(2);
  return !text.empty() && io::separator_at(text, 0) == 0;
}

std::optional<Mismatch> compare_bytes(io::OutputReader& expected, io::OutputReader& found) {
  constexpr std::size_t kContext = 16;
  const std::size_t same = skip_identical(expected, found, true);
  if (expected.peek(same + 1).size() == same && found.peek(same + 1).size() == same) return {};
  const bool found_ended = found.peek(same + 1).size() == same;
  for (io::OutputReader* reader : {&expected, &found}) reader->consume(same - std::min(same, kContext));
  return {
      {describe(rest_of_line(expected, true), rest_of_line(found, true)), expected.offset(), found_ended}};
}

}  // namespace

bool Comparison::accepts_loosely(std::string_view expected, std::string_view found) const {
  if (ignores_case && io::lower_case(expected) == io::lower_case(found)) return true;
  const auto wanted = finite_number(expected);
  const auto given = finite_number(found);
  if (!tolerance || !wanted || !given) return false;
  // The slack lets an error of exactly the tolerance pass, whichever way the decimals were rounded.
  return std::abs(*wanted - *given) <= *tolerance * (1 + 1e-9) * std::max(1.0, std::abs(*wanted));
}

std::string_view rest_of_line(io::OutputReader& reader, bool keeps_end) {
  constexpr std::size_t kEnough = 64;
  const std::string_view text = reader.peek(kEnough).substr(0, kEnough);
  const std::size_t end = text.find_first_of(keeps_end ? "\n" : "\r\n");
  return end == std::string_view::npos ? text : text.substr(0, end + (keeps_end ? 1 : 0));
}

std::optional<Mismatch> compare_outputs(io::OutputReader& expected, io::OutputReader& found,
                                        const Comparison& comparison) {
  if (comparison.is_exact) return compare_bytes(expected, found);
  // Texts that differ in their spacing would otherwise try the quick way in vain for every token.
  constexpr int kTokensBetweenTries = 64;
  for (;;) {
    skip_identical(expected, found, false);
    for (int token = 0; token < kTokensBetweenTries; ++token) {
      const std::string_view ours = expected.peek_token();
      const std::string_view theirs = found.peek_token();
      if (!comparison.accepts(ours, theirs))
        return {{describe(ours, theirs), expected.offset(), theirs.empty()}};
      if (ours.empty()) return {};
      expected.consume(ours.size());
      found.consume(theirs.size());
      if (ours.size() == io::OutputReader::kLongestPiece && token_goes_on(expected) != token_goes_on(found)) {
        return {{describe(rest_of_line(expected, false), rest_of_line(found, false)), expected.offset()}};
      }
    }
  }
}

std::optional<Mismatch> compare_outputs(io::File expected, io::File found, const Comparison& comparison) {
  io::OutputReader ours(std::move(expected), comparison.is_exact);
  io::OutputReader theirs(std::move(found), comparison.is_exact);
  return compare_outputs(ours, theirs, comparison);
}

}  // namespace casemill
