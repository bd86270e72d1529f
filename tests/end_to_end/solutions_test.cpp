// Real child processes: languages, limits, verdicts and checkers.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

class Solutions : public Workspace {
 protected:
  Solutions() { write("d/1.in", "20 22\n"); }

  // Runs a shell script as the solution.
  ShellResult solve(const std::string& script, const std::string& flags = "") {
    write("solution.sh", script);
    return sh("casemill solve d -s 'bash solution.sh' " + flags);
  }

  void expect_sum_from(const std::string& name, const std::string& source) {
    write(name, source);
    EXPECT_THAT(sh(fmt::format("casemill solve --stdout d --solution='{}'", name)), prints("42\n"));
  }

  void expect_gone(const std::string& pid_file) {
    EXPECT_THAT(sh(fmt::format("test -s {0} && ! kill -0 $(cat {0})", pid_file)), succeeds());
  }
};

TEST_F(Solutions, CCppAndPythonSourcesWhateverTheirNames) {
  expect_sum_from(
      "-a $(b);.c",
      "#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); }");
  expect_sum_from("my sum.cpp",
                  "#include <cstdio>\nint main() { int a, b; std::scanf(\"%d%d\", &a, &b); "
                  "std::printf(\"%d\\n\", a + b); }");
  expect_sum_from("sum.py", "print(sum(map(int, input().split())))");
  write("broken.cpp", "int main() { return nonsense; }");
  EXPECT_THAT(sh("casemill solve d -s broken.cpp"),
              AllOf(fails(2, "broken.cpp does not compile"), fails(2, "broken.cpp:1:21")));
  EXPECT_THAT(sh("casemill solve d -s ./absent"), fails(2, "cannot run ./absent"));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
  EXPECT_THAT(files_in("../tmp"), IsEmpty());
}

TEST_F(Solutions, RustSource) {
  if (!has_program("rustc")) GTEST_SKIP() << "needs rustc";
  expect_sum_from("a sum.rs",
                  R"(fn main() { let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();
    println!("{}", line.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum::<i32>()); })");
}

TEST_F(Solutions, JavaSourceUnderAMemoryLimit) {
  if (!has_program("javac")) GTEST_SKIP() << "needs a JDK";
  write("any-name.java", R"(public class Main {
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
    public static void main(String[] words) {
      byte[][] held = new byte[new java.util.Scanner(System.in).nextInt()][];
      for (int i = 0; i < 1000; i++) held[i % held.length] = new byte[1 << 20];
      System.out.println(depth(200000));
    } })");
  write("d/2.in", "1000\n");
  EXPECT_THAT(sh("casemill solve d -s any-name.java --memory-limit 200"), fails(1, "d/2.in: error: MLE"));
  EXPECT_EQ(read("d/1.ans"), "200000\n");
}

TEST_F(Solutions, NoShellSeesTheCommandOrAFileName) {
  write("d/$(touch hit).in", "x\n");
  EXPECT_THAT(sh("casemill solve --stdout d -s 'echo $HOME \"a  b\" >hit'"),
              prints(repeated("$HOME a  b >hit\n", 2)));
  EXPECT_EQ(read("hit"), "<no such file>");
}

TEST_F(Solutions, ACrashOrTimeOutLeavesNoAnswerAndGivesStatusOne) {
  EXPECT_THAT(
      solve("echo 4; echo 'last words' >&2; kill -SEGV $$"),
      fails(1, "RTE: killed by signal 11, SIGSEGV (Segmentation fault); standard error ends: last words"));
  EXPECT_THAT(solve("echo 42; exit 3"), fails(1, "RTE: exit status 3"));
  EXPECT_THAT(solve("echo 4; while :; do :; done", "--time-limit 0.2"), fails(1, "TLE"));
  EXPECT_THAT(solve("echo 4; sleep 100", "--time-limit 0.1"), fails(1, "of wall time"));
  EXPECT_THAT(solve("yes", "--output-limit 1"), fails(1, "OLE"));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
}

