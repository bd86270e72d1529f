#include "io/text/output_reader.h"

#include <gtest/gtest.h>

namespace casemill::testing {
namespace {

using namespace std::string_view_literals;
using io::Leniency;

// All that a reader gives, then a bar and what it found odd.
std::string read_all(const std::string& bytes, Leniency leniency) {
  io::OutputReader reader(io::File::in_memory(bytes, "answer"), leniency);
  std::string text;
  for (std::string_view piece = reader.peek(1); !piece.empty(); piece = reader.peek(1)) {
    text += piece;
    reader.consume(piece.size());
  }
  return text.append("|").append(reader.oddity());
}

TEST(OutputReader, LeniencyIsTheSameWhereverABufferEnds) {
  const std::vector<std::pair<std::string, std::string>> endings{
      {"\u00a0z", "  z|a no-break space"}, {"\xa0\xa0z", "  z|a no-break space"},
      {"\u00e0\u00a3z", "\u00e0\u00a3z|"}, {"\xc2", "\xc2|"},
      {"\n\x1a\r\n", "\n|a Ctrl-Z byte"},  {"\x1a \n z", "\x1a \n z|"}};
  for (const std::size_t buffer_end : {1 << 16, 1 << 17}) {
    for (std::size_t size = buffer_end - 8; size < buffer_end + 8; ++size) {
      const std::string start(size, 'a');
      for (const auto& [written, mended] : endings) {
        ASSERT_EQ(read_all(start + written, Leniency::kEncodingAndSpaces).substr(size), mended) << size;
        ASSERT_EQ(read_all(start + written, Leniency::kNone).substr(size), written + '|') << size;
      }
      ASSERT_EQ(read_all(start + "\u00a0", Leniency::kEncoding).substr(size), "\u00a0|");
    }
  }
}

TEST(OutputReader, AMarkIsUndoneOnlyUnderLeniency) {
  std::string wide = "\xff\xfe";
  std::string plain;
  for (int count = 0; count < 40'000; ++count) {
    wide += "7\0\x3d\xd8\x00\xde"sv;
    plain += "7\U0001f600";
  }
  EXPECT_TRUE(read_all(wide, Leniency::kEncoding) == plain + "|UTF-16");
  EXPECT_TRUE(read_all(wide, Leniency::kNone) == wide + '|');
  EXPECT_EQ(read_all("\ufeff1", Leniency::kEncoding), "1|a byte-order mark");
}

}  // namespace
}  // namespace casemill::testing
