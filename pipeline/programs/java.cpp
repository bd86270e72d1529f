#include "pipeline/programs/java.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "io/base/ascii.h"
#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/base/staged_output.h"
#include "io/text/output_reader.h"

namespace casemill {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestSource = std::size_t{16} << 20;

bool is_in_name(char byte) {
  const char lower = io::to_lower(byte);
  return (lower >= 'a' && lower <= 'z') || io::is_digit(byte) || byte == '_' || byte == '$' ||
         static_cast<unsigned char>(byte) >= 0x80;
}

// The name, comment, literal or single byte with which `source` starts.
std::string_view first_lexeme(std::string_view source) {
  const auto up_to = [&](std::string_view closing, std::size_t from, bool has_escapes) {
    while (from < source.size() && !source.substr(from).starts_with(closing))
      from += has_escapes && source[from] == '\\' ? 2 : 1;
    return source.substr(0, from + closing.size());
  };
  if (source.starts_with("//")) return source.substr(0, source.find_first_of("\r\n"));
  if (source.starts_with("/*")) return up_to("*/", 2, false);
  for (const std::string_view quote : {R"(""")", "\"", "'"}) {
    if (source.starts_with(quote)) return up_to(quote, quote.size(), true);
  }
  return source.substr(
      0, std::max<std::size_t>(std::ranges::find_if_not(source, is_in_name) - source.begin(), 1));
}

// The names in the code, with their dots, apart from comments and literals.
std::vector<std::string> words_in(std::string_view source) {
  std::vector<std::string> words;
  for (bool goes_on = false; !source.empty();) {
    const std::string_view lexeme = first_lexeme(source);
    source.remove_prefix(lexeme.size());
    const bool is_part = is_in_name(lexeme[0]) || lexeme == ".";
    if (is_part) (goes_on ? words.back() : words.emplace_back()) += lexeme;
    goes_on = is_part;
  }
  return words;
}

// By their simple names: the full names of the classes whose code mentions a main method.
std::multimap<std::string, std::string> classes_with_main(const std::string& directory) {
  std::multimap<std::string, std::string> classes;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.path().extension() != ".class") continue;
    const std::string code = io::read_start(entry.path(), kLargestSource);
    if (code.find("\x04main") == std::string::npos ||
        code.find("([Ljava/lang/String;)V") == std::string::npos)
      continue;
    std::string name = entry.path().lexically_relative(directory).replace_extension();
    std::ranges::replace(name, '/', '.');
    classes.emplace(entry.path().stem(), name);
  }
  return classes;
}

}  // namespace

std::optional<std::string> public_type_in(std::string_view source) {
  int depth = 0;
  bool is_public = false;
  bool name_is_next = false;
  while (!source.empty()) {
    const std::string_view lexeme = first_lexeme(source);
    source.remove_prefix(lexeme.size());
    if (lexeme == "{" || lexeme == "(") ++depth;
    if (lexeme == "}" || lexeme == ")") --depth;
    if (depth > 0 || !is_in_name(lexeme[0])) continue;
    if (name_is_next) return std::string(lexeme);
    is_public |= lexeme == "public";
    name_is_next =
        is_public && (lexeme == "class" || lexeme == "interface" || lexeme == "enum" || lexeme == "record");
  }
  return {};
}

void name_java_source(BuildPaths& paths) {
  io::make_directories(paths.product);
  if (paths.sources.size() > 1) return;
  io::OutputReader reader(io::File::open(io::join_path(paths.directory, paths.source)),
                          io::Leniency::kEncoding);
  const std::string_view text = reader.peek(kLargestSource);
  const std::string stem = fs::path(paths.source).stem();
  const std::optional<std::string> public_type = public_type_in(text);
  if (paths.entry.empty()) paths.entry = public_type.value_or("");
  const std::string name = public_type.value_or(stem) + ".java";
  if (name == fs::path(paths.source).filename() && reader.oddity().empty()) return;
  paths.sources[0] = paths.source = paths.product + '/' + name;
  io::write_file(paths.source, text);
}

void choose_java_entry(BuildPaths& paths) {
  const auto classes = classes_with_main(paths.product);
  const std::string file = fs::path(paths.source).filename();
  if (classes.empty())
    throw NoEntryPoint(io::printable(file.empty() ? "it" : file) + " has no class with a main method");
  auto chosen = classes.end();
  for (const std::string& name : {paths.entry.substr(paths.entry.rfind('.') + 1), std::string("Main"),
                                  fs::path(file).stem().string()}) {
    if (chosen == classes.end()) chosen = classes.find(name);
  }
  if (chosen == classes.end() && classes.size() > 1)
    throw NoEntryPoint(io::printable(file.empty() ? "it" : file) +
                       " has several classes with a main method; make the right one public, or call it Main");
  if (chosen == classes.end()) chosen = classes.begin();
  paths.entry = chosen->second;
  if (chosen->first != "Main" && classes.contains("Main"))
    paths.warnings.push_back(io::printable(
        fmt::format("{} has several classes with a main method; {} is run", file, paths.entry)));
}

void choose_kotlin_entry(BuildPaths& paths) {
  if (!paths.entry.empty()) return;
  for (const std::string& source : paths.sources) {
    const std::vector<std::string> words =
        words_in(io::read_start(io::join_path(paths.directory, source), kLargestSource));
    const std::array<std::string, 2> signature{"fun", "main"};
    if (std::ranges::search(words, signature).empty()) continue;
    std::string name = fs::path(source).stem();
    std::ranges::replace_if(name, std::not_fn(is_in_name), '_');
    if (name[0] >= 'a' && name[0] <= 'z') name[0] -= 'a' - 'A';
    const auto package = std::ranges::find(words, "package");
    paths.entry = fmt::format("{}{}{}Kt", package < words.end() - 1 ? package[1] + '.' : "",
                              io::is_digit(name[0]) ? "_" : "", name);
    if (source == paths.source) return;
  }
  if (paths.entry.empty()) throw NoEntryPoint("no Kotlin source has a main function");
}

// Left alone, the JVM sizes its heap by the machine and lets garbage grow past our limit.
void add_java_options(io::CommandLine& command, std::uint64_t memory_bytes) {
  constexpr std::uint64_t kOverheadMib = 56;
  const std::uint64_t limit = memory_bytes >> 20;
  const std::uint64_t heap = std::max({limit - std::min(limit, kOverheadMib), limit / 4, std::uint64_t{8}});
  io::CommandLine options{fmt::format("-Xmx{}m", heap),
                          fmt::format("-Xss{}m", std::clamp<std::uint64_t>(limit, 1, 1024)),
                          "-Duser.language=en",
                          "-Duser.country=US",
                          "-Duser.script=",
                          "-Duser.variant=",
                          "-Dfile.encoding=UTF-8",
                          "-Dstdout.encoding=UTF-8"};
  if (std::ranges::none_of(command, [](const std::string& word) { return word.starts_with("-X"); })) {
    options.insert(options.end(), {"-XX:+UseSerialGC", "-XX:-UsePerfData",
                                   fmt::format("-Xmn{}m", std::clamp<std::uint64_t>(heap / 8, 2, 64))});
  }
  command.insert(command.begin() + 1, options.begin(), options.end());
}

}  // namespace casemill
