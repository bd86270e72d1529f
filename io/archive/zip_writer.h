#pragma once

#include <memory>
#include <string>

#include "io/base/file.h"

struct archive;

namespace casemill::io {

// Writes a zip into an empty file. Its members all have one fixed date, so equal contents give equal bytes.
// Every member function throws Error.
class ZipWriter {
 public:
  // `destination` must outlive the writer.
  explicit ZipWriter(const File& destination);

  // Requires: `contents` is a regular file.
  void add(const std::string& name, const File& contents, bool is_executable);
  void finish();

 private:
  void expect(bool has_succeeded) const;

  const File& destination_;
  std::unique_ptr<::archive, int (*)(::archive*)> handle_;
};

}  // namespace casemill::io
