#pragma once

#include <string>
#include <vector>

#include "io/files/folder_listing.h"
#include "pipeline/package/package.h"

namespace casemill {

// Gives access to the files of a package, by names relative to its root. No name or link can lead outside the
// package. One thread at a time. Every member throws PackageError.
class PackageFolder {
 public:
  // `root` is absolute, and has no links.
  PackageFolder(std::string root, std::string name) : root_(std::move(root)), name_(std::move(name)) {}

  // Judges by the spelling alone, without following links.
  [[nodiscard]] static bool leads_outside(const std::string& file);

  // `file` in its normal spelling. It need not exist. If it does, it is a regular file or a folder.
  [[nodiscard]] std::string checked(const std::string& file) const;
  [[nodiscard]] std::string path_of(const std::string& file) const {
    return io::join_path(root_, checked(file));
  }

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
  void collect(const std::string& folder, const std::string& prefix, std::vector<ProgramFile>& files);

  std::string root_;
  std::string name_;
  std::size_t entries_listed_ = 0;
  mutable io::PathIdentities identities_;
  mutable std::map<std::string, io::FileStatus> files_seen_;
  std::map<std::string, io::FolderListing> listings_;  // Only of folders in which a file was not found.
};

// "casemill does not support WHAT".
[[nodiscard]] std::string unsupported(std::string_view what);
// "the path FILE leads outside the package".
[[nodiscard]] std::string outside_the_package(std::string_view file);

}  // namespace casemill
