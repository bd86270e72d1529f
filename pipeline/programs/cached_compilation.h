#pragma once

#include "io/base/scratch_directory.h"
#include "io/cache/cache.h"
#include "io/process/run.h"
#include "pipeline/programs/dependencies.h"
#include "pipeline/programs/languages.h"

namespace casemill {

// One run of a compiler, as the cache sees it. No member but the constructor throws.
//
// Folders are named by their roles in the keys, so a package that has moved, or is unpacked afresh, still
// finds its builds.
class CachedCompilation {
 public:
  // `inputs` is a hash of the compiler and of the sources. If `headers` is set, the compiler also reads
  // headers, and lists them. The references must outlive this object.
  CachedCompilation(const io::Digest& inputs, const io::Run& compilation, const BuildPaths& paths,
                    HeaderHasher* headers, io::Cache& cache);

  // Each returns a hash of all that the products depend on, or nothing if they are not in the cache.
  [[nodiscard]] std::optional<io::Digest> restore() const;
  // Requires: the compiler has succeeded. `header_lists` are the files in which it has listed headers.
  [[nodiscard]] std::optional<io::Digest> store(const std::vector<std::string>& header_lists) const;

 private:
  [[nodiscard]] std::string with_roles(std::string word) const;
  [[nodiscard]] std::string with_folders(const std::string& word) const;
  [[nodiscard]] std::optional<io::Digest> key_with(const std::vector<std::string>& headers) const;

  const BuildPaths& paths_;
  HeaderHasher* headers_;
  io::Cache& cache_;
  std::string products_;
  std::vector<std::string> folders_;  // Those that have roles. A role is an index.
  std::vector<std::string> search_path_;
  io::Digest key_;  // Without the headers.
  std::timespec start_{};
};

// Whether these flags of a C or C++ compiler name no file, and mean the same on every machine.
[[nodiscard]] bool are_self_contained(const io::CommandLine& flags);

}  // namespace casemill
