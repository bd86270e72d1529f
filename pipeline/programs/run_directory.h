#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/base/file.h"
#include "io/base/scratch_directory.h"
#include "io/process/command_line.h"

namespace casemill {

// The files that a solution opens by name. Each is empty if it uses the standard stream instead.
struct NamedFiles {
  std::string input;
  std::string output;
  bool leaves_standard_input_empty = false;  // If false, a named input is on standard input as well.

  bool operator==(const NamedFiles&) const = default;
};

// A file that a program expects to find in its working directory.
struct ProgramFile {
  std::string path;        // Absolute.
  std::string name;        // Relative to that directory.
  bool is_linked = false;  // If false, the file is copied, so that a run cannot damage the original.

  bool operator==(const ProgramFile&) const = default;
};

// A temporary directory that holds only a program's extra files. Throws io::Error.
class FreshDirectory : public io::EmptyDirectory {
 public:
  explicit FreshDirectory(const io::ScratchDirectory& scratch, std::span<const ProgramFile> extra_files = {})
      : EmptyDirectory(scratch) {
    add(extra_files);
  }

  FreshDirectory(FreshDirectory&&) = default;
  ~FreshDirectory();

  // If two files have the same name, the later one is used.
  void add(std::span<const ProgramFile> extra_files);

 protected:
  std::vector<std::string> entries_;  // The files and folders that were added at the top.
};

// The fresh directory of a solution's run.
class RunDirectory : public FreshDirectory {
 public:
  // The directory gets a copy of `input` if `names` has a name for it. `names` must outlive this object.
  RunDirectory(const io::ScratchDirectory& scratch, std::span<const ProgramFile> extra_files,
               const NamedFiles& names, const io::File& input);

  // The size of the named output, or nothing if the run left no regular file of that name.
  [[nodiscard]] std::optional<std::uint64_t> output_size() const;
  // Appends the named output to `destination`. Also throws if the disk is full, because the solution's own
  // writes may then have failed unnoticed.
  void copy_output(const io::File& destination) const;

  // The name of another file that the run created, or "".
  [[nodiscard]] std::string stray_file() const;

 private:
  const NamedFiles& names_;
};

// Makes the paths in `command` absolute, so that it can run in another directory. A word counts as a path if
// it has a dot or a slash and something of that name exists. The names in `names` are left alone.
[[nodiscard]] io::CommandLine with_absolute_paths(io::CommandLine command, const NamedFiles& names);

}  // namespace casemill
