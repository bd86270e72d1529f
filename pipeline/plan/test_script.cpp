#include "pipeline/plan/test_script.h"

#include <fmt/format.h>
#include <unistd.h>

#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/base/staged_output.h"
#include "pipeline/plan/made_files.h"
#include "pipeline/programs/bundle.h"

namespace casemill {
namespace {

// One run makes every test of a package, and may compile programs too.
constexpr io::RunLimits kScriptLimits{.cpu_seconds = 3600,
                                      .wall_seconds = 3600,
                                      .memory_bytes = std::uint64_t{8} << 30,
                                      .output_bytes = std::uint64_t{16} << 30};

std::string make_copy(const TestScript& script, const std::string& folder) {
  std::string root = io::real_path(folder);
  for (int level = 0; level < TestScript::kMaxLevelsAbove; ++level) root += "/package";
  io::make_directories(io::join_path(root, script.folder));
  for (const ProgramFile& file : script.files) place(file, root);
  for (const auto& [name, text] : script.written_files) io::write_file(io::join_path(root, name), text);
  return root;
}

// Bash is found as for a package's program, but the script must run where it lies in the copy.
ProgramSource program_for(const TestScript& script, const std::string& root) {
  if (!script.program.given.empty()) return script.program;
  return {script.file,
          {},
          std::make_shared<const Bundle>(
              Bundle{.files = {{io::join_path(root, script.file), "script"}}, .language = "bash"})};
}

void make_all_files(const Package& package, const std::string& root, RunContext& context, Slot& slot) {
  MadeFiles made(package, context);
  for (const auto& [file, recipe] : package.recipes) made.want(file);
  std::vector<GeneratorCall> calls;
  for (const auto& [program, own] : made.calls()) calls.insert(calls.end(), own.begin(), own.end());
  slot.for_each(calls.size(), [&](std::size_t call, Slot& own) {
    made.run_generator(calls[call], *context.builds.get(calls[call].program, own), /*is_worth_caching=*/true,
                       own);
  });
  const std::vector<std::string> files = made.wanted();
  slot.for_each(files.size(), [&](std::size_t file, Slot&) { made.assemble(files[file]); });
  for (const std::string& file : files) {
    const auto& [path, fault] = *made.find(file);
    if (!fault.empty()) throw io::Error(fmt::format("{}: {}", io::printable(file), fault));
    const std::string place = io::join_path(root, file);
    io::make_directories(io::split_path(place).folder);
    if (!path.empty() && ::link(path.c_str(), place.c_str()) != 0) throw io::SystemError("create", place);
  }
}

}  // namespace

std::string run_test_script(const Package& package, const std::string& folder, RunContext& context,
                            Slot& slot) {
  const TestScript& script = *package.script;
  std::string root = make_copy(script, folder);
  if (script.file.empty()) {
    make_all_files(package, root, context, slot);
    return root;
  }
  const std::shared_ptr<const Build> build = context.builds.get(program_for(script, root), slot);
  if (!build->has_succeeded()) throw io::Error(build->summary());
  Program program = build->program;
  if (script.program.given.empty()) program.command.back() = io::join_path(root, script.file);
  program.tool_limits = kScriptLimits;
  program.environment.emplace_back("ASAN_OPTIONS=detect_leaks=0");  // Scripts often build with sanitizers.

  ToolRun tool(program, {}, context.scratch);
  tool.run.directory = io::join_path(root, script.folder);
  tool.run.access.may_link = true;
  tool.let_write(folder);
  const io::ScratchPath printed(context.scratch);
  if (const std::string failure = tool.run_into(printed, slot); !failure.empty())
    throw io::Error(fmt::format("{} failed {}", io::printable(script.file), failure));
  const std::string printed_to = io::join_path(root, script.printed_to);
  if (io::real_path(root) != root ||
      (!script.printed_to.empty() && io::destination_of(printed_to) != printed_to))
    throw io::Error(io::printable(script.file) + " has replaced a part of its package by a link");
  if (!script.printed_to.empty())
    io::write_file(printed_to, io::read_start(printed.path(), printed.open().size()));
  return root;
}

}  // namespace casemill
