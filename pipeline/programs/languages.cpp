#include "pipeline/programs/languages.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/base/file.h"
#include "io/base/quoting.h"
#include "io/process/command_line.h"
#include "pipeline/programs/java.h"

namespace casemill {
namespace {

constexpr Tool java(std::string_view arguments) {
  return {.names = "java", .arguments = arguments, .version_query = "-Xinternalversion"};
}

// -B leaves no __pycache__ beside the source.
constexpr Tool python(std::string_view names) {
  return {names, "-B {flags} {source}", "-c 'import sys; print(sys.executable)'",
          R"--(-S -c 'import sys; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")')--"};
}

// Judges define ONLINE_JUDGE, and without it many templates read and write their author's own files.
constexpr std::array<Language, 14> kLanguages{{
    {.name = "C",
     .codes = "c",
     .extensions = ".c",
     .compiler = {"gcc cc clang", "-O2 -pipe -DONLINE_JUDGE -o {product} {headers} {sources} {flags} -lm"}},
    {.name = "C++",
     .codes = "cpp",
     .extensions = ".cpp .cc .cxx .c++ .C",
     .compiler =
         {"g++ c++ clang++",
          "-O2 -pipe -std=gnu++20 -DONLINE_JUDGE -o {product} {headers} -x c++ {sources} -x none {flags}"}},
    {.name = "Rust",
     .codes = "rust",
     .extensions = ".rs",
     .compiler = {"rustc",
                  "-Copt-level=3 --edition=2021 --cfg=ONLINE_JUDGE --crate-name=solution -o {product} "
                  "{source} {flags}"}},
    {.name = "Java",
     .codes = "java",
     .extensions = ".java",
     .compiler = {.names = "javac",
                  .arguments = "-encoding UTF-8 -Xprefer:source -cp {classes} -d {product} {flags} {sources}",
                  .version_query = "-J-Xinternalversion"},
     .interpreter = java("-DONLINE_JUDGE=true -cp {classes} {entry}"),
     .before_compiling = name_java_sources,
     .after_compiling = choose_java_entry},
    {.name = "Python 3",
     .codes = "python3 python3numpy",
     .extensions = ".py",
     .interpreter = python("python3 pypy3")},
    {.name = "PyPy", .codes = "pypy3 python3", .interpreter = python("pypy3")},
    {.name = "Python 2",
     .codes = "python2",
     .extensions = ".py2",
     .interpreter = python("python2 python2.7 pypy2")},
    {.name = "Kotlin",
     .codes = "kotlin",
     .extensions = ".kt",
     .compiler =
         {.names = "kotlinc",
          .arguments =
              "-J-Djava.io.tmpdir={temporary} -nowarn -include-runtime -d {product}.jar {flags} {sources}",
          .version_query = "-version"},
     .interpreter = java("-DONLINE_JUDGE=true -cp {product}.jar {entry}"),
     .after_compiling = choose_kotlin_entry},
    {.name = "Go",
     .codes = "go",
     .extensions = ".go",
     .compiler = {.names = "go",
                  .arguments = "build -o {product} {flags} {sources}",
                  .version_query = "version"}},
    {.name = "JavaScript",
     .codes = "javascript",
     .extensions = ".js",
     .interpreter = {"node nodejs", "{flags} {source}", "-p process.execPath", "--check"}},
    {.name = "Pascal",
     .codes = "pascal",
     .extensions = ".pas .dpr",
     .compiler = {.names = "fpc",
                  .arguments = "-O2 -Sg -v0e -dONLINE_JUDGE -FU{temporary} -o{product} {flags} {source}",
                  .version_query = "-iWD"}},
    {.name = "C#",
     .codes = "csharp",
     .extensions = ".cs",
     .compiler = {"mcs",
                  "-optimize+ -define:ONLINE_JUDGE -r:System.Numerics -out:{product}.exe {flags} {sources}"},
     .interpreter = {"mono", "{product}.exe"}},
    {.name = "Haskell",
     .codes = "haskell",
     .extensions = ".hs",
     .compiler = {"ghc", "-O2 -v0 -outputdir {temporary} -o {product} {flags} {sources}"}},
    {.name = "Bash", .codes = "bash", .interpreter = {"bash", "{flags} {source}"}},
}};

bool has_word(std::string_view words, std::string_view word) {
  return std::ranges::count(io::split_words(words), word) > 0;
}

}  // namespace

std::span<const Language> all_languages() { return kLanguages; }

bool Language::has_code(std::string_view code) const { return has_word(codes, code); }

const Language* language_of(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  for (const std::string& spelling : {extension, io::lower_case(extension)}) {
    for (const Language& language : kLanguages) {
      if (has_word(language.extensions, spelling)) return &language;
    }
  }
  return nullptr;
}

// The endings are those of the Kattis format's table of languages.
bool is_source(const std::string& path) {
  return language_of(path) != nullptr ||
         has_word(
             ".4th .a68 .adb .ads .apl .bash .cl .cob .cr .d .dart .def .erl .ex .f90 .forth .frt .fs .fth "
             ".jl "
             ".lisp .lua .m .ml .mod .nim .odin .php .pl .pm .py3 .rb .rkt .scala .sh .sim .sno .ss .st "
             ".swift "
             ".ts .vb .zig",
             io::lower_case(std::filesystem::path(path).extension().string()));
}

bool is_header(const std::string& path) {
  return has_word(".h .hh .hpp", io::lower_case(std::filesystem::path(path).extension().string()));
}

const Language* language_with_code(std::string_view code) {
  const auto* const found =
      std::ranges::find_if(kLanguages, [&](const Language& row) { return row.has_code(code); });
  return found == kLanguages.end() ? nullptr : found;
}

}  // namespace casemill
