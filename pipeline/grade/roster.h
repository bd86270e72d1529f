#pragma once

#include <map>

#include "io/files/test_file.h"
#include "io/files/unpacker.h"
#include "pipeline/result/package_result.h"

namespace casemill {

// Who has handed in what.
struct Roster {
  struct Student {
    std::string name;
    // By the index of a problem. Each `name` is relative to the class. Several files are a mistake.
    std::map<std::size_t, std::vector<io::NamedPath>> files;
  };

  std::vector<Student> students;   // In natural order.
  std::vector<Diagnostic> strays;  // Files that are nobody's submission to any one problem.
  std::string folder;              // It holds the files.
  std::unique_ptr<io::ScratchDirectory> extracted;
};

// Reads a folder or an archive of files named STUDENT/PROBLEM.ext or PROBLEM/STUDENT.ext, or STUDENT.ext if
// there is one problem. Letter case does not count. Throws io::Error.
[[nodiscard]] Roster read_roster(const std::string& path, std::span<const std::string> problems,
                                 io::UnpackLimits limits);

}  // namespace casemill