TEST_F(Solutions, AMissingAnswerFailsAndAStaleOneIsReported) {
  EXPECT_THAT(sh("casemill check d -s cat"), reports("d/1.in\tMISSING\t-\t"));
  write("d/1.ans", "41\n");
  EXPECT_THAT(solve("echo 42"), fails(1, R"(d/1.ans differs: expected "42", found "41")"));
  EXPECT_THAT(sh("casemill check d -s 'echo 42'"), reports("d/1.in\tWA\t-\texpected \"41\", found \"42\""));
  EXPECT_THAT(solve("echo 42", "--force"), succeeds());
  EXPECT_EQ(read("d/1.ans"), "42\n");
}

TEST_F(Solutions, LinksStraysAndSubfoldersRunInNaturalOrder) {
  write("d/10.in", "ten\n");
  write("d/2.in", "two\n");
  write("d/notes.txt", "stray");
  write("d/sub/1.in", "sub\n");
  EXPECT_THAT(sh("ln -s 2.in d/3.in; casemill solve --stdout d -s cat -j4"),
              prints("20 22\ntwo\ntwo\nten\nsub\n"));
  EXPECT_THAT(sh("echo piped | casemill solve -s cat"), prints("piped\n"));
}

TEST_F(Solutions, LargeOutputOnBothStreamsPassesThrough) {
  EXPECT_THAT(solve("head -c 3000000 /dev/zero >&2; seq 4000000"), succeeds());
  EXPECT_THAT(sh("seq 4000000 | cmp - d/1.ans && casemill check d -s 'seq 4000000'"), succeeds());
}

TEST_F(Solutions, NoDescendantOutlivesItsVerdict) {
  const std::string wrapper = "setsid sleep 100 & echo $! > child\n";
  EXPECT_THAT(solve(wrapper + "wait", "--time-limit 0.1 --allow ."), fails(1, "TLE"));
  expect_gone("child");
  EXPECT_THAT(solve("setsid sleep 100 >/dev/null & echo $! > child; echo 42", "--allow ."), succeeds());
  expect_gone("child");
}

TEST_F(Solutions, NoDescendantOutlivesASignalToCasemill) {
  write("solution.sh", "setsid sleep 100 & echo $! > child; wait");
  for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}, {"KILL", 137}}) {
    const std::string script = R"(rm -f child; casemill solve d -s 'bash solution.sh' --allow . &
                                  until [ -s child ]; do sleep 0.01; done; kill -{} $!; wait $!)";
    EXPECT_EQ(sh(fmt::format(fmt::runtime(script), signal)).status, status);
    if (status == 137)
      sh("for try in $(seq 500); do kill -0 $(cat child) || break; sleep 0.01; done; "
         "casemill solve -s cat </dev/null");
    expect_gone("child");
    EXPECT_THAT(sh("ls -A $TMPDIR d"), ::testing::Field(&ShellResult::out, AllOf(Not(HasSubstr("scratch")),
                                                                                 Not(HasSubstr(".ans")))));
  }
}

TEST_F(Solutions, LimitsCoverTheWholeProcessTree) {
  write("hog.py", "import time\nheld = b'x' * (90 << 20)\ntime.sleep(100)");
  EXPECT_THAT(solve("for i in 1 2 3; do python3 hog.py & done; wait", "--memory-limit 200"), fails(1, "MLE"));
  // The sleep alone would end in a TLE too, but one of wall time.
  EXPECT_THAT(solve("for i in 1 2 3 4; do (setsid bash -c 'while :; do :; done' &); done; sleep 100",
                    "--time-limit 0.3"),
              AllOf(fails(1, "TLE"), fails(1, "of CPU time, over the limit of 0.3 s")));
}

