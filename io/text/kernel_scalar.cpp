#include "io/text/kernel.h"
#include "io/text/token_scanner.h"

namespace casemill::io {

void classify_bytewise(std::string_view text, ClassifiedTokens& tokens) {
  tokens.count = 0;
  for (std::size_t begin = skip_separators(text, 0); begin < text.size(); ++tokens.count) {
    const std::size_t end = skip_token(text, begin);
    const std::string_view token = text.substr(begin, end - begin);
    const auto [magnitude, form] = classify_token(token);
    tokens.edges[2 * tokens.count] = static_cast<std::uint32_t>(begin);
    tokens.edges[2 * tokens.count + 1] = static_cast<std::uint32_t>(end);
    tokens.magnitudes[tokens.count] = magnitude;
    tokens.forms[tokens.count] =
        token.find('\0') == std::string_view::npos ? form : form | Form::kInvalidWord;
    begin = skip_separators(text, end);
  }
}

void scan_gaps_bytewise(std::string_view text, const GapBits& bits) {
  const auto set = [](std::uint64_t* words, std::size_t bit) {
    words[bit / 64] |= std::uint64_t{1} << bit % 64;
  };
  for (std::size_t token = 0, end = 0;; ++token) {
    const std::size_t begin = skip_separators(text, end);
    if (begin == text.size()) return;
    const std::string_view gap = text.substr(end, begin - end);
    const bool has_leading_zero = text[begin] == '0' && begin + 1 < text.size() && is_digit(text[begin + 1]);
    set(bits.starts, begin);
    if (gap.ends_with('\n')) set(bits.breaks, token);
    if (token == 0 || (gap != " " && gap != "\n") || has_leading_zero) set(bits.suspects, token);
    end = skip_token(text, begin);
  }
}

void add_members(std::string_view members, AsciiSet& set) {
  for (const unsigned char member : members) set[member % 16] |= static_cast<std::uint8_t>(1 << member / 16);
}

std::size_t find_nonmember_bytewise(std::string_view text, const AsciiSet& set) {
  const auto is_member = [&](unsigned char byte) { return (set[byte % 16] >> byte / 16 & 1) != 0; };
  std::size_t at = 0;
  while (at < text.size() && is_member(text[at])) ++at;
  return at;
}

void squeeze_bytewise(std::string_view text, char* copy, std::uint32_t* sizes) {
  std::uint32_t size = 0;
  bool after_space = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool space = is_space(text[at]);
    copy[size] = space ? ' ' : text[at];
    size += space && after_space ? 0 : 1;
    after_space = space;
    sizes[at / kSqueezeStep] = size;
  }
}

std::uint64_t count_line_ends_bytewise(std::string_view text, bool after_cr) {
  std::uint64_t count = 0;
  for (const char byte : text) {
    count += byte == '\r' || (byte == '\n' && !after_cr) ? 1 : 0;
    after_cr = byte == '\r';
  }
  return count;
}

}  // namespace casemill::io
