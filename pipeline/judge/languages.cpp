#include "pipeline/judge/languages.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/base/quoting.h"
#include "io/process/command_line.h"
#include "pipeline/judge/java.h"

namespace casemill {
namespace {

// Judges define ONLINE_JUDGE, and without it many templates read and write their author's own files.
constexpr std::array<Language, 5> kLanguages{{
    {.name = "C",
     .extensions = ".c",
     .compiler = {"gcc cc clang", "-O2 -pipe -DONLINE_JUDGE -o {product} {source} {flags} -lm"}},
    {.name = "C++",
     .extensions = ".cpp .cc .cxx .c++ .C",
     .compiler = {"g++ c++ clang++",
                  "-O2 -pipe -std=gnu++20 -DONLINE_JUDGE -o {product} -x c++ {source} -x none {flags}"}},
    {.name = "Rust",
     .extensions = ".rs",
     .compiler = {"rustc",
                  "-Copt-level=3 --edition=2021 --cfg=ONLINE_JUDGE --crate-name=solution -o {product} "
                  "{source} {flags}"}},
    {.name = "Java",
     .extensions = ".java",
     .compiler = {"javac", "-encoding UTF-8 -d {product} {flags} {source}"},
     .interpreter = {"java", "-DONLINE_JUDGE=true -cp {product} {entry}"},
     .before_compiling = name_java_source,
     .after_compiling = choose_java_entry},
    // -B leaves no __pycache__ beside the source.
    {.name = "Python", .extensions = ".py", .interpreter = {"python3 pypy3", "-B {flags} {source}"}},
}};

}  // namespace

const Language* language_of(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  for (const std::string& spelling : {extension, io::lower_case(extension)}) {
    for (const Language& language : kLanguages) {
      if (std::ranges::count(io::split_words(language.extensions), spelling) > 0) return &language;
    }
  }
  return nullptr;
}

std::string language_names() {
  std::string names;
  for (const Language& language : kLanguages)
    names.append(names.empty() ? "" : &language == &kLanguages.back() ? " or " : ", ").append(language.name);
  return names;
}

}  // namespace casemill
