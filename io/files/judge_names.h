#pragma once

// How judges name their inputs and answers.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "io/base/paths.h"
#include "io/files/folder_listing.h"

namespace casemill::io {

// The names that count as inputs, for a message that says what was looked for.
inline constexpr std::string_view kInputConventions = "X.in, X.in0, inputNN.txt, in/X and tests/NN";

struct AnswerPaths {
  std::string expected;   // Where the judge expects the answer, whether or not it is there.
  std::string stored;     // The same, unless only the other of X.ans and X.out exists.
  std::string other;      // That other one, if it exists.
  bool is_guess = false;  // The input's name is a rare one, and no answer nearby confirms the reading.
  bool has_chosen_extension = false;  // The user's extension, if one was given, applies to this answer.
};

// Names answers, reading each directory once. Letter case never matters. One thread at a time.
class JudgeNames {
 public:
  struct Directory : FolderListing {
    std::string real_path;
    std::string role;  // Its own name, in lower case.
    bool in_kattis_package = false;
    bool prefers_out = false;  // Its answers are named X.out, not X.ans.
  };

  // A non-empty `extension`, given without its dot, names the answers whose judge leaves room for it.
  JudgeNames(std::string extension, PathIdentities& identities)
      : extension_(std::move(extension)), identities_(identities) {}

  [[nodiscard]] const Directory& directory(const std::string& path);

  // Empty if the file is no input by any convention.
  [[nodiscard]] std::optional<AnswerPaths> answer_for(const std::string& folder, const std::string& name);

  // For a file that the user named, which is an input whatever its name. Without a convention to go by, the
  // answer to X is X.ans.
  [[nodiscard]] AnswerPaths answer_for_named(const std::string& folder, const std::string& name);

 private:
  struct Marker;

  [[nodiscard]] static std::optional<Marker> marker_in(std::string_view lower_name);
  [[nodiscard]] std::string default_answer_name(const std::string& name) const;
  std::optional<AnswerPaths> for_in_folder(const std::string& folder, const std::string& name);
  AnswerPaths for_marked(const std::string& folder, const std::string& name, const Marker& marker);
  std::string_view customary_word(const std::string& folder, const Marker& marker);
  AnswerPaths for_dot_in(const std::string& folder, const std::string& name);
  AnswerPaths answer_in(const std::string& folder, const std::string& name);
  std::string sibling(const std::string& folder, std::string_view role);

  std::string extension_;
  PathIdentities& identities_;
  std::unordered_map<std::string, Directory> directories_;
  std::map<std::pair<std::string, std::string_view>, std::string_view> customs_;  // By folder and form.
};

}  // namespace casemill::io
