#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/result/integer.h"

namespace casemill::expression {

inline constexpr std::size_t kMaxTokens = 2000;

struct Token {
  enum class Kind { kNumber, kText, kName, kOperator, kEnd };

  Kind kind = Kind::kEnd;
  std::size_t offset = 0;
  std::string text;  // For kText, escape sequences are already decoded.
  Integer value = 0;
  int decimals = 0;
};

// The last token is kEnd. Throws ExpressionError.
[[nodiscard]] std::vector<Token> split_into_tokens(std::string_view source);

// Returns true for a letter or underscore followed by any letters, underscores and digits.
[[nodiscard]] bool is_name(std::string_view text);

}  // namespace casemill::expression
