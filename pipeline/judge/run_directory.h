#pragma once

#include <span>
#include <string>

#include "io/base/scratch_directory.h"
#include "io/files/test_finder.h"
#include "io/process/command_line.h"

namespace casemill {

// The files that a solution opens by name. Each is empty if it uses the standard stream instead.
struct NamedFiles {
  std::string input;
  std::string output;

  bool operator==(const NamedFiles&) const = default;
};

// A file that a program expects to find in its working directory.
struct Belonging {
  std::string path;        // Absolute.
  std::string name;        // Relative to that directory.
  bool is_linked = false;  // Otherwise it is copied, so that a run cannot damage it.

  bool operator==(const Belonging&) const = default;
};

// A directory that holds nothing but a program's belongings, while this object lives. Throws io::Error.
class FreshDirectory : public io::EmptyDirectory {
 public:
  // Of two belongings with one name, the later stays.
  explicit FreshDirectory(const io::ScratchDirectory& scratch, std::span<const Belonging> belongings = {});
};

// The fresh directory of a solution's run.
class RunDirectory : public FreshDirectory {
 public:
  // It gets a copy of `input` if that has a name. `names` must outlive it.
  RunDirectory(const io::ScratchDirectory& scratch, std::span<const Belonging> belongings,
               const NamedFiles& names, const io::File& input);

  // Both require a named output. The size is empty if the run left no regular file of that name.
  [[nodiscard]] std::optional<std::uint64_t> output_size() const;
  // Also throws if the disk has no room left, since the solution's own writes may then have failed unnoticed.
  void copy_output(const io::File& destination) const;

  // The name of some file that the run made, or "". Requires: it had no belongings.
  [[nodiscard]] std::string stray_file() const;

 private:
  const NamedFiles& names_;
};

// Whether a solution that opened files by name in the working directory could hit a test.
[[nodiscard]] bool working_directory_holds_tests(std::span<const io::TestFile> tests);

// `command` as it must read in another directory. A word is taken for a path if it has a dot or a slash, and
// something of that name exists. The named files stay as they are.
[[nodiscard]] io::CommandLine with_absolute_paths(io::CommandLine command, const NamedFiles& names);

}  // namespace casemill
