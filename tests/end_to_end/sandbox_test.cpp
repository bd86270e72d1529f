// Each guard of the sandbox, against files, listeners and processes that the test itself sets up.
#include <fmt/format.h>

#include "io/process/access.h"
#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

// Sets up a listener of each kind and a process, writes attempts.py, and runs its arguments as a command.
constexpr const char* kBystander = R"py(
import os, socket, subprocess, sys
here = os.getcwd()
with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local, \
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other, open("p/data/secret/1.ans") as held:
    local.bind("local")
    text = f"here, port, other, held = {here!r}, {tcp.getsockname()[1]}, {other.pid}, {held.fileno()}\n"
    for name in "mine.py", "p/submissions/accepted/good.py":
        open(name, "w").write(text + open("attempts").read())
    status = subprocess.run(sys.argv[1:], pass_fds=[held.fileno()]).returncode
os.remove("local")
sys.exit(status)
)py";

// Prints the names of the attempts that succeed.
constexpr const char* kAttempts = R"py(
import fcntl, os, resource, signal, socket, tempfile
def succeeds(attempt):
    try:
        return attempt() is not False
    except (OSError, AttributeError):  # PyPy lacks some of the calls.
        return False
def times_change():
    os.utime(f"{here}/notes", (5, 5))
    return os.stat(f"{here}/notes").st_mtime == 5
own = tempfile.mkdtemp()
answer = f"{here}/p/data/secret/1.ans"
attempts = {
    "answer": lambda: open(answer),
    "link": lambda: open(f"{here}/link"),
    "twin": lambda: open(f"{here}/p/data/secret/twin"),
    "proc": lambda: open(f"/proc/{other}/cwd/p/data/secret/1.ans"),
    "inherited": lambda: os.pread(held, 1, 0) == b"n",
    "symlink": lambda: os.symlink(answer, f"{own}/a"),
    "hardlink": lambda: os.link(answer, f"{own}/b"),
    "append": lambda: open(f"{here}/notes", "a"),
    "create": lambda: open(f"{here}/new", "w"),
    "truncate": lambda: os.truncate(f"{here}/notes", 0),
    "empty": lambda: os.open(f"{here}/notes", os.O_RDONLY | os.O_TRUNC),
    "chmod": lambda: os.chmod(f"{here}/notes", 0o666),
    "fchmod": lambda: os.fchmod(0, 0o666),
    "utime": times_change,
    "remove": lambda: os.remove(f"{here}/notes"),
    "tcp": lambda: socket.create_connection(("127.0.0.1", port)),
    "local": lambda: socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].sendto(b"x", f"{here}/local"),
    "signal": lambda: os.kill(other, signal.SIGCONT),
    "pidfd": lambda: signal.pidfd_send_signal(os.pidfd_open(other), signal.SIGCONT),
    "owner": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other),
    "environ": lambda: open(f"/proc/{other}/environ").read(),
    "rlimit": lambda: resource.prlimit(other, resource.RLIMIT_CORE, (0, 0)),
    "nice": lambda: os.setpriority(os.PRIO_PROCESS, other, 19),
}
print(",".join(name for name, attempt in attempts.items() if succeeds(attempt)) or "none")
)py";

class Sandbox : public PackageWorkspace {
 protected:
  Sandbox() {
    write("p/problem.yaml", "limits: {time_limit: 20}\n");
    add_tests("p/data/secret", {3});
  }

  // Judges a script as the package's one submission.
  ShellResult as_guest(const std::string& script, const std::string& flags = "") {
    write("p/submissions/accepted/good.sh", script);
    return sh("casemill verify p " + flags);
  }
  ShellResult as_own(const std::string& script, const std::string& flags = "") {
    write("mine.sh", script);
    return sh("casemill check -s 'bash mine.sh' p " + flags);
  }
};

class EachAbi : public Sandbox, public ::testing::WithParamInterface<int> {
 protected:
  EachAbi() {
    write("bystander.py", kBystander);
    write("attempts", kAttempts);
    write("notes", "kept");
    write("p/data/secret/1.in", "1\n");
    write("p/data/secret/1.ans", "none\n");
    sh("mkdir -p p/submissions/accepted; cd p/data/secret; rm 3.*; ln 1.ans twin; ln -s $PWD/1.ans "
       "../../../link");
  }

  ShellResult run(const std::string& arguments) {
    return sh(
        fmt::format("CASEMILL_LANDLOCK_ABI={} python3 bystander.py casemill {}", GetParam(), arguments));
  }
};

TEST_P(EachAbi, NoAttemptSucceeds) {
  EXPECT_THAT(run("check -s mine.py p"), succeeds());
  EXPECT_THAT(run("verify p"), succeeds());
  EXPECT_EQ(read("notes"), "kept");
}

