// Checks what happens to answer files when the process is killed or a system call fails.
#include <fmt/format.h>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

class Faults : public Workspace {
 protected:
  // Inputs in d, and their right answers in `right`.
  void make_data(int files, const std::string& size) {
    ASSERT_THAT(
        sh(fmt::format("casemill gen -p qcj6 -o d --files {} --size {} && mkdir right && mv d/*.ans right",
                       files, size)),
        succeeds());
  }

  void expect_all_answered_and_no_litter() { EXPECT_THAT(sh("diff -r -x '*.in' d right"), prints("")); }

  // Leaves casemill waiting in mid-run, with part of an answer staged, until descriptor 3 is closed.
  const std::string pause_in_mid_run_ = R"(
    mkfifo d/0.in; casemill solve -p ninja8 d/*.in & exec 3> d/0.in
    echo 400000 >&3; yes 1 1 | head -n 399999 >&3
  )";
};

TEST_F(Faults, AfterSigkillAtAnyMomentEveryAnswerIsWholeOrAbsent) {
  make_data(30, "700K");
  // Each kill follows the appearance of some answer. The last input is a pipe that never ends, so the run
  // cannot be over by then.
  EXPECT_THAT(sh(R"(inputs=(d/*.in); mkfifo endless.in; exec 3<> endless.in
    for round in $(seq 0 24); do
      awaited=${inputs[round]%.in}.ans
      rm -f $awaited; ((round % 3)) && rm -f d/*.ans
      casemill solve -q -f -p qcj6 d endless.in &
      until [ -e $awaited ]; do kill -0 $! || exit 3; done
      kill -KILL $!; wait $!; (($? == 137)) || exit 4
      for answer in d/*.ans; do cmp $answer right/${answer#d/} || exit 1; done
      [ ! -e endless.ans ] || exit 5
    done 2>/dev/null
    echo partial > d/.casemill-$(tr -d - < /proc/sys/kernel/random/boot_id | head -c 16)-4194305-1.tmp
    casemill solve -p qcj6 --resume d)"),
              succeeds());
  expect_all_answered_and_no_litter();
}

TEST_F(Faults, SigintAndSigtermCleanUpAndThenEndTheProcess) {
  for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}}) {
    EXPECT_EQ(sh(fmt::format("rm -rf d; mkdir d; {} kill -{} $!; wait $!", pause_in_mid_run_, signal)).status,
              status);
    EXPECT_THAT(files_in("d"), ElementsAre("0.in"));
  }
}

TEST_F(Faults, AFileSizeLimitFailsThatFileAndKeepsItsOldAnswer) {
  write("d/1.in", "200000\n" + repeated("1 1\n", 200'000));
  write("d/1.ans", "old");
  write("d/2.in", kTwoCases);
  EXPECT_THAT(sh("ulimit -f 100; casemill solve -f -p ninja8 d"),
              fails(2, "cannot write d/1.ans: File too large"));
  EXPECT_THAT(sh("ulimit -f 100; casemill solve -f -s cat d/1.in"), fails(2, "File too large"));
  EXPECT_EQ(read("d/1.ans") + read("d/2.ans"), "old" + kTwoAnswers);
  EXPECT_THAT(files_in("d"), ElementsAre("1.ans", "1.in", "2.ans", "2.in"));
}

TEST_F(Faults, AFullDiskLeavesNoPartialAnswer) {
  write("d/1.in", "200000\n" + repeated("1 1\n", 200'000));
  const std::string on_tiny_disk =
      "mkdir -p disk; unshare -rm bash -c 'mount -t tmpfs -o size=64k tmpfs disk && ";
  if (sh(on_tiny_disk + "true'").status != 0) GTEST_SKIP() << "cannot mount a file system here";
  const ShellResult result =
      sh(on_tiny_disk + "{ casemill solve -p ninja8 d -o disk; status=$?; ls -A disk; exit $status; }'");
  EXPECT_THAT(result, fails(2, "cannot write disk/1.ans: No space left on device"));
  EXPECT_EQ(result.out, "");
}

TEST_F(Faults, AnUnwritableDirectoryFailsOnlyItsFiles) {
  write("d/locked/1.in", kTwoCases);
  write("d/open/1.in", kTwoCases);
  // Root may write anywhere, so it gives that power up.
  EXPECT_THAT(sh(R"(chmod 555 d/locked; ((EUID == 0)) && as='setpriv --bounding-set=-dac_override'
                    $as casemill solve -p ninja8 d; status=$?; chmod 755 d/locked; exit $status)"),
              fails(2, "cannot write d/locked/1.ans: Permission denied"));
  EXPECT_EQ(read("d/open/1.ans"), kTwoAnswers);
}

TEST_F(Faults, AnInputDeletedInMidRunIsNamedAndTheOthersFinish) {
  write("d/1.in", kTwoCases);
  write("d/2.in", kTwoCases);
  EXPECT_THAT(sh(pause_in_mid_run_ + "rm d/1.in; echo 1 1 >&3; exec 3>&-; wait $!"),
              fails(2, "cannot read d/1.in: No such file or directory"));
  EXPECT_THAT(files_in("d"), ElementsAre("0.ans", "0.in", "2.ans", "2.in"));
}

TEST_F(Faults, AMappedInputTruncatedInMidRunIsNamedAndTheOthersFinish) {
  write("d/1.in", "5000000\n" + repeated("1 1\n", 5'000'000));
  write("d/2.in", "1 1 0");
  // Its reader holds casemill up inside the first file.
  const ShellResult result =
      sh("set -o pipefail; casemill solve -j2 -p ninja8 --stdout d | { read first; truncate -s 5001 d/1.in; "
         "tail -n 1; }");
  EXPECT_THAT(result, fails(2, "d/1.in was truncated while it was being read"));
  EXPECT_EQ(result.out, "0\n");
}

TEST_F(Faults, AClosedPipeIsQuietAndAFullOrClosedOutputIsAnError) {
  write("d/1.in", "2000000\n" + repeated("1 1\n", 2'000'000));
  const ShellResult piped = sh("casemill solve -p ninja8 --stdout d | head -n 1; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(piped.status, 141);
  EXPECT_EQ(piped.err, "");
  EXPECT_THAT(sh("casemill solve -p ninja8 --stdout d > /dev/full"),
              fails(2, "cannot write standard output: No space left on device"));
  EXPECT_THAT(sh("casemill check -p ninja8 d > /dev/full"), fails(2, "cannot write standard output"));
  EXPECT_THAT(sh("casemill solve -p ninja8 --stdout d >&-"), fails(2, "cannot write standard output"));
  EXPECT_THAT(sh("casemill solve -v -p ninja8 d <&- >&- 2>&- && sort -u d/1.ans"), prints("1\n"));
}

TEST_F(Faults, FewFileDescriptorsAreEnough) {
  make_data(40, "300K");
  EXPECT_THAT(sh("ulimit -n 16; casemill solve -j32 -p qcj6 d && casemill check -j32 -p qcj6 d"), succeeds());
  expect_all_answered_and_no_litter();
  EXPECT_THAT(sh("ulimit -n 24; casemill solve -j32 -s 'wc -c' d -o sizes"), succeeds());
}

TEST_F(Faults, AnInputLargerThanTheAddressSpace) {
  if (kIsSanitized) GTEST_SKIP() << "AddressSanitizer needs terabytes of address space";
  EXPECT_THAT(sh(R"({ echo 1 30000001; yes 123456789 | head -n 30000001; } > big.in
                    ulimit -v 200000; casemill solve -j2 -p ninja8 --stdout big.in)"),
              prints("30000001\n"));
}

TEST_F(Faults, TwoRunsOnOneDirectoryBothSucceed) {
  make_data(200, "20K");
  for (const std::string flags : {"", "--force"}) {
    EXPECT_THAT(
        sh(fmt::format(
            "rm -f d/*.ans; casemill solve -p qcj6 d {0} & casemill solve -p qcj6 d {0} && wait $!", flags)),
        succeeds());
    expect_all_answered_and_no_litter();
  }
}

TEST_F(Faults, SyncFlushesTheDataThenItsNameBeforeSuccess) {
  if (!can_trace()) GTEST_SKIP() << "cannot trace system calls here";
  write("d/1.in", kTwoCases);
  const auto calls = [&](const std::string& flags) {
    return sh(
        "rm -f d/1.ans; ASAN_OPTIONS=detect_leaks=0 strace -fqq -e trace=fsync,linkat,link -o calls casemill "
        "solve -p ninja8 d " +
        flags + " && grep -oE 'fsync|link' calls | uniq | xargs");
  };
  EXPECT_THAT(calls("--sync"), prints("fsync link fsync\n"));
  EXPECT_THAT(calls(""), prints("link\n"));
}

TEST_F(Faults, DataIsFlushedBeforeItReplacesAFile) {
  if (!can_trace()) GTEST_SKIP() << "cannot trace system calls here";
  write("d/1.in", kTwoCases);
  write("d/1.ans", "old\n");
  EXPECT_THAT(
      sh("ASAN_OPTIONS=detect_leaks=0 strace -fqq -e trace=fsync,/^rename -o calls casemill solve -p ninja8 "
         "d --force && grep -oE 'fsync|rename' calls | uniq | xargs"),
      prints("fsync rename\n"));
}

TEST_F(Faults, AFailedSaveKeepsTheEarlierCase) {
  write("d/1.in", "1\n50000\n" + repeated("7 ", 50'000));
  write("d/1.ans", "wrong\n");
  for (const std::string extension : {"in", "ans", "out"}) write("saved/1-case1." + extension, "old");
  EXPECT_THAT(sh("ulimit -f 50; casemill check -p ninja8 d --save-failures saved").err,
              HasSubstr("cannot write"));
  EXPECT_THAT(sh("cat saved/*; ls -A saved | wc -l"), prints("oldoldold3\n"));
  EXPECT_THAT(sh("casemill check -p ninja8 d --save-failures saved").status, 1);
  EXPECT_THAT(files_in("saved"), ElementsAre("1-case1.ans", "1-case1.in"));
  EXPECT_THAT(sh("casemill check -p ninja8 saved"), succeeds());
}

class InjectedFaults : public Workspace {
 protected:
  void SetUp() override {
    if (!can_trace()) GTEST_SKIP() << "cannot trace system calls here";
  }
  ShellResult with_fault(const std::string& fault, const std::string& command) {
    return sh(fmt::format("ASAN_OPTIONS=detect_leaks=0 strace -fqq -o /dev/null -e inject={} casemill {}",
                          fault, command));
  }
};

TEST_F(InjectedFaults, AThreadThatCannotStartIsNoAbort) {
  write("x.in", "1\n3000001\n" + repeated("7 ", 3'000'001));
  // The first thread is the one that waits for signals, and casemill cannot do without it.
  EXPECT_THAT(with_fault("clone,clone3:error=EAGAIN", "solve -p ninja8 x.in"),
              fails(2, "Resource temporarily unavailable"));
  EXPECT_THAT(with_fault("clone,clone3:error=EAGAIN:when=2+", "solve -j4 -p ninja8 --stdout x.in"),
              prints("3000001\n"));
}

TEST_F(InjectedFaults, ADirectoryThatCannotBeFlushedIsNoErrorButAFailingDiskIs) {
  write("d/1.in", kTwoCases);
  EXPECT_THAT(with_fault("fsync:error=EINVAL:when=2+", "solve --sync -p ninja8 d -o a"), succeeds());
  EXPECT_EQ(read("a/1.ans"), kTwoAnswers);
  EXPECT_THAT(with_fault("fsync:error=EIO:when=2+", "solve --sync -p ninja8 d -o b"),
              fails(2, "Input/output error"));
}

}  // namespace
}  // namespace casemill::testing
