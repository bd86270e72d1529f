// Signs, reals, words and gaps. Needs only the tokenizer, so that it can be built for another processor.
#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "io/text/gaps.h"

namespace casemill::io {
namespace {

std::string random_token(std::mt19937_64& random, std::string_view kinds) {
  const auto digits = [&](std::size_t most) {
    std::string text(1 + random() % most, '0');
    for (char& digit : text) digit = random() % 4 == 0 ? '0' : static_cast<char>('0' + random() % 10);
    return text;
  };
  const std::string sign = random() % 2 == 0 ? "-" : "";
  switch (kinds[random() % kinds.size()]) {
    case 's': return sign + std::to_string(1 + (random() >> (32 + random() % 32)));
    case 'l': return sign + std::to_string(1 + (random() >> 1));
    case 'i': return sign + digits(22);
    case 'r': return sign + digits(random() % 2 == 0 ? 2 : 12) + '.' + digits(random() % 2 == 0 ? 2 : 19);
    default: break;
  }
  std::string token = digits(random() % 2 == 0 ? 3 : 24);
  for (auto changes = 1 + random() % 2; changes > 0; --changes)
    token[random() % token.size()] = "-.-.+e/:x\x01\xe9"[random() % 11];
  return token;
}

// Some have a single token of another kind, or a byte that sends all to scalar code.
std::string random_text(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const std::string_view kinds = std::array{"s", "sl", "i", "r", "w", "slirw"}[seed % 6];
  const std::size_t odd_gap_odds = seed % 5 == 0 ? 3 : 300;
  std::string text;
  for (const std::size_t size = random() % (seed % 2 == 0 ? 150 : 9000); text.size() < size;) {
    text += random_token(random, random() % 1500 == 0 ? "iw" : kinds);
    text += random() % odd_gap_odds == 0 ? std::array{"  ", "\r\n", "\t", "\n\n", " \n"}[random() % 5]
            : random() % 8 == 0          ? "\n"
                                         : " ";
  }
  if (seed % 23 == 0 && !text.empty()) text[random() % text.size()] = seed % 2 == 0 ? '\0' : '\xa0';
  return text.substr(std::min<std::size_t>(random() % 3, text.size()), text.size() - random() % 3);
}

ClassifiedToken classify_by_definition(const std::string& token) {
  static const std::regex kNumber("(-?)([0-9]+)(?:\\.([0-9]+))?");
  std::smatch parts;
  if (!std::regex_match(token, parts, kNumber)) return {0, Form::kIrregular};
  const std::string digits = parts.str(2) + parts.str(3);
  const Number number = parse_number(digits);
  const bool is_negative = parts.length(1) > 0;
  const bool has_needless_zero = parts.length(2) > 1 && digits[0] == '0';
  if (number.kind != Number::Kind::kUnsigned || (parts[3].matched && digits.size() > 18) ||
      (is_negative && (number.magnitude == 0 || has_needless_zero)))
    return {0, Form::kIrregular};
  return {number.magnitude, static_cast<std::uint8_t>((is_negative ? Form::kNegative : 0) | parts.length(3))};
}

TEST(Forms, TheScalarClassifierMatchesTheDefinition) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 10'000; ++trial) {
    const std::string token = random_token(random, "irw");
    const ClassifiedToken expected = classify_by_definition(token);
    ASSERT_EQ(classify_token(token).form, expected.form) << token;
    ASSERT_EQ(classify_token(token).magnitude, expected.magnitude) << token;
  }
}

void expect_kernels_to_agree(const std::string& text, bool needs_offsets) {
  const std::vector<char> exact(text.begin(), text.end());  // So that a sanitizer sees a read past the end.
  Tokens expected;
  expected.read(text, available_kernels().back(), true);
  for (const Kernel& kernel : available_kernels()) {
    Tokens found;
    found.read({exact.data(), exact.size()}, kernel, needs_offsets);
    ASSERT_EQ(found.size(), expected.size()) << kernel.name;
    for (std::size_t i = 0; i < found.size(); ++i) {
      const bool is_placed = !found.has_offsets() || (found.begin_of(i) == expected.begin_of(i) &&
                                                      found.end_of(i) == expected.end_of(i));
      ASSERT_TRUE(is_placed && found[i] == expected[i] && found.form(i) == expected.form(i))
          << kernel.name << ": " << TokenScanner(text).token(i);
    }
  }
}

TEST(Forms, EveryKernelGivesTheScalarOnesTokens) {
  for (std::uint64_t seed = 0; seed < 1200; ++seed) {
    SCOPED_TRACE(seed);
    expect_kernels_to_agree(random_text(seed), seed % 7 == 0);
  }
}

// Reals with equal decimals have a quicker method, which one changed byte must be enough to leave.
TEST(Forms, EveryKernelAgreesOnRealsWithEqualDecimals) {
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const auto digits = [&](std::size_t count) {
      std::string text(count, '0');
      for (char& digit : text) digit = "0000123456789"[random() % 13];
      return text;
    };
    const std::size_t decimals = 1 + seed % 15;
    const std::size_t most_whole_digits = 1 + random() % (17 - decimals);
    std::string text;
    while (text.size() < 600)
      text += (random() % 2 == 0 ? "-" : "") + digits(1 + random() % most_whole_digits) + '.' +
              digits(decimals) + ' ';
    if (seed % 4 != 0) text[random() % text.size()] = "-./:0 7+,"[random() % 9];
    expect_kernels_to_agree(text, seed % 7 == 0);
  }
}

TEST(Forms, AnEmptyViewHasNoTokens) {
  for (const Kernel& kernel : available_kernels()) {
    Tokens tokens;
    tokens.read({}, kernel, true);
    EXPECT_EQ(tokens.size(), 0U);
  }
}

TEST(Gaps, EveryKernelMatchesTheDefinition) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const std::string text = random_text(seed);
    for (const Kernel& kernel : available_kernels()) {
      Tokens tokens;
      tokens.read(text, kernel, true);
      Gaps gaps;
      gaps.read(text, tokens, kernel);
      std::size_t spaced = 0;  // Tokens in a row that follow one space.
      for (std::size_t i = tokens.size(); i-- > 0;) {
        const std::size_t begin = tokens.begin_of(i);
        const bool may_be_usual =
            i > 0 && begin == tokens.end_of(i - 1) + 1 && (text[begin] != '0' || !is_digit(text[begin + 1]));
        spaced = may_be_usual && text[begin - 1] == ' ' ? spaced + 1 : 0;
        ASSERT_TRUE(gaps.offset_of(i) == begin &&
                    gaps.is_usual(i, 1) == (may_be_usual && text[begin - 1] == '\n') &&
                    gaps.count_strict(i, tokens.size() - i, 0, 1 + i % 64) == spaced)
            << kernel.name << ", seed " << seed << ", token " << i;
      }
    }
  }
}

TEST(Letters, EveryKernelFindsEveryStranger) {
  const std::string members = "~.#0aZ ";
  AsciiSet set{};
  add_members(members, set);
  for (const Kernel& kernel : available_kernels()) {
    for (std::size_t byte = 0; byte < 256; ++byte) {
      std::string text(100, '#');
      text[byte % 100] = static_cast<char>(byte);
      ASSERT_EQ(kernel.find_nonmember(text, set), std::min(text.find_first_not_of(members), text.size()))
          << kernel.name << byte;
    }
  }
}

}  // namespace
}  // namespace casemill::io
