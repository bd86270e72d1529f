#include "pipeline/answers/comparison.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gmpxx.h>

#include <random>

#include "pipeline/answers/answer_map.h"

namespace casemill::testing {
namespace {

using Words = std::vector<std::string>;

io::File file_of(std::string_view text) { return io::File::in_memory(text, "text"); }

struct Text {
  Words words;
  std::string bytes;
  std::vector<std::uint64_t> starts;  // Of each word, and then the end.
};

// One gap in `rarity` is not a single space.
Text spaced_out(Words words, std::uint64_t rarity, std::mt19937_64& random) {
  Text text{std::move(words)};
  for (const std::string& word : text.words) {
    if (random() % rarity == 0)
      text.bytes.append(random() % 4000 == 0 ? 70'000 : random() % 3, "\t\n\v\f\r "[random() % 6]);
    text.starts.push_back(text.bytes.size());
    text.bytes.append(word).append(" ");
  }
  if (random() % 2 == 0 && !text.bytes.empty()) text.bytes.pop_back();
  text.starts.push_back(text.bytes.size());
  return text;
}

Words random_words(std::mt19937_64& random) {
  const Words pool{"1", "1.0", "1.004", "22", "yes", "YES", "\xa0", "123456789012345678"};
  Words words(random() % 2 == 0 ? random() % 40 : random() % 30'000);
  for (std::string& word : words) word = pool[random() % pool.size()];
  for (std::uint64_t left = words.empty() ? 0 : random() % 3; left > 0; --left)
    words[random() % words.size()].assign((std::size_t{1} << (14 + random() % 4)) + random() % 3 - 1, 'x');
  return words;
}

void mutate(Words& words, std::mt19937_64& random) {
  if (words.empty()) words.emplace_back("1");
  const auto word = random() % 3 == 0 ? std::ranges::max_element(words, {}, &std::string::size)
                    : random() % 4 == 0
                        ? words.end() - 1
                        : words.begin() + static_cast<std::ptrdiff_t>(random() % words.size());
  switch (random() % 6) {
    case 0: words.erase(word); break;
    case 1: words.insert(word + 1, "22"); break;
    case 2: *word += word->back(); break;
    case 3: word->back() = static_cast<char>(std::toupper(static_cast<unsigned char>(word->back()))); break;
    case 4: std::ranges::replace(words, std::string("1.0"), std::string("1.004")); break;
    default: word->resize((word->size() + 1) / 2);
  }
}

// The place of the first pair of words that differ, or nothing.
std::optional<std::size_t> first_difference(const Words& expected, const Words& found,
                                            const Comparison& mode) {
  const auto plain = [&](std::string word) {
    if (mode.tolerance && word.size() < 10 && (word == "1" || word.starts_with("1.")))
      return std::string("1");
    for (char& byte : word)
      byte = mode.ignores_case && byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
    return word;
  };
  const auto [ours, theirs] = std::ranges::mismatch(
      expected, found,
      [&](const std::string& a, const std::string& b) { return a == b || plain(a) == plain(b); });
  if (ours == expected.end() && theirs == found.end()) return {};
  return ours - expected.begin();
}

void expect_as_by_words(const Text& expected, const Text& found, const Comparison& mode) {
  const auto mismatch = compare_outputs(file_of(expected.bytes), file_of(found.bytes), mode);
  const auto place = first_difference(expected.words, found.words, mode);
  ASSERT_EQ(mismatch.has_value(), place.has_value());
  if (!place) return;
  EXPECT_EQ(mismatch->found_ended, *place == found.words.size());
  // In a very long word, the offset may be that of a later piece.
  for (const auto& [text, offset] :
       {std::pair{&expected, mismatch->expected_offset}, {&found, mismatch->found_offset}}) {
    const std::size_t size = *place < text->words.size() ? text->words[*place].size() : 0;
    EXPECT_GE(offset, text->starts[*place]);
    EXPECT_LE(offset, text->starts[*place] + (size > io::OutputReader::kLongestPiece ? size : 0));
  }
}

void expect_as_by_bytes(const std::string& expected, const std::string& found) {
  const auto mismatch = compare_outputs(file_of(expected), file_of(found), {.is_exact = true});
  ASSERT_EQ(mismatch.has_value(), expected != found);
  if (!mismatch) return;
  EXPECT_EQ(mismatch->expected_offset, std::ranges::mismatch(expected, found).in1 - expected.begin());
}

TEST(CompareOutputs, MatchesListsOfWordsOnLongTextsInEveryMode) {
  const Tolerance tolerance("0.01");
  for (std::uint64_t seed = 0; seed < 160 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    Words words = random_words(random);
    const std::uint64_t rarity = std::array<std::uint64_t, 3>{1, 3000, UINT64_MAX}[seed % 3];
    const Text expected = spaced_out(words, rarity, random);
    for (std::uint64_t left = random() % 3; left > 0; --left) mutate(words, random);
    const Text found = spaced_out(words, rarity, random);
    for (const Comparison& mode :
         {Comparison{}, Comparison{.ignores_case = true}, Comparison{.tolerance = tolerance},
          Comparison{.ignores_case = true, .tolerance = tolerance}})
      expect_as_by_words(expected, found, mode);
    expect_as_by_bytes(expected.bytes, found.bytes);
  }
}

// A decimal as a whole number of units of 10^-60, so that arithmetic on it is exact.
using Units = mpz_class;
constexpr unsigned kPlaces = 60;

Units ten_to(std::uint64_t exponent) { return Units('1' + std::string(exponent, '0')); }

Units random_decimal(std::mt19937_64& random, unsigned most_digits, unsigned highest_power) {
  const Units digits = Units(random()) % ten_to(1 + random() % most_digits);
  return digits * ten_to(kPlaces + highest_power - random() % 26);
}

std::string spell(const Units& units, std::mt19937_64& random) {
  std::string digits = Units(abs(units)).get_str();
  digits.insert(0, kPlaces + 1 - std::min<std::size_t>(digits.size(), kPlaces), '0');
  const std::size_t places = random() % 2 == 0 ? kPlaces : random() % (kPlaces + 1);
  digits.insert(digits.size() - places, ".");
  const char* const sign = units < 0 ? "-" : random() % 4 == 0 ? "+" : "";
  return sign + digits + (places == kPlaces ? "" : fmt::format("e-{}", kPlaces - places));
}

TEST(Tolerance, MatchesExactArithmeticAtAndAroundTheBound) {
  const Units one = ten_to(kPlaces);
  for (std::uint64_t seed = 0; seed < 3'000; ++seed) {
    std::mt19937_64 random(seed);
    const Units tolerance = random_decimal(random, 2, 0);
    const Units expected = random_decimal(random, 19, 3) * (random() % 2 == 0 ? 1 : -1);
    const Units relative = seed % 2 == 0 ? tolerance : random_decimal(random, 2, 0);
    const Units bound = std::max<Units>(tolerance, relative * abs(expected) / one);
    const Units nudge = ten_to(random() % 70) * (static_cast<int>(random() % 3) - 1);
    const Units found = expected + (bound + nudge) * (random() % 2 == 0 ? 1 : -1);
    const Words texts{spell(tolerance, random), spell(expected, random), spell(found, random),
                      spell(relative, random)};
    ASSERT_EQ(Tolerance(texts[0], texts[3]).allows(texts[1], texts[2]), abs(found - expected) <= bound)
        << ::testing::PrintToString(texts);
  }
}

TEST(Tolerance, KnowsNumbersBeyondDoublesAndNothingElse) {
  const Tolerance tolerance("1e-6");
  EXPECT_TRUE(tolerance.allows("1e400", "1.000001e400"));
  EXPECT_FALSE(tolerance.allows("1e400", "1.0000011e400"));
  EXPECT_TRUE(tolerance.allows("1e-6", "1e-999999999"));
  EXPECT_FALSE(tolerance.allows("1e-6", "-1e-999999999"));
  for (const std::string_view other :
       {"", ".", "-", "nan", "inf", "0x0", "0e", "e0", "0.0.0", "+-0", "--0", "0,0"})
    EXPECT_FALSE(tolerance.allows("0", other) || tolerance.allows(other, "0")) << other;
}

TEST(AnswerMap, FindsEachAnswerWhereItWasWritten) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    std::mt19937_64 random(seed);
    const bool has_labels = seed % 3 == 0;
    const std::uint64_t cases = 2 + random() % (seed < 6 ? 5 : 6000);
    std::string output;
    std::vector<std::uint64_t> starts{0};
    for (std::uint64_t number = 1; number <= cases; ++number) {
      if (has_labels) output += fmt::format("Case #{}: {}", number, random() % 2 == 0 ? "\n" : "");
      for (std::uint64_t lines = has_labels ? 1 + random() % 3 : seed % 3; lines > 0; --lines)
        output += fmt::format("{}{}", random(), std::array{"\n", "\r\n", " \n\n"}[random() % 3]);
      starts.push_back(output.size());
    }
    EXPECT_EQ(AnswerMap(file_of(output), cases).is_known(), seed % 3 != 2);
    AnswerMap map(file_of(output), cases, AnswerMap::Lines::kEqualPerCase);
    ASSERT_TRUE(map.is_known());
    EXPECT_EQ(map.has_labels(), has_labels);
    for (int question = 0; question < 20; ++question) {
      const std::uint64_t number = 1 + random() % cases;
      ASSERT_EQ(map.start_of(number + 1), starts[number]) << "seed " << seed;
      ASSERT_EQ(map.case_at(starts[number - 1]), number) << "seed " << seed;
      ASSERT_EQ(map.case_at(starts[number] - 1), number) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace casemill::testing
