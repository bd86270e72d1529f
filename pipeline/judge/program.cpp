#include "pipeline/judge/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "pipeline/judge/builder.h"
#include "pipeline/judge/bundle.h"
#include "pipeline/judge/java.h"

namespace casemill {
namespace {

std::string locate_executable(const std::string& name) {
  if (const auto path = io::find_program(name)) return *path;
  if (const auto local = io::find_program("./" + name); local && !name.starts_with('/')) return *local;
  throw io::Error(fmt::format("cannot run {}: {}", io::printable(name),
                              io::status_of(name)
                                  ? "it is not executable, nor a source in a language that casemill builds"
                                  : "no such program"));
}

// Null for a command.
const Language* language_to_build(const std::string& name) {
  const Language* const language = language_of(name);
  if (language == nullptr || !language->yields_to_shebang) return language;
  const auto executable =
      io::find_program(io::status_of(name) && !name.starts_with('/') ? "./" + name : name);
  return executable && io::read_start(*executable, 2) == "#!" ? nullptr : language;
}

}  // namespace

io::Run Program::run_with(const io::CommandLine& arguments, const io::RunLimits& limits) const {
  io::Run run{.command = command,
              .environment = environment,
              .alarms = exception_signs(is_python(), !is_from_source && !is_python()),
              .limits = limits};
  if (io::split_path(command[0]).name == "java") add_java_options(run.command, limits.memory_bytes);
  run.command.insert(run.command.end(), arguments.begin(), arguments.end());
  return run;
}

std::string Program::argument_for(const std::string& path) const {
  return is_isolated && !path.starts_with('/') ? std::filesystem::absolute(path).string() : as_argument(path);
}

bool Program::is_python() const {
  const std::string name = io::split_path(command[0]).name;
  return name.starts_with("python") || name.starts_with("pypy");
}

ToolRun::ToolRun(const Program& program, const io::CommandLine& arguments,
                 const io::ScratchDirectory& scratch, std::span<const Belonging> more_belongings)
    : run(program.run_with(arguments)) {
  if (!program.is_isolated) return;
  std::vector<Belonging> belongings = program.belongings;
  belongings.insert(belongings.end(), more_belongings.begin(), more_belongings.end());
  run.directory = directory.emplace(scratch, belongings).path();
}

std::string Build::summary() const {
  const std::vector<std::string_view> lines = lines_of(message);
  if (lines.size() < 2) return message;
  const auto is_error = [](std::string_view line) {
    return io::lower_case(line).find("error") != std::string::npos;
  };
  const auto error = std::find_if(lines.begin() + 1, lines.end(), is_error);
  const std::string_view cause = error != lines.end() ? *error : lines[1];
  const bool lacks_testlib = cause.find("testlib.h: No such file") != std::string_view::npos;
  return with_message(std::string(lines[0]), " ", cause) +
         (lacks_testlib ? "; put a copy beside it, or name the folder of one in CPLUS_INCLUDE_PATH" : "");
}

Build build_program(const ProgramSource& source, const io::ScratchDirectory& scratch, Slot& slot) {
  if (source.bundle) return build_bundle(source, scratch, slot);
  // An existing file is one word, whatever its name holds.
  const io::CommandLine words =
      io::is_regular_file(source.given) ? io::CommandLine{source.given} : io::split_words(source.given);
  if (words.empty()) throw io::Error("the command to run is empty");

  Build build;
  if (const Language* const language = language_to_build(words[0])) {
    std::ignore = io::File::open(words[0]);
    const std::string path = as_argument(words[0]);
    build = Builder(*language, words[0], source.compile_flags,
                    {.source = path, .sources = {path}, .product = scratch.fresh_path()})
                .build(slot);
  } else if (source.compile_flags.empty()) {
    build.program.command = {locate_executable(words[0])};
  } else {
    throw io::Error(
        fmt::format("--compile-flags needs a source file, which {} is not", io::printable(words[0])));
  }
  if (build.verdict == Verdict::kAccepted)
    build.program.command.insert(build.program.command.end(), words.begin() + 1, words.end());
  return build;
}

}  // namespace casemill
