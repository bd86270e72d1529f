#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace casemill::io {

// What a search passed over, summed up in one line for each reason. Memory: constant. One thread.
class Omissions {
 public:
  enum class Reason {
    // These may hide a test, so they are always told.
    kArchive,
    kCompressedCopy,
    kDoubtfulName,
    // These are told only if no input was found.
    kPackageMaterial,
    kIgnoredName,
    kNoConvention,
    kEmptyFolder,
  };

  void add(Reason reason, const std::string& name);

  [[nodiscard]] std::vector<std::string> notes(bool found_inputs) const;

 private:
  struct Tally {
    std::size_t count = 0;
    std::string examples;
  };

  std::array<Tally, static_cast<std::size_t>(Reason::kEmptyFolder) + 1> tallies_;
};

}  // namespace casemill::io
