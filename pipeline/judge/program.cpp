#include "pipeline/judge/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "io/base/quoting.h"
#include "io/base/staged_output.h"

namespace casemill {
namespace {

namespace fs = std::filesystem;

enum class Language { kNone, kC, kCpp, kPython, kJava, kRust };

constexpr std::size_t kLargestSource = std::size_t{16} << 20;

Language language_of(const std::string& path) {
  const std::string extension = fs::path(path).extension();
  if (extension == ".c") return Language::kC;
  const std::string lower = io::lower_case(extension);
  if (lower == ".cpp" || lower == ".cc" || lower == ".cxx" || lower == ".c++" || lower == ".c")
    return Language::kCpp;
  return lower == ".py"     ? Language::kPython
         : lower == ".java" ? Language::kJava
         : lower == ".rs"   ? Language::kRust
                            : Language::kNone;
}

std::string locate_tool(std::initializer_list<const char*> names, const std::string& source) {
  for (const char* name : names) {
    if (auto path = io::find_program(name)) return *std::move(path);
  }
  throw io::Error(
      fmt::format("{} needs {}, which is not on the PATH", io::printable(source), *names.begin()));
}

// Left alone, the JVM sizes its heap by the machine and lets garbage grow past our limit.
void add_java_options(io::CommandLine& command, std::uint64_t memory_bytes) {
  constexpr std::uint64_t kOverheadMib = 56;
  const std::uint64_t limit = memory_bytes >> 20;
  const std::uint64_t heap = std::max({limit - std::min(limit, kOverheadMib), limit / 4, std::uint64_t{8}});
  io::CommandLine options{fmt::format("-Xmx{}m", heap),
                          fmt::format("-Xss{}m", std::clamp<std::uint64_t>(limit, 1, 1024))};
  if (std::ranges::none_of(command, [](const std::string& word) { return word.starts_with("-X"); })) {
    options.insert(options.end(), {"-XX:+UseSerialGC", "-XX:-UsePerfData",
                                   fmt::format("-Xmn{}m", std::clamp<std::uint64_t>(heap / 8, 2, 64))});
  }
  command.insert(command.begin() + 1, options.begin(), options.end());
}

// javac wants a public class in a file of its name, but contest sources are named freely.
std::optional<std::string> public_class_in(const std::string& source) {
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string word;
    if (!line.starts_with("public") || !(words >> word)) continue;
    while (words >> word && (word == "final" || word == "abstract")) {
    }
    if (word == "class" && words >> word) return word.substr(0, word.find_first_of("{</"));
  }
  return {};
}

std::string main_class_in(const std::string& directory, const std::string& preferred,
                          const std::string& source) {
  std::string found;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.path().extension() != ".class") continue;
    const std::string code = io::read_start(entry.path(), kLargestSource);
    if (code.find("\x04main") == std::string::npos ||
        code.find("([Ljava/lang/String;)V") == std::string::npos)
      continue;
    std::string name = entry.path().lexically_relative(directory).replace_extension();
    std::ranges::replace(name, '/', '.');
    if (entry.path().stem() == preferred) return name;
    if (found.empty() || name < found) found = name;
  }
  if (found.empty()) throw io::Error(io::printable(source) + " has no class with a main method");
  return found;
}

class Builder {
 public:
  Builder(const std::string& source, const io::ScratchDirectory& scratch, Runner& runner)
      : source_(source), argument_(as_argument(source)), product_(scratch.fresh_path()), runner_(runner) {}

  io::CommandLine build(Language language) {
    std::ignore = io::File::open(source_);
    switch (language) {
      case Language::kC:
        compile(
            {locate_tool({"gcc", "cc", "clang"}, source_), "-O2", "-pipe", "-o", product_, argument_, "-lm"});
        break;
      case Language::kCpp:
        compile({locate_tool({"g++", "c++", "clang++"}, source_), "-O2", "-pipe", "-std=gnu++20", "-o",
                 product_, "-x", "c++", argument_});
        break;
      case Language::kRust:
        compile({locate_tool({"rustc"}, source_), "-O", "--edition=2021", "--crate-name=solution", "-o",
                 product_, argument_});
        break;
      case Language::kJava: return build_java();
      // -B leaves no __pycache__ beside the source.
      default: return {locate_tool({"python3", "pypy3"}, source_), "-B", argument_};
    }
    return {product_};
  }

 private:
  io::CommandLine build_java() {
    const std::string text = io::read_start(source_, kLargestSource);
    const std::string stem = fs::path(source_).stem();
    const std::string name = public_class_in(text).value_or(stem);
    io::make_directories(product_);
    if (name != stem) io::write_file(argument_ = fmt::format("{}/{}.java", product_, name), text);
    compile({locate_tool({"javac"}, source_), "-encoding", "UTF-8", "-d", product_, argument_});
    return {locate_tool({"java"}, source_), "-cp", product_, main_class_in(product_, name, source_)};
  }

  void compile(const io::CommandLine& command) {
    const io::RunResult result =
        runner_.run(command, io::File::open("/dev/null"), kToolLimits, [](std::string_view) {});
    if (result.succeeded()) return;
    std::string message =
        fmt::format("{} does not compile ({}):", io::printable(source_), describe_ending(result));
    std::istringstream lines(result.error_head);
    for (std::string line; std::getline(lines, line);) {
      std::ranges::replace(line, '\t', ' ');
      message += '\n' + io::printable(line);
    }
    throw io::Error(message);
  }

  const std::string& source_;
  std::string argument_;
  const std::string product_;
  Runner& runner_;
};

}  // namespace

io::CommandLine prepare_program(const std::string& given, std::uint64_t memory_bytes,
                                const io::ScratchDirectory& scratch, Runner& runner) {
  // An existing file is one word, whatever its name holds.
  const auto status = io::status_of(given);
  io::CommandLine command =
      status && S_ISREG(status->st_mode) ? io::CommandLine{given} : io::split_words(given);
  if (command.empty()) throw io::Error("the command to run is empty");

  const std::string first = command[0];
  if (const Language language = language_of(first); language != Language::kNone) {
    const io::CommandLine built = Builder(first, scratch, runner).build(language);
    command.insert(command.erase(command.begin()), built.begin(), built.end());
  } else if (const auto path = io::find_program(first)) {
    command[0] = *path;
  } else if (const auto local = io::find_program("./" + first); local && !first.starts_with('/')) {
    command[0] = *local;
  } else {
    throw io::Error(fmt::format("cannot run {}: {}", io::printable(first),
                                io::status_of(first)
                                    ? "it is not executable, nor a C, C++, Python, Java or Rust source"
                                    : "no such program"));
  }
  if (fs::path(command[0]).filename() == "java") add_java_options(command, memory_bytes);
  return command;
}

}  // namespace casemill
