#include "pipeline/gen/text_shapes.h"

#include <algorithm>

#include "pipeline/problem/condition.h"

namespace casemill {
namespace {

// Any other letter of the alphabet fills what the brackets leave.
std::string draw_brackets(const TextRequest& request, Random& random) {
  const std::string brackets = brackets_in(request.alphabet);
  std::string others(request.alphabet);
  std::erase_if(others, [](char letter) { return kBrackets.find(letter) != std::string_view::npos; });
  std::string text;
  std::string closers;
  for (std::size_t left = request.length - (others.empty() ? request.length % 2 : 0); left > 0; --left) {
    const bool can_open = left >= closers.size() + 2;
    if (!others.empty() && left > closers.size() && (!can_open || random.one_in(8))) {
      text += others[random.up_to(others.size() - 1)];
    } else if (can_open &&
               (closers.empty() || request.shape == TextShape::kDeepBrackets || random.one_in(2))) {
      const std::size_t pair = 2 * random.up_to(brackets.size() / 2 - 1);
      text += brackets[pair];
      closers += brackets[pair + 1];
    } else {
      text += closers.back();
      closers.pop_back();
    }
  }
  return text;
}

// The start of the infinite word that "a" to "ab" and "b" to "a" leave unchanged.
std::string fibonacci_word(char a, char b, std::size_t length) {
  std::string word{a, b};
  for (std::size_t shorter = 1; word.size() < length;)
    word += word.substr(0, std::exchange(shorter, word.size()));
  word.resize(length);
  return word;
}

// Every second row is a wall with one gap, at each side in turn.
std::string corridor_row(char floor, char wall, std::size_t length, std::uint64_t row) {
  std::string text(length, row % 2 == 0 ? floor : wall);
  if (length > 0) (row % 4 == 1 ? text.back() : text.front()) = floor;
  return text;
}

}  // namespace

std::string brackets_in(std::string_view alphabet) {
  std::string brackets;
  for (std::size_t pair = 0; pair < kBrackets.size(); pair += 2) {
    if (kBrackets.substr(pair, 2).find_first_not_of(alphabet) == std::string_view::npos)
      brackets += kBrackets.substr(pair, 2);
  }
  return brackets;
}

std::string draw_shaped_text(const TextRequest& request, Random& random) {
  constexpr std::uint64_t kLongestPeriod = 5;
  const std::string_view alphabet = request.alphabet;
  const char favourite = alphabet[request.choice % alphabet.size()];
  const char other = alphabet[(request.choice + 1) % alphabet.size()];
  const auto any_letter = [&] { return alphabet[random.up_to(alphabet.size() - 1)]; };
  std::string text(request.length, favourite);
  if (text.empty()) return text;
  switch (request.shape) {
    case TextShape::kOnly: break;
    case TextShape::kOddFirst: text.front() = other; break;
    case TextShape::kOddLast: text.back() = other; break;
    case TextShape::kRandom: std::ranges::generate(text, any_letter); break;
    case TextShape::kMostly:
      std::ranges::generate(text, [&] { return random.one_in(3) ? any_letter() : favourite; });
      break;
    case TextShape::kTwoLetters:
      std::ranges::generate(text, [&] { return random.one_in(2) ? favourite : other; });
      break;
    case TextShape::kPalindrome:
      for (std::size_t at = 0; 2 * at < text.size(); ++at)
        text[at] = text[text.size() - 1 - at] = any_letter();
      break;
    case TextShape::kPeriodic: {
      const std::size_t period = 2 + request.seed % (kLongestPeriod - 1);
      for (std::size_t at = period - 1; at < text.size(); at += period) text[at] = other;
      break;
    }
    case TextShape::kFibonacci: return fibonacci_word(favourite, other, request.length);
    case TextShape::kCorridor: return corridor_row(favourite, other, request.length, request.place.index);
    case TextShape::kBalanced:
    case TextShape::kDeepBrackets: return draw_brackets(request, random);
  }
  return text;
}

}  // namespace casemill
