#include "pipeline/programs/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <mutex>
#include <sstream>

#include "io/base/ascii.h"
#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/base/termination.h"

namespace casemill {
namespace {

constexpr std::string_view kJudgeMacro = "ONLINE_JUDGE";
// This flag is honoured for every language, although only the compilers of C and C++ know it.
constexpr std::string_view kUndoJudgeMacro = "-UONLINE_JUDGE";

// A version manager's shim is a script that adds tens of milliseconds to each run, so the real program behind
// it is looked up once. Returns nothing if the shim starts no program: pyenv has shims for versions that are
// inactive.
std::optional<std::string> behind_shim(const std::string& path, const Tool& tool, Slot& slot) {
  if (tool.own_path_query.empty() || !io::split_path(path).folder.ends_with("/shims")) return path;
  static std::mutex mutex;
  static std::map<std::string, std::optional<std::string>> known;
  if (const std::scoped_lock lock(mutex); known.contains(path)) return known[path];
  const io::RunResult result = slot.run(Program{{path}}.run_with(io::split_words(tool.own_path_query)));
  const std::string printed(io::trimmed(result.output.head));
  const std::scoped_lock lock(mutex);
  if (!result.succeeded()) return known[path];
  return known[path] = printed.starts_with('/') && io::find_program(printed) ? printed : path;
}

}  // namespace

Builder::Builder(const Language& language, std::string name, io::CommandLine flags, BuildPaths paths,
                 const io::RunLimits& limits)
    : language_(language),
      name_(std::move(name)),
      flags_(std::move(flags)),
      defines_judge_macro_(std::erase(flags_, kUndoJudgeMacro) == 0),
      paths_(std::move(paths)),
      limits_(limits) {}

Build Builder::build(Slot& slot) {
  if (language_.before_compiling != nullptr) language_.before_compiling(paths_);
  const bool is_compiled = !language_.compiler.names.empty();
  if (is_compiled || !language_.interpreter.syntax_check.empty()) {
    const io::RunResult result = slot.run(is_compiled ? compilation(slot) : syntax_check(slot));
    if (!result.succeeded()) return compile_error(name_, result);
  }
  if (language_.after_compiling != nullptr) language_.after_compiling(paths_);
  return {.program = program_for(language_.interpreter, slot), .warnings = paths_.warnings};
}

io::Run Builder::syntax_check(Slot& slot) const {
  const Tool& tool = language_.interpreter;
  io::Run run =
      program_for({tool.names, tool.syntax_check, tool.own_path_query}, slot).run_with({paths_.source});
  run.directory = paths_.directory;
  return run;
}

io::Run Builder::compilation(Slot& slot) const {
  io::Run run = program_for(language_.compiler, slot).run_with();
  run.directory = paths_.directory;
  run.environment.push_back(temporary_files_beside(paths_.product));
  return run;
}

// The locale is fixed, so that an answer's bytes do not depend on who asks for it.
Program Builder::program_for(const Tool& tool, Slot& slot) const {
  Program program{.command = {tool.names.empty() ? paths_.product : locate(tool, slot)},
                  .environment = {"LC_ALL=C.UTF-8", "LANGUAGE="},
                  .is_from_source = true,
                  .is_shell_script = language_.has_code("bash"),
                  .tool_limits = limits_};
  for (std::string& word : io::split_words(tool.arguments))
    std::ranges::move(expand(std::move(word), &tool == &language_.compiler),
                      std::back_inserter(program.command));
  if (defines_judge_macro_) program.environment.push_back(fmt::format("{}=1", kJudgeMacro));
  return program;
}

io::CommandLine Builder::expand(std::string word, bool is_in_directory) const {
  constexpr std::string_view kProduct = "{product}";
  if (word == "{flags}") return flags_;
  if (word == "{sources}") return paths_.sources;
  if (word == "{source}")
    return {is_in_directory ? paths_.source : io::join_path(paths_.directory, paths_.source)};
  if (word == "{entry}") return {paths_.entry};
  if (word == "{headers}") {
    io::CommandLine options;
    for (const std::string& folder : paths_.headers) options.push_back("-I" + folder);
    return options;
  }
  if (const std::size_t at = word.find(kProduct); at != std::string::npos)
    return {word.replace(at, kProduct.size(), paths_.product)};
  return is_overridden(word) ? io::CommandLine{} : io::CommandLine{word};
}

// Whether the user's flags replace this argument from the table. It is then left out, since rustc refuses an
// option that is given twice.
bool Builder::is_overridden(std::string_view word) const {
  if (word.find(kJudgeMacro) != std::string_view::npos) return !defines_judge_macro_;
  const std::size_t equals = word.find('=');
  return equals != std::string_view::npos && std::ranges::any_of(flags_, [&](std::string_view flag) {
           return flag.substr(0, flag.find('=')) == word.substr(0, equals) ||
                  (flag == "-O" && word.starts_with("-Copt"));
         });
}

std::string Builder::locate(const Tool& tool, Slot& slot) const {
  const io::CommandLine names = io::split_words(tool.names);
  for (const std::string& name : names) {
    const std::optional<std::string> found = io::find_program(name);
    if (const auto path = found ? behind_shim(*found, tool, slot) : found)
      return std::filesystem::absolute(*path);
  }
  throw MissingTool(fmt::format("{} needs {}, which is not on the PATH", io::printable(name_), names[0]));
}

std::string product_in(const std::string& folder) {
  io::block_if_terminating();  // Or the scratch directory would be created again while it is being removed.
  io::make_directories(folder);
  return folder + "/program";
}

std::string temporary_files_beside(const std::string& path) {
  return "TMPDIR=" + io::split_path(path).folder;
}

Build compile_error(const std::string& name, const io::RunResult& result) {
  std::string message =
      fmt::format("{} does not compile ({}):", io::printable(name), describe_ending(result));
  // Pascal's compiler writes on standard output.
  std::istringstream lines(io::trimmed(result.errors.head).empty() ? result.output.head : result.errors.head);
  for (std::string line; std::getline(lines, line);) {
    std::ranges::replace(line, '\t', ' ');
    message += '\n' + io::printable(line);
  }
  // No source makes a compiler wait, or kills it from outside.
  const bool is_machines_fault =
      result.stop == io::RunUsage::Stop::kWallTime ||
      (result.stop == io::RunUsage::Stop::kNone && (result.signal == SIGKILL || result.signal == SIGXFSZ));
  return {is_machines_fault ? Verdict::kError : Verdict::kCompileError, message};
}

}  // namespace casemill