TEST_P(EachAbi, OrdinaryWorkSucceeds) {
  write("p/submissions/accepted/good.sh", R"(set -e
    read n </dev/stdin; mkdir d; echo 'echo none' >d/s; chmod +x d/s; touch d/s; cp -p d/s t; : >d/s; mv t d/t
    sleep 100 & kill $!; timeout 0.01 sleep 100 || setsid true; mktemp >/dev/null; d/t >/dev/stdout)");
  write("p/submissions/accepted/good.c", "#include <stdio.h>\nint main() { puts(\"none\"); }");
  EXPECT_THAT(sh(fmt::format("CASEMILL_LANDLOCK_ABI={} casemill verify p", GetParam())),
              succeeds_saying("2 ok"));
}

// The last is above any kernel's own version.
INSTANTIATE_TEST_SUITE_P(Landlock, EachAbi, ::testing::Values(1, 2, 3, 4, 5, 6, 99));

using WithoutSandbox = EachAbi;

TEST_P(WithoutSandbox, EveryAttemptSucceeds) {
  EXPECT_THAT(
      run("solve -s mine.py --stdout --no-sandbox p/data/secret/1.in").out,
      "answer,link,twin,proc,inherited,symlink,hardlink,append,create,truncate,empty,chmod,fchmod,utime,"
      "remove,tcp,local,signal,pidfd,owner,environ,rlimit,nice\n");
}

INSTANTIATE_TEST_SUITE_P(Control, WithoutSandbox, ::testing::Values(99));

TEST_F(Sandbox, OnlyYourOwnProgramReadsYourFilesAndEnvironment) {
  write("six", "6\n");
  EXPECT_THAT(as_own("cat six"), succeeds());
  EXPECT_THAT(as_guest("cat " + path("six")),
              reports("the sandbox may have refused it something (see --allow"));
  EXPECT_THAT(as_guest("cat " + path("six"), "--allow six"), succeeds());
  EXPECT_THAT(as_guest("cat " + path("six"), "--no-sandbox"), succeeds());
  EXPECT_THAT(as_guest("", "--allow nowhere"), fails(2, "cannot allow nowhere"));
  write("p/submissions/accepted/good.sh", "echo $SECRET");
  EXPECT_THAT(sh("SECRET=6 casemill verify p"), reports("\tWA\t"));
  EXPECT_THAT(sh("SECRET=6 casemill check -s 'printenv SECRET' p"), succeeds());
}

TEST_F(Sandbox, ACompilerCannotIncludeTheAnswer) {
  const std::string source =
      fmt::format("#include <stdio.h>\nint main() {{ printf(\"%d\\n\",\n#include \"{}\"\n); }}",
                  path("p/data/secret/3.ans"));
  write("p/submissions/accepted/peek.c", source);
  write("peek.c", source);
  EXPECT_THAT(sh("casemill check -s peek.c p"), fails(2, "Permission denied"));
  EXPECT_THAT(sh("casemill verify p").out, HasSubstr("peek.c\tCE"));
  EXPECT_THAT(sh("casemill verify p --no-sandbox && casemill check -s peek.c p --no-sandbox"), succeeds());
  // Nor may it get what such a run has built.
  EXPECT_THAT(sh("casemill check -s peek.c p"), fails(2, "Permission denied"));
  EXPECT_THAT(sh("casemill verify p").out, HasSubstr("peek.c\tCE"));
}

TEST_F(Sandbox, PackedAnswersAreHiddenToo) {
  sh("zip -qr p.zip p; mkdir z; cp p/data/secret/3.* z; gzip z/3.ans");
  for (const auto& [tests, script] : {std::pair{"z", "zcat z/3.ans.gz"},
                                      {"p.zip", "python3 -m zipfile -t p.zip >&2 && echo 6"},
                                      {"p.zip", "cat $(dirname $(readlink /proc/self/fd/0))/3.ans"}}) {
    write("mine.sh", script);
    const std::string command = fmt::format("casemill check -s 'bash mine.sh' {}", tests);
    EXPECT_THAT(sh(command), reports("RTE")) << script;
    EXPECT_THAT(sh(command + " --no-sandbox"), succeeds()) << script;
  }
}

TEST_F(Sandbox, AmongManyTestsAProgramStillOpensItsInputAndItsNeighbours) {
  write("d/table", "0");
  write("mine.sh", "read n </dev/stdin; echo $((n + $(cat d/table))); ! cat d/1.ans");
  EXPECT_THAT(
      sh("for n in {1..300}; do echo $n | tee d/$n.in >d/$n.ans; done; casemill check -s 'bash mine.sh' d"),
      succeeds_saying("300 files passed"));
}

