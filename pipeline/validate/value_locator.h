#pragma once

#include <map>
#include <optional>

#include "io/files/test_file.h"
#include "pipeline/cases/conditions/condition_checker.h"

namespace casemill {

// Finds the lines and columns of the requested values in one pass over a file.
class ValueLocator {
 public:
  // A special case number that requests the end of the file.
  static constexpr std::uint64_t kEndOfFile = UINT64_MAX;

  explicit ValueLocator(const Layout& layout) : layout_(layout) {}

  // The header is case 0. If `spot` is empty or the case has no such value, the case's start is used.
  void request(std::uint64_t case_number, std::optional<ValueLocation> spot);

  // Locates the requested values, stopping at any error in the file. Finds nothing in a stream, which cannot
  // be read twice. Throws io::Error.
  void read(const io::TestFile& test, const Reading& reading);

  [[nodiscard]] std::optional<io::TextPosition> position_of(std::uint64_t case_number,
                                                            std::optional<ValueLocation> spot) const;

 private:
  class Visitor;
  using Key = std::tuple<std::uint64_t, FieldId, std::uint64_t>;  // A case, a field and an index.

  [[nodiscard]] Key key_of(std::uint64_t case_number, std::optional<ValueLocation> spot) const;

  const Layout& layout_;
  std::map<Key, std::optional<io::TextPosition>> requests_;
};

}  // namespace casemill
