// How sources are built and started, and what casemill says about them.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

class Languages : public Workspace {
 protected:
  Languages() { write("d/1.in", kTwoCases); }

  ShellResult solve(const std::string& arguments, const std::string& environment = "") {
    return sh(environment + " casemill solve --stdout d -s " + arguments);
  }

  // The first is a locale that every machine has, and the second one that none has.
  void expect_under_any_locale(const std::string& source, const std::string& output) {
    for (const std::string locale : {"LC_ALL=C", "LC_ALL= LANG=xx_YY.KOI8-R"})
      EXPECT_THAT(solve(source, locale), prints(output)) << source << ' ' << locale;
  }
};

TEST_F(Languages, OnlineJudgeIsDefinedUnlessTheFlagsUndoIt) {
  for (const std::string name : {"template.c", "template.cpp"}) {
    write(name, R"(#include <stdio.h>
#ifndef SIZE
#define SIZE 1
#endif
int main() {
#ifndef ONLINE_JUDGE
  printf("at home ");
#endif
#ifdef __OPTIMIZE__
  printf("optimised ");
#endif
  printf("%d\n", SIZE);
})");
    EXPECT_THAT(solve(name), prints("optimised 1\n"));
    EXPECT_THAT(solve(name + " --compile-flags '-UONLINE_JUDGE -O0 -DSIZE=7'"), prints("at home 7\n"));
  }
  write("template.py", "import os\nprint('ONLINE_JUDGE' in os.environ, __debug__)");
  EXPECT_THAT(solve("template.py"), prints("True True\n"));
  EXPECT_THAT(solve("template.py --compile-flags '-O -UONLINE_JUDGE'"), prints("False False\n"));
  EXPECT_THAT(solve("cat --compile-flags -O2"), fails(2, "--compile-flags needs a source file"));
}

TEST_F(Languages, RustsDefaultsCanBeOverridden) {
  if (!has_program("rustc")) GTEST_SKIP() << "needs rustc";
  write("template.rs", R"(fn main() { println!("{} {}", cfg!(ONLINE_JUDGE), cfg!(debug_assertions)); })");
  EXPECT_THAT(solve("template.rs --compile-flags '-Copt-level=0 --edition 2018'"), prints("true true\n"));
}

TEST_F(Languages, CAndPythonPrintTheSameBytesUnderAnyLocale) {
  write("wide.c",
        "#include <locale.h>\n#include <wchar.h>\n"
        "int main() { setlocale(LC_ALL, \"\"); wprintf(L\"%lc %.1f\\n\", 0xe9, 1.5); }");
  expect_under_any_locale("wide.c", "\u00e9 1.5\n");
  write("wide.py", "import locale\nlocale.setlocale(locale.LC_ALL, '')\nprint(chr(0xe9), locale.str(1.5))");
  expect_under_any_locale("wide.py", "\u00e9 1.5\n");
}

TEST_F(Languages, JavaRunsMainAndPrintsTheSameBytesUnderAnyLocale) {
  if (!has_program("javac")) GTEST_SKIP() << "needs a JDK";
  write("two.java", R"(// public class Old {
class Brute { public static void main(String[] words) { System.out.println("public class Slow {"); } }
class Main { public static void main(String[] words) {
  System.out.printf("\u00e9 %s %.1f %s%n", "i".toUpperCase(), 1.5, System.getProperty("ONLINE_JUDGE"));
} })");
  // Java has its own tables, so these options stand in for a Turkish locale that is not installed.
  EXPECT_THAT(solve("two.java", "LC_ALL=C JAVA_TOOL_OPTIONS='-Duser.language=tr -Duser.country=TR'"),
              prints("\u00e9 I 1.5 true\n"));
}

TEST_F(Languages, AnIndentedFinalJavaClassCompilesAndItsThreadsExceptionYieldsNoAnswer) {
  if (!has_program("javac")) GTEST_SKIP() << "needs a JDK";
  write("any.java", R"(  public final class Deep { public static void main(String[] words) {
    new Thread(() -> { System.out.println(1); System.out.println(words[5]); }).start();
  } })");
  EXPECT_THAT(sh("casemill solve d -s any.java"),
              AllOf(fails(1, "RTE"), fails(1, "ArrayIndexOutOfBoundsException")));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
}

TEST_F(Languages, ASecondSourceIsNotTakenForAnInput) {
  write("a.py", "print(1)");
  write("b.py", "print(2)");
  EXPECT_THAT(sh("casemill solve -s a.py b.py d"), fails(2, "b.py is a source file, not an input"));
  EXPECT_THAT(files_in("."), ElementsAre("a.py", "b.py", "d/1.in"));
}

TEST_F(Languages, ATracebackIsShownWithoutEscapedLineEnds) {
  write("broken.py", "def f():\n    return {}[4]\nf()");
  EXPECT_THAT(solve("broken.py"), AllOf(fails(1, "line 2"), fails(1, "KeyError: 4"), Not(fails(1, "\\n"))));
}

TEST_F(Languages, TheReportNamesTheSolutionAndTheSummaryHasNoNoise) {
  EXPECT_THAT(
      solve("'head -n 1' --report r.json"),
      AllOf(succeeds_saying("1 file solved"), Not(succeeds_saying("0 cases")), Not(succeeds_saying("GB/s"))));
  EXPECT_EQ(read_json("r.json")["solution"], "head -n 1");
  EXPECT_THAT(solve("'head -n 1' --report r.html"), succeeds());
  EXPECT_THAT(read("r.html"), HasSubstr("head -n 1"));
}

