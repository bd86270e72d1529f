#pragma once

// The definition of a command. Parsing, --help, the manual page and the completion are all made from it.

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/options/arguments.h"
#include "pipeline/result/failure.h"

namespace casemill::cli {

struct Command {
  std::string_view name;
  std::string_view synopsis;
  std::string_view summary;
  std::string_view description;
  std::vector<std::string_view> examples;
  Options options;
  Severity (*run)(const Arguments&) = nullptr;
};

[[nodiscard]] Command solve_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command stress_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command grade_command();
[[nodiscard]] Command init_command();
[[nodiscard]] Command harden_command();
[[nodiscard]] Command export_command();
[[nodiscard]] Command validate_command();
[[nodiscard]] Command gen_command();
[[nodiscard]] Command explain_command();
[[nodiscard]] Command grundy_command();
[[nodiscard]] Command bench_command();
[[nodiscard]] Command report_command();
[[nodiscard]] Command problems_command();

}  // namespace casemill::cli
