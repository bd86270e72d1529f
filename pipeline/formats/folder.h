#pragma once

#include <string>
#include <vector>

#include "io/files/folder_listing.h"
#include "pipeline/package/package.h"

namespace casemill {

// What the search knows of a package's script. See TestScript.
struct ScriptState {
  std::string root_of_copy;    // Empty until the script has run.
  bool remakes_tests = false;  // The stored tests are to be replaced.
};

// Gives access to the files of a package, by names relative to its root. A file that has been declared with a
// recipe counts as present. No name or link can lead outside the package. One thread at a time. Every member
// throws PackageError.
class PackageFolder {
 public:
  // `root` is absolute, and has no links.
  PackageFolder(std::string root, std::string name, ScriptState script = {})
      : root_(std::move(root)), name_(std::move(name)), script_(std::move(script)) {}

  [[nodiscard]] const ScriptState& script() const { return script_; }

  // Judges by the spelling alone, without following links.
  [[nodiscard]] static bool leads_outside(const std::string& file);

  // `file` in its normal spelling. It need not exist. If it does, it is a regular file or a folder.
  [[nodiscard]] std::string checked(const std::string& file) const;
  [[nodiscard]] std::string path_of(const std::string& file) const {
    return io::join_path(root_, checked(file));
  }

  // A later recipe replaces an earlier one. A link in the place of a stored file is dropped.
  void declare(const std::string& file, Recipe recipe);
  [[nodiscard]] const std::map<std::string, Recipe>& recipes() const { return recipes_; }
  // The file to which a link leads, if it is declared or its target is. Otherwise `file`.
  [[nodiscard]] std::string resolved(const std::string& file) const;

  // Whether the file is on disk, perhaps compressed.
  [[nodiscard]] bool is_stored(const std::string& file);
  [[nodiscard]] bool has_file(const std::string& file) const;
  [[nodiscard]] bool has_folder(const std::string& folder) const;
  // The first of these that is a file or a folder, or "".
  [[nodiscard]] std::string first_of(const std::string& folder,
                                     std::initializer_list<const char*> names) const;

  // The entries of a folder in byte order, without hidden files and editors' backups. Empty if there is no
  // such folder.
  [[nodiscard]] std::vector<std::string> list(const std::string& folder);
  // The file itself, or every file under the folder, named relative to that folder.
  [[nodiscard]] std::vector<ProgramFile> files_of(const std::string& file_or_folder);
  // The same files as a program, with the settings in `bundle`.
  [[nodiscard]] ProgramSource program_at(const std::string& file_or_folder, Bundle bundle);

  // One source, which may import the others in its folder. A file that is no source is run as it is.
  [[nodiscard]] ProgramSource program_among_neighbours(const std::string& file, Bundle bundle = {});
  // The sources in a folder that have this stem, compiled languages first.
  [[nodiscard]] std::vector<std::string> sources_named(const std::string& folder, std::string_view stem);

  // A file of settings, as UTF-8 without a byte-order mark.
  [[nodiscard]] std::string read_text(const std::string& file) const;

  // `file`, or the name of its compressed form if only that exists.
  [[nodiscard]] std::string stored_name_of(const std::string& file);
  // Every regular file that has been looked up so far.
  [[nodiscard]] const std::map<std::string, io::FileStatus>& files_seen() const { return files_seen_; }

  // The file as the user knows it, safe to show.
  [[nodiscard]] std::string name_of(const std::string& file) const;
  [[noreturn]] void refuse(const std::string& file, const std::string& why) const;

 private:
  [[nodiscard]] bool is_stored_folder(const std::string& folder) const;
  [[nodiscard]] std::set<std::string> declared_in(const std::string& folder) const;
  void collect(const std::string& folder, const std::string& prefix, std::vector<ProgramFile>& files);

  std::string root_;
  std::string name_;
  ScriptState script_;
  std::map<std::string, Recipe> recipes_;
  std::size_t entries_listed_ = 0;
  mutable io::PathIdentities identities_;
  mutable std::map<std::string, io::FileStatus> files_seen_;
  std::map<std::string, io::FolderListing> listings_;  // Only of folders in which a file was not found.
};

// The start of a source, where comments may say what is expected of it. Empty if there is no such file.
[[nodiscard]] std::string text_of_source(const ProgramFile& file);
// The code of the file's language, or its extension if casemill builds no such language.
[[nodiscard]] std::string language_code_of(const std::string& file);

// "casemill does not support WHAT".
[[nodiscard]] std::string unsupported(std::string_view what);
// "the path FILE leads outside the package".
[[nodiscard]] std::string outside_the_package(std::string_view file);

}  // namespace casemill
