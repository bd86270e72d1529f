#include "pipeline/judge/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "pipeline/judge/endings.h"
#include "pipeline/judge/java.h"
#include "pipeline/judge/languages.h"

namespace casemill {
namespace {

constexpr std::string_view kJudgeMacro = "ONLINE_JUDGE";
// Taken in every language, although only C's compilers know it.
constexpr std::string_view kUndoJudgeMacro = "-UONLINE_JUDGE";

class Builder {
 public:
  Builder(const Language& language, const std::string& source, io::CommandLine flags, std::string product)
      : language_(language),
        source_(source),
        flags_(std::move(flags)),
        defines_macro_(std::erase(flags_, kUndoJudgeMacro) == 0),
        paths_{as_argument(source), std::move(product)} {}

  Build build(Slot& slot) {
    std::ignore = io::File::open(source_);
    if (language_.before_compiling != nullptr) language_.before_compiling(paths_);
    if (!language_.compiler.names.empty()) {
      const io::RunResult result = slot.run(program_for(language_.compiler).run_with());
      if (!result.succeeded()) return {Status::kCompileError, compile_error(result)};
    }
    if (language_.after_compiling != nullptr) language_.after_compiling(paths_);
    return {.program = program_for(language_.interpreter), .warnings = paths_.warnings};
  }

 private:
  // The locale is fixed, so that an answer's bytes do not depend on who asks for it.
  [[nodiscard]] Program program_for(const Tool& tool) const {
    Program program{tool.names.empty() ? io::CommandLine{paths_.product} : command_for(tool),
                    {"LC_ALL=C.UTF-8", "LANGUAGE="},
                    true};
    if (defines_macro_) program.environment.push_back(fmt::format("{}=1", kJudgeMacro));
    return program;
  }

  [[nodiscard]] io::CommandLine command_for(const Tool& tool) const {
    io::CommandLine command{locate(tool)};
    for (const std::string& word : io::split_words(tool.arguments)) {
      if (word == "{flags}") {
        command.insert(command.end(), flags_.begin(), flags_.end());
      } else if (word.starts_with('{')) {
        command.push_back(word == "{source}"    ? paths_.source
                          : word == "{product}" ? paths_.product
                                                : paths_.entry);
      } else if (!is_undone(word)) {
        command.push_back(word);
      }
    }
    return command;
  }

  // rustc refuses an option that is given twice, so a later one is not enough.
  [[nodiscard]] bool is_undone(std::string_view word) const {
    if (word.find(kJudgeMacro) != std::string_view::npos) return !defines_macro_;
    const std::size_t equals = word.find('=');
    return equals != std::string_view::npos && std::ranges::any_of(flags_, [&](std::string_view flag) {
             return flag.substr(0, flag.find('=')) == word.substr(0, equals) ||
                    (flag == "-O" && word.starts_with("-Copt"));
           });
  }

  [[nodiscard]] std::string locate(const Tool& tool) const {
    const io::CommandLine names = io::split_words(tool.names);
    for (const std::string& name : names) {
      if (auto path = io::find_program(name)) return *std::move(path);
    }
    throw io::Error(fmt::format("{} needs {}, which is not on the PATH", io::printable(source_), names[0]));
  }

  [[nodiscard]] std::string compile_error(const io::RunResult& result) const {
    std::string message =
        fmt::format("{} does not compile ({}):", io::printable(source_), describe_ending(result));
    std::istringstream lines(result.errors.head);
    for (std::string line; std::getline(lines, line);) {
      std::ranges::replace(line, '\t', ' ');
      message += '\n' + io::printable(line);
    }
    return message;
  }

  const Language& language_;
  const std::string& source_;
  io::CommandLine flags_;
  bool defines_macro_;
  BuildPaths paths_;
};

std::string locate_executable(const std::string& name) {
  if (const auto path = io::find_program(name)) return *path;
  if (const auto local = io::find_program("./" + name); local && !name.starts_with('/')) return *local;
  throw io::Error(fmt::format("cannot run {}: {}", io::printable(name),
                              io::status_of(name)
                                  ? fmt::format("it is not executable, nor a {} source", language_names())
                                  : "no such program"));
}

}  // namespace

io::Run Program::run_with(const io::CommandLine& arguments) const {
  io::Run run{.command = command,
              .environment = environment,
              .alarms = exception_signs(is_python(), !is_from_source && !is_python()),
              .limits = kToolLimits};
  run.command.insert(run.command.end(), arguments.begin(), arguments.end());
  return run;
}

bool Program::is_python() const {
  const std::string name = io::split_path(command[0]).name;
  return name.starts_with("python") || name.starts_with("pypy");
}

Build build_program(const ProgramSource& source, std::uint64_t memory_bytes,
                    const io::ScratchDirectory& scratch, Slot& slot) {
  // An existing file is one word, whatever its name holds.
  const auto status = io::status_of(source.given);
  const io::CommandLine words =
      status && S_ISREG(status->st_mode) ? io::CommandLine{source.given} : io::split_words(source.given);
  if (words.empty()) throw io::Error("the command to run is empty");

  const Language* const language = language_of(words[0]);
  if (language == nullptr && !source.compile_flags.empty())
    throw io::Error(
        fmt::format("--compile-flags needs a source file, which {} is not", io::printable(words[0])));
  Build build = language != nullptr
                    ? Builder(*language, words[0], source.compile_flags, scratch.fresh_path()).build(slot)
                    : Build{.program = {{locate_executable(words[0])}}};
  if (build.verdict != Status::kOk) return build;

  io::CommandLine& command = build.program.command;
  command.insert(command.end(), words.begin() + 1, words.end());
  if (io::split_path(command[0]).name == "java") add_java_options(command, memory_bytes);
  return build;
}

}  // namespace casemill
