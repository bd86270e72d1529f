#pragma once

// What must hold for any bytes at all. libFuzzer and the seeded tests both drive these.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace casemill::testing {

struct Property {
  std::string_view name;
  // Throws std::logic_error if the bytes break it.
  void (*check)(const std::string& bytes);
  // Inputs to start mutating from.
  std::vector<std::string> (*seeds)();
};

std::span<const Property> properties();

}  // namespace casemill::testing
