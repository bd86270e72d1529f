#pragma once

// How judges name their inputs and answers.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "io/base/paths.h"
#include "io/files/folder_listing.h"

namespace casemill {

// The names that count as inputs, for a message that says what was looked for.
inline constexpr std::string_view kInputConventions = "X.in, X.in0, inputNN.txt, in/X and tests/NN";

struct AnswerPaths {
  std::string answer;  // Where the judge expects the answer, whether or not it is there.
  std::string other;   // Another file that looks like an answer to the same input, and so is no input itself.
  bool is_guess = false;              // No answer nearby confirms this naming convention.
  bool has_chosen_extension = false;  // The user's extension, if one was given, applies to this answer.
};

// Finds the name of the answer to an input, ignoring letter case. Each directory is read once. One thread at
// a time.
class JudgeNames {
 public:
  struct Directory : io::FolderListing {
    std::string real_path;
    std::string role;                  // Its own name, in lower case.
    bool is_sample_or_secret = false;  // It is under data/sample or data/secret, where X.out is no answer.
    std::string_view usual_extension = "ans";  // For a new answer to an X.in.
  };

  // A non-empty `extension`, without its dot, is used for answers wherever the judge's convention allows
  // that.
  JudgeNames(std::string extension, io::PathIdentities& identities)
      : extension_(std::move(extension)), identities_(identities) {}

  [[nodiscard]] const Directory& directory(const std::string& path);

  // Returns nothing if no convention makes the file an input.
  [[nodiscard]] std::optional<AnswerPaths> answer_for(const std::string& folder, const std::string& name);

  // For a file that the user named, which is an input whatever its name. Without a convention to go by, the
  // answer to X is X.ans.
  [[nodiscard]] AnswerPaths answer_for_named(const std::string& folder, const std::string& name);

 private:
  struct Marker;

  [[nodiscard]] static std::optional<Marker> marker_in(std::string_view lower_name);
  std::optional<AnswerPaths> for_in_folder(const std::string& folder, const std::string& name);
  AnswerPaths for_marked(const std::string& folder, const std::string& name, const Marker& marker);
  std::string_view customary_word(const std::string& folder, const Marker& marker);
  AnswerPaths for_dot_in(const std::string& folder, const std::string& name);
  AnswerPaths answer_in(const std::string& folder, const std::string& name);
  std::string sibling(const std::string& folder, std::string_view role);

  std::string extension_;
  io::PathIdentities& identities_;
  std::unordered_map<std::string, Directory> directories_;
  std::map<std::pair<std::string, std::string_view>, std::string_view> customs_;  // By folder and form.
};

}  // namespace casemill
