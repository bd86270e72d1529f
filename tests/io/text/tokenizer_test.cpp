// Needs nothing but the tokenizer, so that it can be built alone for another processor.
#include "io/text/tokenizer.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <random>
#include <sstream>

namespace casemill::io {
namespace {

using TokenValues = std::vector<std::optional<std::uint64_t>>;

TokenValues tokenize(std::string_view text, const Kernel& kernel) {
  Tokens tokens;
  tokens.read(text, kernel);
  TokenValues values;
  for (std::size_t index = 0; index < tokens.size(); ++index)
    values.push_back(tokens.form(index) == 0 ? std::optional(tokens[index]) : std::nullopt);
  return values;
}

// For ASCII text.
TokenValues tokenize_by_definition(const std::string& text) {
  TokenValues values;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const bool is_number = word.size() <= 4096 && word.find_first_not_of("0123456789") == std::string::npos;
    word.erase(0, word.find_first_not_of('0'));
    const bool fits = word.size() < 20 || (word.size() == 20 && word <= "18446744073709551615");
    values.emplace_back(is_number && fits ? std::optional(std::stoull("0" + word)) : std::nullopt);
  }
  return values;
}

void expect_kernels_to_give(const TokenValues& expected, std::string_view text) {
  for (const Kernel& kernel : available_kernels()) {
    const TokenValues found = tokenize(text, kernel);
    const auto [ours, theirs] = std::ranges::mismatch(found, expected);
    ASSERT_TRUE(ours == found.end() && theirs == expected.end())
        << kernel.name << " differs at token " << ours - found.begin();
  }
}

// Stretches of one kind of number, so that the kernel keeps changing its method.
std::string random_numbers(std::mt19937_64& random, std::size_t widest) {
  static constexpr std::array kGaps{"\n",    "\r\n", "\t", "  ",
                                    " \n\n", "\f",   "\v", "                                        "};
  std::string text;
  for (int stretch = 0; stretch < 4; ++stretch) {
    const std::size_t most = 1 + random() % widest;
    const std::size_t fewest = random() % 2 == 0 ? most : 1;
    const std::size_t unusual_gap_odds = random() % 3 == 0 ? 4 : 200;
    for (const std::size_t end = text.size() + random() % 12'000; text.size() < end;) {
      const std::size_t digits = fewest + random() % (most - fewest + 1);
      // Mostly small enough to stay within 32 or 64 bits.
      text += digits == 10   ? static_cast<char>('1' + random() % 3)
              : digits >= 20 ? '0'
                             : static_cast<char>('0' + random() % 10);
      for (std::size_t digit = 1; digit < digits; ++digit)
        text += digits - digit > 19 ? '0' : static_cast<char>('0' + random() % 10);
      text += random() % unusual_gap_odds == 0 ? kGaps[random() % kGaps.size()] : " ";
    }
  }
  return text;
}

TEST(Tokenizer, ThereIsAVectorKernelBesideTheScalarOne) {
  EXPECT_GE(available_kernels().size(), 2U);
  EXPECT_EQ(available_kernels().back().name, "scalar");
}

TEST(Tokenizer, EveryKernelMatchesTheDefinitionOnNumbersOfEveryWidth) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const std::string text = random_numbers(random, std::array{2, 3, 7, 10, 10, 12, 19, 36}[seed % 8]);
    expect_kernels_to_give(tokenize_by_definition(text), text);
  }
}

TEST(Tokenizer, EveryKernelMatchesTheScalarOneOnRandomBytes) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    std::string text = random_numbers(random, 1 + seed % 21) + '1';
    for (std::size_t changes = text.size() >> random() % 16; changes > 0; --changes)
      text[random() % text.size()] = static_cast<char>(random());
    expect_kernels_to_give(tokenize(text, available_kernels().back()), text);
  }
}

TEST(Tokenizer, NoByteSlipsThroughAnyMethod) {
  for (const std::string number :
       {"12 ", "12345 ", "123456789 ", "123456789012345678 ", "12.3456 ", "-0.50 -3.25 "}) {
    std::string text;
    while (text.size() < 9000) text += number;
    for (int byte = 0; byte < 256; ++byte) {
      std::string changed = text;
      changed[4500 + byte] = static_cast<char>(byte);
      expect_kernels_to_give(tokenize(changed, available_kernels().back()), changed);
    }
  }
}

TEST(Tokenizer, EdgeValuesAtEveryAlignment) {
  const std::vector<std::string> edges{"9999999",
                                       "10000000",
                                       "4199999999",
                                       "4200000000",
                                       "4294967295",
                                       "4294967296",
                                       "100000000001",
                                       "10000000000000001",
                                       "18446744073709551615",
                                       "18446744073709551616",
                                       "99999999999999999999",
                                       "1000000000000000000000001",
                                       "1" + std::string(32, '0'),
                                       std::string(4096, '0'),
                                       std::string(4097, '0'),
                                       "+7",
                                       "-0",
                                       "-1",
                                       "+",
                                       "1e9"};
  for (const std::string& edge : edges) {
    for (const std::string filler : {"1 ", "123 ", "123456789 "}) {
      for (std::size_t shift = 0; shift < 64; shift += 3) {
        std::string text(shift, ' ');
        while (text.size() < 4090 + shift) text += filler;
        text += edge + ' ' + text.substr(0, 200);
        SCOPED_TRACE(edge.substr(0, 40));
        expect_kernels_to_give(tokenize_by_definition(text), text);
      }
    }
  }
}

TEST(Tokenizer, ReadsNothingOutsideItsText) {
  const std::size_t page = ::sysconf(_SC_PAGESIZE);
  auto* const pages =
      static_cast<char*>(::mmap(nullptr, 4 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(::mprotect(pages + page, 2 * page, PROT_READ | PROT_WRITE), 0);
  for (const std::size_t stride : {2, 3, 6, 10, 19, 70}) {
    for (std::size_t at = 0; at < 2 * page; ++at) pages[page + at] = at % stride == 0 ? ' ' : '1';
    for (std::size_t size = 0; size < 300; ++size) {
      for (const std::string_view text :
           {std::string_view(pages + page, size), std::string_view(pages + 3 * page - size, size)}) {
        expect_kernels_to_give(tokenize_by_definition(std::string(text)), text);
      }
    }
  }
  ::munmap(pages, 4 * page);
}

}  // namespace
}  // namespace casemill::io
