#pragma once

// The names by which Hydro finds the tests that its settings do not list.

#include <optional>
#include <set>
#include <string>

namespace casemill::package {

struct HydroTest {
  std::string answer;  // It may be absent.
  int subtask = 1;
  bool is_in_subtask = false;  // Its name says which, as "2-5.in" does.
};

// Empty if `name` is no input. `names` are those of all the files.
[[nodiscard]] std::optional<HydroTest> hydro_test_named(const std::string& name,
                                                        const std::set<std::string>& names);

}  // namespace casemill::package
