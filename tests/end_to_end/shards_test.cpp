#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

class Shards : public Workspace {
 protected:
  Shards() {
    for (int file = 1; file <= 12; ++file)
      write(fmt::format("d/{}.in", file), kTwoCases + std::string(20'000UL * file, ' '));
  }

  static std::string solve_with(const std::string& variables) {
    return fmt::format("env -i PATH=\"$PATH\" {} casemill solve -p ninja8 d --shard auto", variables);
  }

  // Slurm gives a list of indices a step of 1.
  static std::string listed_array(const std::vector<int>& indices, int task) {
    return fmt::format(
        "ENVIRONMENT=BATCH SLURM_ARRAY_TASK_MIN={} SLURM_ARRAY_TASK_MAX={} SLURM_ARRAY_TASK_COUNT={} "
        "SLURM_ARRAY_TASK_STEP=1 SLURM_ARRAY_TASK_ID={}",
        indices.front(), indices.back(), indices.size(), task);
  }
};

TEST_F(Shards, StartedAtDifferentTimesTheyCoverEveryFileOnceInEvenShares) {
  for (const int shard : {3, 1, 2}) {
    ASSERT_THAT(sh(fmt::format(
                    "casemill solve -p ninja8 --resume d/* --shard {}/3 --report 'r{{shard}}.json'", shard)),
                succeeds());
    const nlohmann::json part = read_json(fmt::format("r{}.json", shard));
    EXPECT_EQ(part["shard"], nlohmann::json({{"index", shard}, {"count", 3}}));
    EXPECT_EQ(part["totals"]["skipped"], 0);
    EXPECT_NEAR(part["totals"]["bytes"].get<double>(), 520'000, 25'000);
  }
  ASSERT_THAT(sh("casemill check -p ninja8 d && casemill report r?.json -o all.json"), succeeds());
  EXPECT_EQ(read_json("all.json")["totals"]["files"], 12);
  EXPECT_EQ(read_json("all.json")["files"][9]["input"], "d/10.in");
  EXPECT_FALSE(read_json("all.json").contains("shard"));

  EXPECT_THAT(sh("casemill report r1.json r3.json -o x.json"), fails(2, "shard 2 of 3 is missing"));
  EXPECT_THAT(sh("casemill report r?.json r2.json -o x.json"), fails(2, "shard 2 of 3 is repeated"));
  EXPECT_THAT(sh("rm d/1.in; casemill solve -p ninja8 d --shard 2/3 --report r2.json; "
                 "casemill report r?.json -o x.json"),
              fails(2, "different inputs"));
}

TEST_F(Shards, AnEmptyShareIsSuccessAndABadOneIsNot) {
  EXPECT_THAT(sh("casemill solve -p ninja8 d --shard 13/13"), succeeds_saying("0 files solved"));
  for (const std::string shard : {"0/3", "4/3", "1", "1/0", "a/b"})
    EXPECT_THAT(sh("casemill solve -p ninja8 d --shard " + shard), fails(2, "--shard must be"));
}

TEST_F(Shards, AutoReadsTheLaunchersVariables) {
  const auto run = [&](const std::string& variables) { return sh(solve_with(variables)); };
  const std::string array =
      "SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_STEP=5 SLURM_ARRAY_TASK_COUNT=3 SLURM_ARRAY_TASK_ID=15 ";
  const std::string script = "ENVIRONMENT=BATCH SLURM_PROCID=0 SLURM_NTASKS=4 ";
  EXPECT_THAT(run("SLURM_PROCID=2 SLURM_NTASKS=4"), succeeds_saying("shard 3/4"));
  EXPECT_THAT(run("PMI_RANK=0 PMI_SIZE=2"), succeeds_saying("shard 1/2"));
  EXPECT_THAT(run(script + "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2"), succeeds_saying("shard 2/2"));
  EXPECT_THAT(run(array + script), succeeds_saying("shard 2/3"));
  EXPECT_THAT(run(array + "SLURM_STEP_ID=0 SLURM_PROCID=1 SLURM_NTASKS=2"), succeeds_saying("shard 4/6"));
  EXPECT_THAT(run(array + "SLURM_ARRAY_TASK_MAX=99"), fails(2, "evenly spaced"));
  EXPECT_THAT(run(script), fails(2, "works only under srun, mpirun or a Slurm job array"));
  EXPECT_THAT(run(""), fails(2, "works only under"));
}

TEST_F(Shards, ABatchScriptOrSallocsShellIsNoTaskHoweverItsStepIsNumbered) {
  for (const std::string step : {"-5", "4294967291", "-6", "4294967290"}) {
    const std::string script = " SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEP_ID=" + step;
    EXPECT_THAT(sh(solve_with(listed_array({1, 2, 3}, 2) + script)), succeeds_saying("shard 2/3"));
    EXPECT_THAT(sh(solve_with(script)), fails(2, "works only under srun"));
  }
}

TEST_F(Shards, AListOfIndicesWorksIfItIsEvenlySpaced) {
  for (const int task : {1, 3, 5})
    EXPECT_THAT(sh(solve_with(listed_array({1, 3, 5}, task))),
                succeeds_saying(fmt::format("shard {}/3", (task + 1) / 2)));
  EXPECT_THAT(sh(solve_with(listed_array({1, 2, 5}, 2))), fails(2, "evenly spaced"));
  EXPECT_THAT(sh(solve_with(listed_array({1, 2, 6}, 1))), fails(2, "evenly spaced"));
}

TEST_F(Shards, ATaskThatIsSubmittedAgainIsRefused) {
  EXPECT_THAT(sh(solve_with(listed_array({7}, 7))),
              fails(2, "the job array 7 looks like part of an earlier one"));
  EXPECT_THAT(sh(solve_with(listed_array({3, 7}, 3))), fails(2, "the job array 3,7 looks like part"));
  EXPECT_EQ(files_in("d").size(), 12);
  EXPECT_THAT(sh(solve_with(listed_array({1}, 1))), succeeds_saying("12 files solved"));
}

TEST_F(Shards, ACommandTypedIntoAnInteractiveTaskDoesNotQuietlyDoOneShare) {
  write("terminal.py", "import os, pty, sys\nsys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))");
  const std::string task = "SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_PTY_PORT=1 SLURM_STEP_NUM_TASKS=";
  const auto in_terminal = [&](const std::string& command) {
    return sh("python3 terminal.py sh -c 'exec " + command + "' >&2");
  };
  EXPECT_THAT(in_terminal(solve_with(task + "4 SLURM_TASK_PID=1")), fails(2, "only one share of 4"));
  EXPECT_THAT(in_terminal(solve_with(task + "4 PMI_RANK=0 PMI_SIZE=4")), fails(2, "only one share of 4"));
  EXPECT_THAT(in_terminal(solve_with(task + "1 SLURM_TASK_PID=1")), succeeds_saying("12 files solved"));
  // Here casemill is the task itself, and then the task of an srun typed into the shell.
  EXPECT_THAT(in_terminal(solve_with(task + "4 SLURM_TASK_PID=$$")), succeeds_saying("shard 1/4"));
  EXPECT_THAT(sh("setsid -w " + solve_with(task + "4 SLURM_TASK_PID=1")), succeeds_saying("shard 1/4"));
}

TEST_F(Shards, TheManualsMpirunLineFinishesEveryShardAndFailsOnAWrongAnswer) {
  if (!has_program("mpirun.openmpi")) GTEST_SKIP() << "needs Open MPI";
  // The other ranks start late, so that they are still at work when the first one fails.
  write("bin/casemill", "#!/bin/sh\n[ \"$OMPI_COMM_WORLD_RANK\" = 0 ] || sleep 3\nexec " CASEMILL_BINARY_DIR
                        "/casemill \"$@\"\n");
  write("bin/mpirun",
        "#!/bin/sh\nexec mpirun.openmpi --allow-run-as-root --oversubscribe "
        "--mca oob_tcp_if_include lo \"$@\"\n");
  ASSERT_THAT(sh("chmod +x bin/* && mv d archive && casemill solve -p ninja8 archive && sed -n "
                 "'/^## MPI/,$p' " CASEMILL_SOURCE_DIR "/docs/clusters.md | sed -n '/^```sh/,/^```$/p' | "
                 "grep -v '^```' >job.sh"),
              succeeds());
  const std::string job = "PATH=$PWD/bin:$PATH sh job.sh";
  EXPECT_THAT(sh(job), succeeds_saying("passed in shard 4/4"));

  write("archive/12.ans", "0\n0\n");  // The largest input goes to the first shard.
  EXPECT_THAT(sh("rm -r reports; " + job), fails(1, "archive/12.in\tWA"));
  ASSERT_THAT(sh("casemill report reports/*.json -o all.json"), succeeds());
  EXPECT_EQ(read_json("all.json")["totals"]["files"], 12);
}

TEST_F(Shards, AutoUnderARealMpirun) {
  if (!has_program("mpirun.openmpi")) GTEST_SKIP() << "needs Open MPI";
  EXPECT_THAT(
      sh(R"(mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca oob_tcp_if_include lo -n 3 \
                      casemill solve -p ninja8 d --shard auto --report 'r{shard}.json' &&
                    casemill report r1.json r2.json r3.json -o all.json && casemill check -p ninja8 d)"),
      succeeds_saying("12 files passed"));
}

}  // namespace
}  // namespace casemill::testing
