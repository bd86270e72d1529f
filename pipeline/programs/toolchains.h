#pragma once

// Finds the compilers and interpreters of this machine.

#include <map>
#include <mutex>
#include <optional>

#include "io/base/scratch_directory.h"
#include "io/cache/digest.h"
#include "pipeline/programs/languages.h"
#include "pipeline/schedule/scheduler.h"

namespace casemill {

// The absolute paths in a variable such as CPATH.
[[nodiscard]] std::vector<std::string> folders_named_by(const char* variable);

// The folders outside the system's own that the languages need, such as those of pyenv, conda or rustup.
[[nodiscard]] std::vector<std::string> toolchain_folders();

// Asks each tool its questions only once. Calls may overlap.
class Toolchains {
 public:
  // `scratch` must outlive this object.
  explicit Toolchains(const io::ScratchDirectory& scratch) : scratch_(scratch) {}

  // The absolute path of the tool, or nothing if it is not installed. Throws io::Error.
  [[nodiscard]] std::optional<std::string> locate(const Tool& tool, Slot& slot);

  // A hash of the tool's executable, its version, and the variables that steer it. Returns nothing if the
  // tool does not tell its version. Throws io::Error.
  [[nodiscard]] std::optional<io::Digest> identity_of(const Tool& tool, const std::string& path, Slot& slot);

 private:
  // What the tool prints on both streams, or nothing if it fails.
  [[nodiscard]] std::optional<io::RunResult> ask(const std::string& path, std::string_view query,
                                                 Slot& slot) const;
  template <class Compute>
  std::optional<std::string> remembered(const std::string& key, Compute compute);

  const io::ScratchDirectory& scratch_;
  std::mutex mutex_;
  std::map<std::string, std::optional<std::string>> known_;
};

}  // namespace casemill
