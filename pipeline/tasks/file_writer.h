#pragma once

#include "pipeline/tasks/task.h"

namespace casemill {

// Where a file of a package is written: in the package, or under `directory` if that is not empty.
[[nodiscard]] std::string output_path_of(const Package& package, const std::string& file,
                                         const std::string& directory);

// Writes out the files that a plan has made. Each appears whole or not at all. Calls may overlap.
class MadeFileWriter {
 public:
  // `plan` must outlive the writer. A different file that is in the way is replaced only if `replaces`.
  MadeFileWriter(const Plan& plan, std::string directory, bool replaces, bool is_durable)
      : plan_(plan), directory_(std::move(directory)), replaces_(replaces), is_durable_(is_durable) {}

  // Each returns false if the plan has not made that file of the test. Both throw io::Error or a Failure.
  bool write_input(std::size_t test) const;   // NOLINT(modernize-use-nodiscard)
  bool write_answer(std::size_t test) const;  // NOLINT(modernize-use-nodiscard)

  // Writes the links, and the files that belong to no test. A failure is charged to the first wanted test.
  [[nodiscard]] std::vector<PackageTask::LateFailure> write_the_rest() const;

 private:
  [[nodiscard]] bool is_made(const std::string& file) const;
  void write(const std::string& file, const io::NamedPath& contents) const;
  void write_link(const std::string& file, const std::string& target) const;

  const Plan& plan_;
  std::string directory_;
  bool replaces_;
  bool is_durable_;
};

}  // namespace casemill
