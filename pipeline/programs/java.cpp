#include "pipeline/programs/java.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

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

// The names in the code with their dots, its literals and its other bytes, without spaces and comments.
std::vector<std::string> words_in(std::string_view source) {
  std::vector<std::string> words;
  for (bool goes_on = false; !source.empty();) {
    const std::string_view lexeme = first_lexeme(source);
    source.remove_prefix(lexeme.size());
    const bool is_part = is_in_name(lexeme[0]) || lexeme == ".";
    if (!io::is_space(lexeme[0]) && !lexeme.starts_with("//") && !lexeme.starts_with("/*"))
      (goes_on && is_part ? words.back() : words.emplace_back()) += lexeme;
    goes_on = is_part;
  }
  return words;
}

// What kotlinc calls the class for the top-level functions of a file.
std::string class_for_kotlin_file(std::string stem) {
  std::ranges::replace_if(stem, std::not_fn(is_in_name), '_');
  if (stem[0] >= 'a' && stem[0] <= 'z') stem[0] -= 'a' - 'A';
  return (io::is_digit(stem[0]) ? "_" : "") + stem + "Kt";
}

// The full names of the classes whose code mentions a main method.
std::set<std::string> classes_with_main(const std::string& directory) {
  std::set<std::string> classes;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.path().extension() != ".class") continue;
    const std::string code = io::read_start(entry.path(), kLargestSource);
    if (code.find("\x04main") == std::string::npos ||
        code.find("([Ljava/lang/String;)V") == std::string::npos)
      continue;
    std::string name = entry.path().lexically_relative(directory).replace_extension();
    std::ranges::replace(name, '/', '.');
    classes.insert(name);
  }
  return classes;
}

// The class with exactly this name, or else those that have it inside a package.
std::set<std::string> classes_named(const std::string& name, std::set<std::string> classes) {
  if (classes.contains(name)) return {name};
  std::erase_if(classes, [&](const std::string& full) { return !full.ends_with('.' + name); });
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

void name_java_sources(BuildPaths& paths) {
  io::make_directories(paths.product);
  for (std::string& source : paths.sources) {
    io::OutputReader reader(io::File::open(io::join_path(paths.directory, source)), io::Leniency::kEncoding);
    const std::string_view text = reader.peek(kLargestSource);
    const std::optional<std::string> public_type = public_type_in(text);
    const bool is_main = source == paths.source;
    if (is_main) paths.public_class = public_type.value_or("");
    const std::string name = public_type.value_or(fs::path(source).stem()) + ".java";
    if (name == fs::path(source).filename() && reader.oddity().empty()) continue;
    source = fmt::format("{}/source-{}/{}", paths.product, &source - paths.sources.data(), name);
    io::write_file(source, text);
    if (is_main) paths.source = source;
  }
}

void choose_java_entry(BuildPaths& paths) {
  const std::set<std::string> classes = classes_with_main(paths.product);
  const std::string file = io::printable(io::split_path(paths.source).name);
  if (classes.empty()) throw NoEntryPoint(file + " has no class with a main method");
  std::set<std::string> chosen = classes_named(paths.entry, classes);
  const bool is_requested = !paths.entry.empty();
  if (is_requested && chosen.empty())
    throw NoEntryPoint("there is no class " + io::printable(paths.entry) + " with a main method");
  for (const std::string& name :
       {paths.public_class, std::string("Main"), fs::path(paths.source).stem().string()}) {
    if (chosen.empty()) chosen = classes_named(name, classes);
  }
  if (chosen.empty()) chosen = classes;
  if (chosen.size() > 1)
    throw NoEntryPoint(file +
                       " has several classes with a main method; make the right one public, or call it Main");
  paths.entry = *chosen.begin();
  const std::set<std::string> usual = classes_named("Main", classes);
  if (!is_requested && !usual.empty() && !usual.contains(paths.entry))
    paths.warnings.push_back(fmt::format("{} has several classes with a main method; {} is run", file,
                                         io::printable(paths.entry)));
}

// A function at the top level is preferred to a static one in a class or an object.
std::optional<std::string> kotlin_main_class(std::string_view source, const std::string& stem) {
  const std::vector<std::string> words = words_in(source);
  std::string package;
  std::string file_class = class_for_kotlin_file(stem);
  std::string outer_class;
  std::optional<std::string> found;
  bool has_static_member = false;
  int depth = 0;
  for (std::size_t at = 0; at + 2 < words.size(); ++at) {
    const std::string& word = words[at];
    const std::string& next = words[at + 1];
    depth += word == "{" ? 1 : word == "}" ? -1 : 0;
    has_static_member = depth > 0 && (has_static_member || word.ends_with("JvmStatic"));
    if (depth == 0 && word == "package") package = next + '.';
    if (depth == 0 && (word == "class" || word == "object")) outer_class = next;
    if (at > 1 && words[at - 2] == "file" && word == "JvmName")
      file_class = words[at + 2].substr(1, words[at + 2].size() - 2);
    if (word != "fun" || next != "main") continue;
    if (depth == 0) return package + file_class;
    if (has_static_member) found = package + outer_class;
  }
  return found;
}

void choose_kotlin_entry(BuildPaths& paths) {
  if (!paths.entry.empty()) return;
  for (const std::string& source : paths.sources) {
    const auto entry = kotlin_main_class(
        io::read_start(io::join_path(paths.directory, source), kLargestSource), fs::path(source).stem());
    if (entry && (paths.entry.empty() || source == paths.source)) paths.entry = *entry;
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
