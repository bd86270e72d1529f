// Wherever SIGKILL lands, no program lives on, no file is partial, and the next run tidies up.
#include <fmt/format.h>

#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

class RandomKill : public PackageWorkspace {
 protected:
  void SetUp() override {
    kattis("p", "limits: {time_limit: 100}\n");
    write("p/submissions/accepted/good.sh", watched("read n; printf $n; /bin/echo $n\n"));
    for (int test = 1; test <= 30; ++test) {
      write(fmt::format("p/data/secret/{}.in", test), fmt::format("{}\n", test));
      write(fmt::format("right/{}.ans", test), fmt::format("{0}{0}\n", test));
    }
  }

  // While "runs" exists, each run is noted there. Late ones hang, so that casemill cannot end before its
  // kill.
  [[nodiscard]] std::string watched(const std::string& script) const {
    return fmt::format(
        "if [ -e '{0}' ]; then echo $$ >>'{0}'; (($(wc -l <'{0}') < 25)) || sleep 100; fi\n{1}", path("runs"),
        script);
  }

  // Kills the command after a random number of runs, and then requires `invariant`, several times over.
  void kill_at_random(const std::string& command, const std::string& invariant) const {
    EXPECT_THAT(sh(fmt::format(R"(shopt -s nullglob
      for round in $(seq 6); do
        : >runs; awaited=$((round == 1 ? 0 : RANDOM % 26)); echo "after $awaited runs"
        casemill {} -q -j3 --allow runs &
        until (($(wc -l <runs) >= awaited)); do kill -0 $! || exit 3; done
        sleep 0.00$((RANDOM % 10)); kill -KILL $!; wait $!; (($? == 137)) || exit 4
        for program in $(cat runs); do
          for try in $(seq 2000); do kill -0 $program 2>/dev/null || continue 2; sleep 0.01; done
          exit 5
        done
        {} || exit 6
      done; rm runs)",
                               command, invariant)),
                succeeds());
  }

  void expect_no_scratch_files() const { EXPECT_THAT(sh("ls -A \"$TMPDIR\""), prints("")); }
};

TEST_F(RandomKill, SolveLeavesEachAnswerOfAPackageWholeOrAbsent) {
  kill_at_random("solve p", R"((for answer in p/data/secret/*.ans; do
    cmp $answer right/${answer##*/} && rm $answer || exit; done))");
  EXPECT_THAT(sh("casemill solve -q p && diff -r -x '*.in' right p/data/secret"), succeeds());
  expect_no_scratch_files();
}

TEST_F(RandomKill, VerifyLeavesThePackageAndAnEarlierReportAsTheyWere) {
  sh("cp right/* p/data/secret; cp -r p before; echo earlier >r.json");
  kill_at_random("verify p --report r.json", "diff -r before p && grep -qx earlier r.json");
  EXPECT_THAT(verify("p"), ends_with_lines(0, "good.sh AC - ok\n"));
  expect_no_scratch_files();
}

TEST_F(RandomKill, StressSavesNothingUntilItHasAFailure) {
  write("mine.sh", watched("exec casemill solve -q -p uva-10165\n"));
  const std::string command = "stress -p uva-10165 -s 'bash mine.sh' --save-failures f";
  kill_at_random(command + " --seconds 100", "[ -z \"$(ls -A f 2>/dev/null)\" ]");
  EXPECT_THAT(sh("casemill " + command + " --seconds 0.1"), succeeds());
  expect_no_scratch_files();
}

}  // namespace
}  // namespace casemill::testing
