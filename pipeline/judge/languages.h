#pragma once

// The languages that casemill builds. A new one is a row of the table in languages.cpp.

#include <string>
#include <string_view>
#include <vector>

namespace casemill {

// The paths of one build.
struct BuildPaths {
  std::string source;   // What the compiler is given.
  std::string product;  // Does not exist at first.
  std::string entry;    // Where the program starts, for a language that must be told.
  std::vector<std::string> warnings;
};

// A tool with its arguments. Both are words with spaces between them.
struct Tool {
  std::string_view names;  // The first that is on the PATH is taken. Empty for none.
  // {source}, {product} and {entry} stand for the BuildPaths, and {flags} for the user's flags.
  std::string_view arguments;
};

struct Language {
  std::string_view name;
  std::string_view extensions;  // In any letter case, unless another row has that very spelling.
  Tool compiler;
  Tool interpreter;  // Without one, the product is the program.
  // Both may be null, and throw io::Error.
  void (*before_compiling)(BuildPaths&) = nullptr;
  void (*after_compiling)(BuildPaths&) = nullptr;
};

// By its extension. Null if it is no source.
[[nodiscard]] const Language* language_of(const std::string& path);

// "C, C++, ... or Python".
[[nodiscard]] std::string language_names();

}  // namespace casemill
