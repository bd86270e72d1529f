#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/result/integer.h"

namespace casemill::expression {

inline constexpr std::size_t kMostTokens = 2000;

struct Token {
  enum class Kind { kNumber, kText, kName, kSign, kEnd };

  Kind kind = Kind::kEnd;
  std::size_t offset = 0;
  std::string text;  // Of kText: with its escapes resolved.
  Integer value = 0;
  int decimals = 0;
};

// The last token is kEnd. Throws ExpressionError.
[[nodiscard]] std::vector<Token> split_into_tokens(std::string_view source);

// A letter or underscore, then any of those and digits.
[[nodiscard]] bool is_name(std::string_view text);

}  // namespace casemill::expression