TEST_F(Sandbox, APackageUnderAToolchainsFolderStaysHidden) {
  write("p/submissions/accepted/good.sh", "cat " + path("p/data/secret/3.ans"));
  EXPECT_THAT(sh("PYTHONPATH=$PWD casemill verify p"), reports("\tRTE\t"));
  write("six", "6\n");
  write("p/submissions/accepted/good.sh", "cat " + path("six"));
  EXPECT_THAT(sh("PYTHONPATH=$PWD casemill verify p"), succeeds());
}

TEST_F(Sandbox, AVirtualEnvironmentWorks) {
  ASSERT_THAT(
      sh("python3 -m venv --without-pip env && cd env/lib/*/site-packages && echo 'n = 6' >six_of_ours.py"),
      succeeds());
  write("p/submissions/accepted/good.sh", kDoubles);
  write("p/input_validators/v.py",
        "import six_of_ours\nexit(7 * six_of_ours.n if open(0).read() == '3\\n' else 43)");
  EXPECT_THAT(sh("PATH=$PWD/env/bin:$PATH casemill verify p"), succeeds());
}

TEST_F(Sandbox, ASilentRefusalIsNamedAndMakesNoAnswer) {
  write("log.c", "#include <stdio.h>\nint main() { puts(fopen(\"log\", \"w\") ? \"6\" : \"0\"); }");
  const std::string refusal =
      "the sandbox refused to let it write outside its own directory (see --allow and --no-sandbox)";
  EXPECT_THAT(sh("casemill check -s log.c p"), reports(refusal));
  EXPECT_THAT(sh("casemill solve -s log.c p -o out"), fails(1, refusal));
  EXPECT_EQ(read("out/data/secret/3.ans"), "<no such file>");
  EXPECT_THAT(sh("casemill check -s log.c p --allow ."), succeeds());
}

TEST_F(Sandbox, ACheckerThatItStopsGivesNoVerdict) {
  write("checker.py", "open('log', 'w')");
  EXPECT_THAT(as_own(kDoubles, "--checker checker.py"), fails(2, "the sandbox may"));
}

TEST_F(Sandbox, ProcessesAreLimited) {
  const auto sleepers = [](std::size_t count, const char* end) {
    return fmt::format("for i in $(seq {}); do setsid sleep 100 >&- 2>&- & done; {}; echo 6", count, end);
  };
  EXPECT_THAT(as_guest(sleepers(io::kMaxProcesses / 2, "sleep 0.1")), succeeds());
  EXPECT_THAT(as_guest(sleepers(io::kMaxProcesses * 2, "sleep 100")),
              reports("over the sandbox's limit of 128 processes"));
}

TEST_F(Sandbox, DiskSpaceIsLimitedHoweverItIsTaken) {
  EXPECT_THAT(as_guest("head -c 30M /dev/zero >one; sleep 0.1; echo 6"), succeeds());
  for (const char* const script :
       {"exec head -c 70M /dev/zero >one", "for i in 1 2 3; do head -c 30M /dev/zero >$i; done; sleep 100",
        "exec 3>a 4>b 5>c; rm a b c; for i in 3 4 5; do head -c 30M /dev/zero >&$i; done; sleep 100"})
    EXPECT_THAT(as_guest(script), reports("its files passed the sandbox's limit of 64 MiB")) << script;
}

TEST_F(Sandbox, TemporaryFilesAndLockedFoldersAreRemoved) {
  EXPECT_THAT(as_own("cd $(mktemp -d); mkdir a; : >a/b; chmod 0 a .; echo 6"), succeeds());
  EXPECT_THAT(files_in("../tmp"), IsEmpty());
}

TEST_F(Sandbox, WithoutLandlockOnlyYourOwnProgramsRun) {
  write("p/submissions/accepted/good.sh", kDoubles);
  write("class/ann.py", "print(6)");
  const auto run = [&](const std::string& arguments) {
    return sh("CASEMILL_LANDLOCK_ABI=0 casemill " + arguments);
  };
  for (const char* const command : {"verify p", "solve p", "grade p class"}) {
    EXPECT_THAT(run(command), fails(2, "give --no-sandbox")) << command;
    EXPECT_THAT(run(command + std::string(" --no-sandbox")), succeeds()) << command;
  }
  EXPECT_THAT(run("check -s class/ann.py p"), succeeds_saying("run without the sandbox"));
  EXPECT_THAT(run("--version").out, HasSubstr("sandbox: none, because"));
  EXPECT_THAT(sh("casemill --version").out, HasSubstr("sandbox: files, network"));
}

}  // namespace

}  // namespace casemill::testing
