#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace casemill::io {

using CommandLine = std::vector<std::string>;

// Splits text into words by a shell's rules for quotes and backslashes. Nothing is expanded.
// Throws Error for an unclosed quote.
[[nodiscard]] CommandLine split_words(std::string_view text);

// The reverse of split_words: quotes the words so that a shell would expand nothing in them.
[[nodiscard]] std::string join_words(const CommandLine& words);

// The path of the executable `name`. A name without a slash is looked up on $PATH.
[[nodiscard]] std::optional<std::string> find_program(const std::string& name);

}  // namespace casemill::io
