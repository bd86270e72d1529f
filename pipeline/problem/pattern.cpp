#include "pipeline/problem/pattern.h"

#include <re2/re2.h>

#include <stdexcept>

#include "io/base/quoting.h"

namespace casemill {
namespace {

// RE2 applies its own limit on memory only after it has expanded the whole pattern.
std::shared_ptr<re2::RE2> compile_pattern(const std::string& text) {
  constexpr std::size_t kLongestPattern = 16'384;
  if (text.size() > kLongestPattern)
    throw std::invalid_argument("a pattern may have at most " + std::to_string(kLongestPattern) + " bytes");
  return std::make_shared<re2::RE2>(text, re2::RE2::Quiet);
}

}  // namespace

Pattern::Pattern(const std::string& text) : compiled_(compile_pattern(text)) {
  if (!compiled_->ok())
    throw std::invalid_argument("not a regular expression: " + io::printable(compiled_->error()));
  const bool repeats_one_class = text.starts_with('[') && text.find(']') + 2 == text.size() &&
                                 (text.ends_with('+') || text.ends_with('*'));
  if (!repeats_one_class) return;
  io::AsciiSet letters{};
  for (char letter = ' '; letter <= '~'; ++letter) {
    if (matches({&letter, 1})) io::add_members({&letter, 1}, letters);
  }
  character_class_ = letters;
}

const std::string& Pattern::text() const { return compiled_->pattern(); }

bool Pattern::matches(std::string_view word, const io::Kernel& kernel) const {
  if (character_class_ && !word.empty() && kernel.find_nonmember(word, *character_class_) == word.size())
    return true;
  return compiled_->Match({word.data(), word.size()}, 0, word.size(), re2::RE2::ANCHOR_BOTH, nullptr, 0);
}

}  // namespace casemill
