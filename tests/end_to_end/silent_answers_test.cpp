// Solutions that exit with status 0, although what they printed must not become an answer.
#include <fmt/format.h>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

class SilentAnswers : public Workspace {
 protected:
  SilentAnswers() { write("d/1.in", kTwoCases); }

  // Runs casemill with a bash script as the solution.
  ShellResult run(const std::string& arguments, const std::string& script) {
    write("solution.sh", script);
    return sh("casemill " + arguments + " -s 'bash solution.sh'");
  }

  const std::string named_files_ = " --input-file in.txt --output-file out.txt";
};

TEST_F(SilentAnswers, EmptyOutputBecomesAnAnswerOnlyOnRequest) {
  EXPECT_THAT(run("solve d", "true"), fails(1, "printed nothing on any test"));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
  EXPECT_THAT(run("solve d --allow-short", "true"),
              AllOf(succeeds_saying("warning: its answer is empty"),
                    succeeds_saying("give --input-file and --output-file")));
  EXPECT_EQ(read("d/1.ans"), "");
}

TEST_F(SilentAnswers, BlankOutputNeverReplacesAnAnswerWithText) {
  write("d/1.ans", kTwoAnswers);
  for (const std::string script : {"true", "echo ' '", "yes '' | head -n 20000"}) {
    EXPECT_THAT(run("solve -f d", script), fails(1, "d/1.ans is not empty, and is kept")) << script;
    EXPECT_EQ(read("d/1.ans"), kTwoAnswers);
  }
  EXPECT_THAT(run("check d", "true"), reports("; the solution printed nothing; if it opens files by name"));
}

TEST_F(SilentAnswers, AGameWantsAnAnswerToEveryCase) {
  EXPECT_THAT(run("solve -p ninja8 d", "true"), fails(1, "every case of this problem has an answer"));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
  EXPECT_THAT(run("solve -p ninja8 --stdout d", "echo 1"), fails(1, "printed only 1 answer for 2 cases"));
  write("none/1.in", "0\n");
  EXPECT_THAT(run("solve -q -p poj-2975 none", "true"), AllOf(succeeds(), Not(succeeds_saying("warning"))));
}

TEST_F(SilentAnswers, NamedFilesLieInAFreshDirectoryForEachRun) {
  write("d/2.in", "second\n");
  write("d/3.in", "third\n");
  EXPECT_THAT(run("solve -j2 --stdout d" + named_files_,
                  "echo ignored; found=$(ls -A); { echo $found; tail -n 1 in.txt; } > out.txt\n"
                  "echo spoilt > in.txt; touch litter"),
              prints("in.txt\n5 5\nin.txt\nsecond\nin.txt\nthird\n"));
  EXPECT_EQ(read("d/1.in"), kTwoCases);
  EXPECT_THAT(files_in("."), ElementsAre("d/1.in", "d/2.in", "d/3.in", "solution.sh"));
  EXPECT_THAT(files_in("../tmp"), IsEmpty());
}

TEST_F(SilentAnswers, EitherNamedFileWorksWithoutTheOther) {
  EXPECT_THAT(run("solve --stdout d --input-file in.txt", "cat in.txt"), prints(kTwoCases));
  EXPECT_THAT(run("solve --stdout d --output-file out.txt", "cat > out.txt"), prints(kTwoCases));
  EXPECT_THAT(run("solve d --input-file ../in.txt", "true"), fails(2, "a file's name with no folder"));
  EXPECT_THAT(run("solve d --input-file a --output-file a", "true"), fails(2, "must differ"));
}

TEST_F(SilentAnswers, AnOutputFileThatIsMissingOrTooLargeIsNoAnswer) {
  EXPECT_THAT(run("solve d" + named_files_, "echo 1; echo 1 > OUT.TXT"),
              fails(1, "the solution wrote no file out.txt, but it wrote OUT.TXT"));
  EXPECT_THAT(run("solve d" + named_files_, "mkfifo out.txt"), fails(1, "wrote no file out.txt"));
  EXPECT_THAT(run("solve d --output-limit 1" + named_files_, "yes > out.txt; true"), fails(1, "OLE"));
  write("solution.sh", "trap '' XFSZ; seq 100000 > out.txt; true");
  EXPECT_THAT(sh("ulimit -f 100; casemill solve d -s 'bash solution.sh'" + named_files_),
              fails(2, "File too large"));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
}

TEST_F(SilentAnswers, ASourceLeavesTheCallersDirectoryOnlyIfThatHoldsTests) {
  write("d/1.ans", kTwoAnswers);
  write("by_name.py", "print('spoilt', file=open('1.ans', 'w'))");
  EXPECT_THAT(sh("cd d; casemill check . -s ../by_name.py"), reports("printed nothing, but it wrote 1.ans"));
  EXPECT_EQ(read("d/1.ans"), kTwoAnswers);
  write("table", "from the caller's directory\n");
  write("reader.py", "print(open('table').read(), end='')");
  EXPECT_THAT(sh("casemill solve --stdout d -s reader.py"), prints(read("table")));
}

TEST_F(SilentAnswers, DataThatARunChangesIsStatusTwo) {
  for (const auto& [damage, message] : {std::pair{"echo spoilt > d/1.ans", "d/1.ans was changed"},
                                        {"echo 7 >> d/1.in", "d/1.in was changed"},
                                        {"rm d/1.ans", "d/1.ans was removed"}}) {
    // By the test's own run, and by a later one.
    for (const std::string culprit : {"2", "later"}) {
      write("d/1.in", kTwoCases);
      write("d/2.in", "later\n");
      sh("echo ok | tee d/1.ans > d/2.ans");
      EXPECT_THAT(run("check -j1 d --no-sandbox",
                      fmt::format("read first; [ $first = {} ] && {}; echo ok", culprit, damage)),
                  fails(2, message))
          << culprit;
    }
  }
}

