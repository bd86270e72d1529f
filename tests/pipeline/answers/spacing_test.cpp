#include "pipeline/answers/spacing.h"

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "io/text/line_ends.h"

namespace casemill::testing {
namespace {

// The text as that judge sees it.
std::string normal_form(const std::string& text, Spacing spacing) {
  if (spacing == Spacing::kExact) return text;
  std::string normal;
  std::size_t kept = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (spacing == Spacing::kSameLines)
      std::erase_if(line, [](char byte) { return byte == ' ' || byte == '\r'; });
    normal +=
        line.substr(0, line.find_last_not_of(spacing == Spacing::kIgnoreReturns ? "\r" : " \t\r") + 1) + '\n';
    if (spacing == Spacing::kIgnoreReturns || line.find_first_not_of('\r') != std::string::npos)
      kept = normal.size();
  }
  return normal.substr(0, kept);
}

std::string with_random_gaps(std::size_t tokens, std::mt19937& random) {
  std::string text;
  for (std::size_t gap = 0; gap <= tokens; ++gap) {
    for (auto size = random() % 3 + (gap > 0 && gap < tokens ? 1 : 0); size > 0; --size)
      text.append(random() % 16 == 0 ? 70 : 1, " \n\n\r"[random() % 4]);  // Some are too long to keep.
    if (gap < tokens) text += "ab";
  }
  return text;
}

TEST(Spacing, AgreesWithComparingLineByLine) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30'000; ++trial) {
    const std::size_t tokens = random() % 3;
    const auto spacing = static_cast<Spacing>(1 + random() % 4);
    const std::array texts{with_random_gaps(tokens, random), with_random_gaps(tokens, random)};
    io::OutputReader expected(texts[0]);
    io::OutputReader found(texts[1]);
    ASSERT_EQ(!compare_spacing(expected, found, spacing),
              normal_form(texts[0], spacing) == normal_form(texts[1], spacing))
        << ::testing::PrintToString(texts) << static_cast<int>(spacing);
  }
}

TEST(LineEnds, OnlyAReturnBeforeALineFeedIsDroppedWhereverABlockEnds) {
  for (const std::size_t block : {std::size_t{1} << 13, std::size_t{1} << 16}) {
    for (std::size_t length = block - 3; length <= block; ++length) {
      const std::string line(length, 'x');
      const io::File source = io::File::in_memory(line + "\r\r\n\n\r", "source");
      const io::File copy = io::File::in_memory("", "copy");
      EXPECT_TRUE(io::first_line_ends_in_crlf(source));
      EXPECT_FALSE(io::first_line_ends_in_crlf(io::File::in_memory(line + "\rx\n\r\n", "other")));
      io::copy_with_line_feeds(source, copy);
      std::string text;
      io::read_whole(copy, [&](std::string_view bytes) { text += bytes; });
      EXPECT_EQ(text, line + "\r\n\n\r");
    }
  }
}

}  // namespace
}  // namespace casemill::testing
