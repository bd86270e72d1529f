#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "io/files/path_claims.h"
#include "io/shards/sharding.h"
#include "pipeline/package/package.h"

namespace casemill {

// All that a command works on, before anything is run or written.
struct Workload {
  // The loose files and the wanted tests of the packages together, in natural order.
  [[nodiscard]] std::vector<io::TestFile*> all_files();
  [[nodiscard]] std::vector<io::TestFile> copies_of_all_files();
  // Leaves out the files and the tests for which `is_unwanted` is true.
  void leave_out(const std::function<bool(const io::TestFile&)>& is_unwanted);

  // A package may declare one pair of files several times, or reach it through linked folders.
  enum class Repeats { kSameFiles, kSameFilesAndRules };
  void leave_out_repeats(Repeats repeats);

  // Adds a failed package for each sign that tests are absent, such as an answer with no input.
  void fail_missing_tests();

  // What a solution must not read: the answers, and any archive or scratch directory that holds one.
  [[nodiscard]] std::vector<std::string> paths_of_answers() const;

  // Claims every input as read, so that no output can replace it.
  void claim_inputs();

  // Each keeps only what this shard is to work on, and fills in the digest of the shard.
  void keep_share_of_files(io::Shard& shard);
  void keep_share_of_packages(io::Shard& shard);

  std::vector<io::TestFile> loose_files;     // The inputs that belong to no package, in natural order.
  std::vector<Package> packages;             // In natural order.
  std::vector<std::string> notes;            // For the user.
  std::vector<std::string> archives;         // Those that were unpacked.
  std::vector<std::string> private_folders;  // What other people's programs must not read, besides packages.
  io::PathClaims claims;                     // What the command reads, and what it will write.
  std::unique_ptr<io::ScratchDirectory> extracted;  // Holds the unpacked copies.
};

}  // namespace casemill
