#pragma once

// How judges name their inputs and answers.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/base/paths.h"

namespace casemill::io {

// The names that count as inputs, for a message that says what was looked for.
inline constexpr std::string_view kInputConventions = "X.in, X.in0, inputNN.txt, in/X and tests/NN";

// Hidden files, editors' backups, and the folders in which a package keeps what is not a test.
[[nodiscard]] bool is_ignored(std::string_view name, bool is_directory);

struct AnswerPaths {
  std::string expected;  // Where the judge expects the answer, whether or not it is there.
  std::string stored;    // The same, unless only the other of X.ans and X.out exists.
  std::string other;     // That other one, if it exists.
};

// Names answers, reading each directory once. Letter case never matters. One thread at a time.
class JudgeNames {
 public:
  struct Directory {
    int error = 0;                   // Why it could not be read.
    std::vector<std::string> names;  // In natural order.
    std::string real_path;
    std::string role;  // Its own name, in lower case.
    bool in_kattis_package = false;
    bool prefers_out = false;
    std::unordered_multimap<std::string, std::string> by_lower_name;

    // The entry that is `name`, or else one that is so but for letter case.
    [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  };

  // A non-empty `extension`, given without its dot, takes the place of "ans" and "out".
  JudgeNames(std::string extension, PathIdentities& identities)
      : extension_(std::move(extension)), identities_(identities) {}

  [[nodiscard]] const Directory& directory(const std::string& path);

  // Empty if the file is no input by any convention.
  [[nodiscard]] std::optional<AnswerPaths> answer_for(const std::string& folder, const std::string& name);

  // For a file that fits no convention.
  [[nodiscard]] AnswerPaths default_answer_for(const std::string& path) const;

 private:
  AnswerPaths for_dot_in(const std::string& folder, const std::string& name);
  AnswerPaths answer_in(const std::string& folder, const std::string& name);
  std::string sibling(const std::string& folder, std::string_view role);

  std::string extension_;
  PathIdentities& identities_;
  std::map<std::string, Directory> directories_;
};

}  // namespace casemill::io
