#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace casemill {

// What a search skipped, summed up in one note for each reason. Takes constant memory. One thread at a time.
class Omissions {
 public:
  enum class Reason {
    // These may hide a test, so they are always reported.
    kArchive,
    kCompressedCopy,
    // These are reported only if no input was found.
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

}  // namespace casemill
