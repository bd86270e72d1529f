#include "tests/support/workspace.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

namespace casemill::testing {

namespace fs = std::filesystem;
using ::testing::Field;

std::ostream& operator<<(std::ostream& stream, const ShellResult& result) {
  return stream << "status " << result.status << "\nstdout: " << result.out.substr(0, 2000)
                << "\nstderr: " << result.err.substr(0, 2000);
}

::testing::Matcher<ShellResult> succeeds() { return Field("status", &ShellResult::status, 0); }

::testing::Matcher<ShellResult> prints(const std::string& out) {
  return AllOf(succeeds(), Field("stdout", &ShellResult::out, out));
}

::testing::Matcher<ShellResult> succeeds_saying(const std::string& part_of_err) {
  return AllOf(succeeds(), Field("stderr", &ShellResult::err, HasSubstr(part_of_err)));
}

::testing::Matcher<ShellResult> fails(int status, const std::string& part_of_err) {
  return AllOf(Field("status", &ShellResult::status, status),
               Field("stderr", &ShellResult::err, HasSubstr(part_of_err)));
}

::testing::Matcher<ShellResult> reports(const std::string& part_of_out) {
  return AllOf(Field("status", &ShellResult::status, 1),
               Field("stdout", &ShellResult::out, HasSubstr(part_of_out)));
}

Workspace::Workspace() : root_(fs::temp_directory_path() / "casemill-test-XXXXXX") {
  if (::mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
  fs::permissions(root_, fs::perms::others_exec | fs::perms::others_read, fs::perm_options::add);
  fs::create_directory(root_ + "/work");
  fs::create_directory(root_ + "/tmp");
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

ShellResult Workspace::sh(const std::string& script) const {
  write("../script", fmt::format("export PATH='{0}':$PATH TMPDIR='{1}/tmp' XDG_CACHE_HOME='{1}/cache'\nunset "
                                 "CASEMILL_KERNEL NO_COLOR PYTHONPATH NODE_PATH MONO_PATH\n{2}\nexit $?\n",
                                 CASEMILL_BINARY_DIR, root_, script));
  const std::string command =
      fmt::format("cd '{}/work' && bash ../script </dev/null >../out 2>../err", root_);
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell sessions.
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"), read("../err")};
}

void Workspace::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Workspace::read(const std::string& name) const {
  const std::ifstream file(path(name), std::ios::binary);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return file ? bytes.str() : "<no such file>";
}

nlohmann::json Workspace::read_json(const std::string& name) const {
  return nlohmann::json::parse(read(name));
}

std::vector<std::string> Workspace::files_in(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : fs::recursive_directory_iterator(path(folder), missing)) {
    if (entry.is_symlink() || !entry.is_directory() || fs::is_empty(entry))
      names.push_back(entry.path().lexically_relative(path(folder)));
  }
  std::ranges::sort(names);
  return names;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string result;
  result.reserve(text.size() * times);
  while (times-- > 0) result += text;
  return result;
}

}  // namespace casemill::testing
