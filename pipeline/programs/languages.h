#pragma once

// The languages that casemill builds. A new one is a row of the table in languages.cpp.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace casemill {

// The paths of one build.
struct BuildPaths {
  std::string directory;  // Where the compiler runs, and what sources are relative to. May be empty.
  std::string source;     // The source that holds the entry point.
  std::vector<std::string> sources;  // Every source, including that one.
  std::string product;    // What the compiler writes. It may also use names that start with this path.
  std::string temporary;  // A folder for the files that only the compiler needs.
  std::string
      entry;  // The main class, for a language that needs one. Set beforehand only if the package names it.
  std::string public_class;            // That of the source with the entry point, if it has one.
  std::vector<std::string> headers;    // The folders in which to look for headers.
  std::vector<std::string> libraries;  // The folders and jars in which to look for classes.
  std::vector<std::string> warnings;
};

// A compiler or an interpreter. Each field is a list of words with spaces between them.
struct Tool {
  std::string_view names;  // The first name that is on the PATH is used. Empty if there is no such tool.
  // Placeholders in braces stand for the members of BuildPaths, and {flags} for the user's flags.
  std::string_view arguments;
  // Arguments that make it print its own path, for when the PATH leads to a version manager's shim.
  std::string_view own_path_query;
  // For an interpreter: arguments that make it parse the source after them, and run nothing.
  std::string_view syntax_check;
  std::string_view version_query = "--version";  // Arguments that make it print its exact version.
};

struct Language {
  std::string_view name;
  std::string_view codes;       // The names that packages use for the language.
  std::string_view extensions;  // Matched in any letter case, unless another row has that exact spelling.
  Tool compiler;
  Tool interpreter;  // If there is none, the product is run directly.
  // Optional hooks that run before and after the compiler. They throw io::Error on failure.
  void (*before_compiling)(BuildPaths&) = nullptr;
  void (*after_compiling)(BuildPaths&) = nullptr;

  // The compiler can list the headers that it reads, link statically, and add sanitizers.
  [[nodiscard]] bool is_c_or_cpp() const { return has_code("c") || has_code("cpp"); }
  [[nodiscard]] bool has_code(std::string_view code) const;
  // Whether the tool is given only the main source, and finds the others by itself.
  [[nodiscard]] bool starts_in_one_source() const {
    return compiler.arguments.find("{sources}") == std::string_view::npos;
  }
};

[[nodiscard]] std::span<const Language> all_languages();

// Both return null for an unknown language.
[[nodiscard]] const Language* language_of(const std::string& path);
[[nodiscard]] const Language* language_with_code(std::string_view code);

// Whether a judge would take the file for a source, though casemill may not build its language.
[[nodiscard]] bool is_source(const std::string& path);

// Whether the name is that of a C or C++ header.
[[nodiscard]] bool is_header(const std::string& path);

}  // namespace casemill