TEST_F(SilentAnswers, AnAnswerJustWrittenIsGuardedFromLaterRuns) {
  write("d/2.in", "later\n");
  const std::string script = "read first; [ $first = later ] && echo spoilt > d/1.ans; echo ok";
  EXPECT_THAT(run("solve -j1 d --no-sandbox", script), fails(2, "d/1.ans was changed"));
  write("d/1.ans", "stale\n");
  EXPECT_THAT(run("solve -j1 -f d --no-sandbox", script), fails(2, "d/1.ans was changed"));
}

TEST_F(SilentAnswers, ResumeDoesNotTrustAnAnswerThatARunMade) {
  write("d/2.in", "later\n");
  EXPECT_THAT(run("solve -j1 --resume d --no-sandbox", "echo spoilt > d/2.ans; echo ok"),
              fails(1, "d/2.ans differs"));
}

TEST_F(SilentAnswers, AnExceptionAtExitOrInATaskYieldsNoAnswer) {
  write("at_exit.py", "import atexit\nprint(1)\natexit.register(lambda: 1 / 0)");
  write("task.py",
        "import asyncio\nasync def work(): print(1); 1 / 0\n"
        "async def main(): asyncio.create_task(work()); await asyncio.sleep(0)\nasyncio.run(main())");
  for (const std::string source : {"at_exit.py", "task.py"})
    EXPECT_THAT(sh("casemill solve d -s " + source), fails(1, "ZeroDivisionError")) << source;
}

TEST_F(SilentAnswers, AnExceptionInAThreadYieldsNoAnswer) {
  write("threaded.py", R"(import sys, threading
def work():
    print(1)
    sys.stderr.write('before\n' * 5000)
    return [][3]
thread = threading.Thread(target=work)
thread.start()
thread.join()
sys.stderr.write('after\n' * 5000))");
  EXPECT_THAT(sh("casemill solve d -s threaded.py"), AllOf(fails(1, "RTE"), fails(1, "IndexError")));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
  write("d/1.ans", kTwoAnswers);
  EXPECT_THAT(sh("casemill check d -s threaded.py"),
              AllOf(reports("\tWA\t"), reports("uncaught exception: "), reports("IndexError")));
  write("d/1.ans", "1\n");
  EXPECT_THAT(sh("casemill check d -s threaded.py"), succeeds_saying("passed despite an uncaught exception"));
}

TEST_F(SilentAnswers, ATracebackPrintedOnPurposeIsNoFailure) {
  write("careful.py", "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()\nprint(42)");
  EXPECT_THAT(sh("casemill solve --stdout d -s careful.py"), prints("42\n"));
}

TEST_F(SilentAnswers, ACrashUnderAWrapperScriptYieldsNoAnswer) {
  for (const std::string shell : {"bash", "sh"}) {
    for (const std::string signal : {"SEGV", "FPE", "ABRT", "BUS", "ILL"}) {
      write("wrapper.sh", fmt::format("sh -c 'echo 1; kill -{} $$'\ntrue", signal));
      EXPECT_THAT(sh(fmt::format("LC_ALL=C casemill solve --stdout d -s '{} wrapper.sh'", shell)),
                  fails(1, "RTE"))
          << shell << ' ' << signal;
    }
  }
  EXPECT_THAT(run("solve --stdout d", "echo 'Aborted the search early' >&2; echo 1"), prints("1\n"));
}

// The shell says nothing of a crash at the start of a pipeline, but the C library does.
TEST_F(SilentAnswers, AFailedAssertionInAPipelineYieldsNoAnswer) {
  write("sure.c", "#include <assert.h>\nint main() { assert(1 > 2); }");
  ASSERT_THAT(sh("gcc sure.c -o sure"), succeeds());
  EXPECT_THAT(run("solve d", "echo 1; ./sure | cat"), fails(1, "1 > 2"));
  EXPECT_THAT(sh("casemill solve d -s ./sure"), fails(1, "(Aborted); standard error ends: "));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
}

TEST_F(SilentAnswers, OutputIsReadToItsEndThroughAHelper) {
  // This helper prints nothing until the solution has gone.
  const std::string late = "while kill -0 $$ 2>/dev/null; do :; done; ";
  EXPECT_THAT(run("solve --stdout d", "exec > >(" + late + "sort); echo b; echo a"), prints("a\nb\n"));
  EXPECT_THAT(run("solve d --output-limit 1", "(" + late + "yes) &"), fails(1, "OLE"));
  EXPECT_THAT(run("solve d", "echo 1; (" + late + "kill -SEGV $BASHPID) &"),
              AllOf(fails(1, "RTE"), fails(1, "SIGSEGV")));
  EXPECT_THAT(files_in("d"), ElementsAre("1.in"));
}

// Were the daemon waited for, the verdict would be TLE.
TEST_F(SilentAnswers, ADaemonThatOnlyHoldsTheOutputIsKilledAndNoAnswerIsMade) {
  EXPECT_THAT(run("solve --stdout d --time-limit 2", "sleep 100 & echo 42"),
              fails(1, "RTE: the solution left behind an idle process"));
}

TEST_F(SilentAnswers, ASourceMaySayWhatAShellWouldOfACrash) {
  write("says.py", "import sys\nprint('Search Aborted', file=sys.stderr)\nprint(42)");
  EXPECT_THAT(sh("casemill solve -s says.py"), prints("42\n"));
}

}  // namespace
}  // namespace casemill::testing
