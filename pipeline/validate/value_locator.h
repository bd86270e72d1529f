#pragma once

#include <map>
#include <optional>

#include "io/files/test_file.h"
#include "pipeline/cases/conditions/condition_checker.h"

namespace casemill {

// Finds the lines and columns of some values, in one reading of a file.
class ValueLocator {
 public:
  // In place of a case's number.
  static constexpr std::uint64_t kEndOfFile = UINT64_MAX;

  explicit ValueLocator(const Layout& layout) : layout_(layout) {}

  // The header is case 0. With no spot, or if the case has no such value, the case's start is found.
  void request(std::uint64_t case_number, std::optional<Spot> spot);

  // Looks for all that is sought, up to any fault in the file. Finds nothing in a stream, which cannot be
  // read twice. Throws io::Error.
  void read(const io::TestFile& test, const Reading& reading);

  [[nodiscard]] std::optional<io::TextPosition> position_of(std::uint64_t case_number,
                                                            std::optional<Spot> spot) const;

 private:
  class Visitor;
  using Key = std::tuple<std::uint64_t, FieldId, std::uint64_t>;  // A case, a field and an index.

  [[nodiscard]] Key key_of(std::uint64_t case_number, std::optional<Spot> spot) const;

  const Layout& layout_;
  std::map<Key, std::optional<io::TextPosition>> requests_;
};

}  // namespace casemill