TEST_F(Solutions, DeepRecursionHasTheWholeMemoryLimit) {
  expect_sum_from("deep.c",
                  "#include <stdio.h>\nint down(int n) { volatile char pad[200]; pad[0] = 0; return n ? "
                  "down(n - 1) + pad[0] : 42; }\n"
                  "int main() { printf(\"%d\\n\", down(1000000)); }");
}

TEST_F(Solutions, TimeAndMemoryAreReportedForEachFile) {
  write("work.py", "import time\nheld = b'x' * (100 << 20)\nwhile time.process_time() < 0.3: pass\nprint(1)");
  EXPECT_THAT(sh("casemill solve d -s work.py --time-limit 30 --report r.json"),
              succeeds_saying("against the limit of 30 s"));
  const auto file = read_json("r.json")["files"][0];
  EXPECT_GE(file["cpu_seconds"], 0.3);
  EXPECT_GE(file["peak_memory_bytes"], 100 << 20);
}

TEST_F(Solutions, InputThatScanfWouldMisreadIsRefused) {
  write("d/1.in",
        "\xef\xbb\xbf"
        "1 1 1");
  EXPECT_THAT(solve("cat"),
              AllOf(fails(1, "d/1.in:1:1: error: a byte-order mark"), fails(1, "validate --fix")));
  write("d/1.in", "1 1\u00a01");
  EXPECT_THAT(solve("cat", "-p ninja8"), fails(1, "d/1.in:1:4: error: a no-break space"));
  write("d/1.in", "1 1 1\n\x1a");
  EXPECT_THAT(solve("cat", "-p ninja8"), fails(1, "d/1.in:2:1: error: a Ctrl-Z byte"));
}

TEST_F(Solutions, AVeryLongTokenIsStillOneToken) {
  const std::string half(1 << 16, '7');
  write("d/1.ans", half + half + "\n");
  write("d/1.in", " " + half + half);
  EXPECT_THAT(sh("casemill check d -s cat"), succeeds());
  write("d/1.in", half + " " + half);
  EXPECT_THAT(sh("casemill check d -s cat"), reports("\tWA\t"));
}

TEST_F(Solutions, FloatToleranceIsAbsoluteOrRelative) {
  write("d/1.ans", "0.001 1000 x");
  const auto status_for = [&](const std::string& output) {
    return sh(fmt::format("casemill check d --float-tolerance 1e-3 -s 'echo {}'", output)).status;
  };
  EXPECT_EQ(status_for("0.002 1.001e3 x"), 0);
  for (const std::string wrong :
       {"0.0021 1000 x", "0.001 1001.1 x", "nan 1000 x", "0.001 inf x", "0.001 1000 X", "0.001 1000"})
    EXPECT_EQ(status_for(wrong), 1) << wrong;
}

TEST_F(Solutions, TestlibCheckersAndKattisValidatorsKeepTheirConventions) {
  write("d/1.ans", "answer\n");
  write("checker.sh", "echo $(cat \"$2\" \"$3\" \"$4\") >&2; exit $1");
  write("validator.sh", "echo $(cat \"$2\" \"$3\" -) > \"$4judgemessage.txt\"; exit $1");
  const auto judged = [&](const std::string& kind, int code) {
    return sh(fmt::format("casemill check d -s 'echo output' --{} 'bash {}.sh {}'", kind,
                          kind == "checker" ? kind : "validator", code));
  };
  EXPECT_THAT(judged("checker", 0), succeeds());
  for (const int code : {1, 2, 4, 7, 8})
    EXPECT_THAT(judged("checker", code), reports(": 20 22 output answer\n"));
  EXPECT_THAT(judged("output-validator", 42), succeeds());
  EXPECT_THAT(judged("output-validator", 43), reports(": 20 22 answer output\n"));
  for (const ShellResult& failure :
       {judged("checker", 3), judged("checker", 42), judged("output-validator", 0)}) {
    EXPECT_THAT(failure, fails(2, " failed (exit status"));
    EXPECT_EQ(failure.out, "");
  }
}

}  // namespace
}  // namespace casemill::testing
