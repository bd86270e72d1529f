#pragma once

#include <string>
#include <vector>

#include "pipeline/package/package.h"

namespace casemill::package {

// Access to a package's files, which are named relative to it. No name and no link can lead outside.
// One thread at a time. Every member throws PackageError.
class Folder {
 public:
  // `root` is absolute, and has no links.
  Folder(std::string root, std::string name) : root_(std::move(root)), name_(std::move(name)) {}

  // By its spelling alone.
  [[nodiscard]] static bool leads_outside(const std::string& file);

  // `file` in its normal spelling. It need not exist, but what does exist is a regular file or a folder.
  [[nodiscard]] std::string checked(const std::string& file) const;
  [[nodiscard]] std::string path_of(const std::string& file) const {
    return io::join_path(root_, checked(file));
  }

  [[nodiscard]] bool has_file(const std::string& file) const;
  [[nodiscard]] bool has_folder(const std::string& folder) const;
  // The first of these that is a file or a folder, or "".
  [[nodiscard]] std::string first_of(const std::string& folder,
                                     std::initializer_list<const char*> names) const;

  // In the order of their bytes, without hidden files and editors' backups. Empty if there is no such folder.
  [[nodiscard]] std::vector<std::string> list(const std::string& folder);
  // The file, or all those under the folder, by their names in it.
  [[nodiscard]] std::vector<Belonging> files_of(const std::string& file_or_folder);
  // Those files as a program, with what `bundle` adds.
  [[nodiscard]] ProgramSource program_at(const std::string& file_or_folder, Bundle bundle);

  // A file of settings, as UTF-8 without a byte-order mark.
  [[nodiscard]] std::string read_text(const std::string& file) const;

  // As the user knows it, and safe to show.
  [[nodiscard]] std::string name_of(const std::string& file) const;
  [[noreturn]] void refuse(const std::string& file, const std::string& why) const;

 private:
  void collect(const std::string& folder, const std::string& prefix, std::vector<Belonging>& files);

  std::string root_;
  std::string name_;
  std::size_t entries_listed_ = 0;
  mutable io::PathIdentities identities_;
};

// "casemill does not support WHAT".
[[nodiscard]] std::string unsupported(std::string_view what);
// "the path FILE leads outside the package".
[[nodiscard]] std::string outside_the_package(std::string_view file);

}  // namespace casemill::package
