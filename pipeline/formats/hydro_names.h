#pragma once

// The names by which Hydro finds the tests that its settings do not list.

#include <optional>
#include <set>
#include <string>

namespace casemill {

struct HydroTest {
  std::string answer;  // The file may not exist.
  int subtask = 1;
  bool is_in_subtask = false;  // The name gives the subtask, as "2-5.in" does.
};

// Returns nothing if `name` is not an input. `names` lists all the files of the package.
[[nodiscard]] std::optional<HydroTest> hydro_test_named(const std::string& name,
                                                        const std::set<std::string>& names);

}  // namespace casemill
