#include "io/text/squeezed_text.h"

#include <gtest/gtest.h>

#include <random>

namespace casemill::testing {
namespace {

using namespace std::string_view_literals;

// The bytes to keep: those of tokens, and the first space after each token.
std::vector<std::size_t> kept_by_definition(std::string_view text) {
  std::vector<std::size_t> kept;
  const auto is_in_token = [&](std::size_t at) {
    return " \t\n\v\f\r"sv.find(text[at]) == std::string_view::npos;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_in_token(at) || (at > 0 && is_in_token(at - 1))) kept.push_back(at);
  }
  return kept;
}

TEST(SqueezedText, EveryKernelMatchesTheDefinition) {
  io::SqueezedText squeezed;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    std::mt19937_64 random(seed);
    std::string text(random() % 600, 0);
    for (char& byte : text)
      byte = random() % 10 < seed % 11 ? " \t\n\v\f\r"[random() % 6] : static_cast<char>(random());
    const std::vector<std::size_t> kept =
        kept_by_definition(std::string_view(text).substr(0, text.size() - text.size() % io::kSqueezeStep));
    std::string expected;
    for (const std::size_t at : kept) expected += text[at] >= '\t' && text[at] <= '\r' ? ' ' : text[at];

    for (const io::Kernel& kernel : io::available_kernels()) {
      const std::span copy = squeezed.squeeze(text, kernel);
      ASSERT_EQ(std::string(copy.begin(), copy.end()), expected) << kernel.name << ", seed " << seed;
      for (std::size_t index = 0; index < kept.size(); ++index)
        ASSERT_EQ(squeezed.source_of(index), kept[index]) << kernel.name << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace casemill::testing