TEST_F(Languages, BenchTimesASolutionToAProblemWithNoGame) {
  write("p.toml", "[input]\ncases = 'count'\ncase = ['n', 'a[n]']\n");
  const std::string bench = "casemill bench -j1 --repeats 1 -p p.toml d -s 'head -n 1' --report r.json";
  EXPECT_THAT(sh(bench), succeeds());
  EXPECT_TRUE(read_json("r.json")["benchmark"].contains("solution"));
  write("d/1.ans", "3\n");
  EXPECT_THAT(sh(bench), fails(1, "nothing was timed"));
}

TEST_F(Languages, TheHintForAnUnreadableInputIsACommandThatWorks) {
  write("d/1.in", "\ufeff" + kTwoCases);
  EXPECT_THAT(solve("cat"), fails(1, "casemill validate --fix -p PROBLEM"));
  EXPECT_THAT(solve("cat -p ninja8"), fails(1, "\"casemill validate --fix -p ninja8\""));
  sh("casemill validate --fix -p ninja8 d");
  EXPECT_THAT(solve("cat -p ninja8"), prints(kTwoCases));
}

struct LanguageSample {
  const char* program;  // The compiler or interpreter.
  const char* file;
  const char* source;
};

constexpr std::array<LanguageSample, 13> kSamples{{
    {"gcc", "a.c", "#include <stdio.h>\nint main() { putchar(getchar()); puts(\"\"); }\n"},
    {"cpp", "a.cpp",
     "#include <cstdio>\n#include <thread>\nint main() { std::jthread([] { std::printf(\"%c\\n\", "
     "std::getchar()); }); }\n"},
    {"rustc", "a.rs", "fn main() { println!(\"{}\", std::io::stdin().lines().next().unwrap().unwrap()); }\n"},
    {"javac", "A.java",
     "public class A { public static void main(String[] a) throws Exception {\n"
     "java.io.File.createTempFile(\"abc\", null); System.out.println((char) System.in.read()); } }\n"},
    {"python3", "a.py", "print(input())\n"},
    {"pypy3", "b.py", "#!/usr/bin/env pypy3\nprint(input())\n"},
    {"kotlinc", "my-two.kt",
     "package a.b\n// fun main\nfun main(args: Array<String>) { println(readLine()) }\n"},
    {"go", "a.go", "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(n) }\n"},
    {"node", "a.js", "console.log(require('fs').readFileSync(0, 'utf8')[0]);\n"},
    {"fpc", "a.pas", "var n: integer; begin read(n); writeln(n) end.\n"},
    {"mcs", "a.cs",
     "class A { static void Main() { System.Console.WriteLine(System.Console.ReadLine()); } }\n"},
    {"ghc", "a.hs", "main = getLine >>= putStrLn\n"},
    {"python2", "a.py2", "print raw_input()\n"},
}};

class EachLanguage : public Languages, public ::testing::WithParamInterface<std::size_t> {};

TEST_P(EachLanguage, AreBuiltAndRunInTheSandboxAndLeaveNothingBehind) {
  const auto& [program, file, source] = kSamples[GetParam()];
  if (kIsSanitized ||
      sh(fmt::format("{0} --version || {0} -version || {0} version || {0} -iV", program)).status != 0)
    GTEST_SKIP() << "it needs " << program << ", and a build without sanitizers";
  write(fmt::format("own/{}", file), source);
  EXPECT_THAT(solve(fmt::format("own/{}", file)), prints("2\n"));
  EXPECT_THAT(files_in(""), ElementsAre("d/1.in", fmt::format("own/{}", file)));
  write("d/1.ans", "2\n");
  for (int run = 0; run < 2; ++run)  // The second takes the build from the cache.
    EXPECT_THAT(sh("casemill grade d own"), AllOf(succeeds(), succeeds_saying("1 accepted")));
}

INSTANTIATE_TEST_SUITE_P(Each, EachLanguage, ::testing::Range<std::size_t>(0, kSamples.size()),
                         [](const auto& which) { return std::string(kSamples[which.param].program); });

TEST_F(Languages, AScriptWithASourcesNameRunsByItsFirstLineOnlyAsACommand) {
  write("a.js", "#!/bin/sh\necho by its first line\n");
  sh("chmod +x a.js");
  EXPECT_THAT(solve("a.js"), fails(2, "a.js"));
  EXPECT_THAT(solve("'env ./a.js'"), prints("by its first line\n"));
}

TEST_F(Languages, AVersionManagersShimIsAskedOnceWhatItStarts) {
  write("d/2.in", kTwoCases);
  write("a.py", "print(input())\n");
  write("shims/python3", "#!/bin/sh\necho >>" + path("calls") + "\nPATH=${PATH#*:} exec python3 \"$@\"\n");
  EXPECT_THAT(solve("a.py --allow .", "chmod +x shims/*; PATH=$PWD/shims:$PATH"), prints("2\n2\n"));
  EXPECT_EQ(read("calls"), "\n");
}

}  // namespace
}  // namespace casemill::testing
