#include "pipeline/programs/toolchains.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>

#include "io/base/ascii.h"
#include "io/base/paths.h"
#include "io/base/wording.h"
#include "pipeline/programs/program.h"

namespace casemill {
namespace {

// Adds the folder into which a tool is installed: the one above its bin/. Some such folders hold the user's
// own files too, and then only the parts of an installation are taken.
void add_installation(const std::filesystem::path& tool, const std::string& home,
                      std::set<std::string>& folders) {
  const std::string prefix = io::real_path(tool.parent_path().parent_path());
  const bool is_shared = io::is_within(home, prefix) || io::is_within(io::real_path("."), prefix) ||
                         prefix == home + "/.local" || prefix.ends_with("/.cargo") ||
                         !io::is_among(tool.parent_path().filename().native(), {"bin", "shims"});
  folders.insert(tool.parent_path());
  if (!is_shared) {
    folders.insert(prefix);
    return;
  }
  for (const char* const part : {"include", "lib", "lib64", "libexec", "pyvenv.cfg"})
    folders.insert(io::join_path(prefix, part));
}

}  // namespace

std::vector<std::string> folders_named_by(const char* variable) {
  const char* const value = std::getenv(variable);
  std::vector<std::string> folders;
  std::istringstream list(value != nullptr ? value : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    if (folder.starts_with('/')) folders.push_back(folder);
  }
  return folders;
}

std::vector<std::string> toolchain_folders() {
  const std::vector<std::string> homes = folders_named_by("HOME");
  const std::string home = io::real_path(homes.empty() ? "/" : homes[0]);
  std::set<std::string> folders{home + "/.local/lib", home + "/.rustup"};
  for (const char* const variable : io::kFolderVariables) {
    for (const std::string& folder : folders_named_by(variable)) folders.insert(folder);
  }
  std::set<std::string> names;
  for (const Language& language : all_languages()) {
    for (const Tool* tool : {&language.compiler, &language.interpreter}) {
      for (const std::string& name : io::split_words(tool->names)) names.insert(name);
    }
  }
  for (const std::string& name : names) {
    const std::optional<std::string> path = io::find_program(name);
    if (!path || !path->starts_with('/')) continue;
    add_installation(*path, home, folders);
    add_installation(io::real_path(*path), home, folders);
  }
  return {folders.begin(), folders.end()};
}

// Two jobs that ask at once both work the answer out, because waiting could deadlock with Slot::alone.
template <class Compute>
std::optional<std::string> Toolchains::remembered(const std::string& key, Compute compute) {
  if (const std::scoped_lock lock(mutex_); known_.contains(key)) return known_[key];
  std::optional<std::string> answer = compute();
  const std::scoped_lock lock(mutex_);
  return known_[key] = std::move(answer);
}

std::optional<io::RunResult> Toolchains::ask(const std::string& path, std::string_view query,
                                             Slot& slot) const {
  const Program tool{.command = {path}, .environment = {"LC_ALL=C"}, .access = {io::Reach::kAll}};
  io::RunResult result = slot.run(ToolRun(tool, io::split_words(query), scratch_).run);
  return result.succeeded() ? std::optional(std::move(result)) : std::nullopt;
}

// A version manager's shim is a script that adds tens of milliseconds to each run, so the real program behind
// it is looked up. There may be none: pyenv has shims for versions that are inactive.
std::optional<std::string> Toolchains::locate(const Tool& tool, Slot& slot) {
  for (const std::string& name : io::split_words(tool.names)) {
    const std::optional<std::string> found = io::find_program(name);
    if (!found) continue;
    std::string path = std::filesystem::absolute(*found);
    if (tool.own_path_query.empty() || !io::split_path(path).folder.ends_with("/shims")) return path;
    auto real = remembered("path of " + path, [&]() -> std::optional<std::string> {
      const std::optional<io::RunResult> result = ask(path, tool.own_path_query, slot);
      if (!result) return {};
      const std::string printed(io::trimmed(result->output.head));
      return printed.starts_with('/') && io::find_program(printed) ? printed : path;
    });
    if (real) return real;
  }
  return {};
}

std::optional<io::Digest> Toolchains::identity_of(const Tool& tool, const std::string& path, Slot& slot) {
  return remembered("identity of " + path, [&]() -> std::optional<io::Digest> {
    const std::optional<io::RunResult> result = ask(path, tool.version_query, slot);
    if (!result || ::access(path.c_str(), R_OK) != 0) return {};
    io::Hasher hasher;
    hasher.add(io::digest_of(io::File::open(path))).add(result->output.head).add(result->errors.head);
    for (const char* const variable : io::kFolderVariables) hasher.add_all(folders_named_by(variable));
    for (const char* const variable : {"PERL_HASH_SEED", "PYTHONHASHSEED"}) {
      const char* const value = std::getenv(variable);
      hasher.add(value != nullptr ? value : "");
    }
    return hasher.digest();
  });
}

}  // namespace casemill
