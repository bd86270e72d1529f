#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json_fwd.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace casemill::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

struct ShellResult {
  int status = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const ShellResult& result);

// Matchers for a ShellResult.
::testing::Matcher<ShellResult> prints(const std::string& out);  // With status 0.
::testing::Matcher<ShellResult> succeeds();
::testing::Matcher<ShellResult> succeeds_saying(const std::string& part_of_err);
::testing::Matcher<ShellResult> fails(int status, const std::string& part_of_err);
::testing::Matcher<ShellResult> reports(const std::string& part_of_out);  // With status 1.

// An empty directory in which a test uses the real binary as a user would.
class Workspace : public ::testing::Test {
 protected:
  Workspace();
  ~Workspace() override;

  // Runs a bash script with casemill on the PATH, and a TMPDIR of its own.
  ShellResult sh(const std::string& script) const;  // NOLINT(modernize-use-nodiscard)

  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;  // Or "<no such file>".
  [[nodiscard]] nlohmann::json read_json(const std::string& name) const;
  // Every file and every empty folder under `folder`, hidden ones too, sorted and relative to it.
  [[nodiscard]] std::vector<std::string> files_in(const std::string& folder) const;
  [[nodiscard]] std::string path(const std::string& name) const { return root_ + "/work/" + name; }
  [[nodiscard]] bool has_program(const std::string& name) const {
    return sh("command -v " + name).status == 0;
  }
  // A container may have strace and still forbid its use.
  [[nodiscard]] bool can_trace() const { return sh("strace -o /dev/null true").status == 0; }

 private:
  std::string root_;
};

// An input of the built-in problem ninja8, and its answer.
inline const std::string kTwoCases = "2\n2\n2 3\n2\n5 5\n";
inline const std::string kTwoAnswers = "1\n0\n";

std::string repeated(const std::string& text, std::size_t times);

}  // namespace casemill::testing
