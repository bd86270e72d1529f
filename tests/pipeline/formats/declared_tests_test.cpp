// The formats that describe their tests rather than store them: Library Checker, BAPCtools, Kodsport and
// Google.
#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

class LibraryChecker : public PackageWorkspace {
 protected:
  LibraryChecker() {
    write("lc/common/random.h", "extern \"C\" int scanf(const char*, ...), printf(const char*, ...);\n");
    write("lc/math/twice/info.toml", R"(timelimit = 5.0
checker = "check.sh"
verifier = "verify.sh"
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "count.sh"
number = 2
[[solutions]]
name = "square.sh"
expect = "WA"
[params]
FACTOR = 2
)");
    write("lc/math/twice/gen/example_00.in", "7\n");
    write("lc/math/twice/gen/count.sh", "echo $(($1 + 2))\n");
    write("lc/math/twice/check.sh", "[ \"$(tr -d + <$2)\" = \"$(cat $3)\" ]\n");
    write("lc/math/twice/verify.sh", "grep -qx '[0-9]'\n");
    write("lc/math/twice/sol/square.sh", kSquares);
    write("lc/math/twice/sol/correct.cpp",
          "#include \"random.h\"\n#include \"../params.h\"\n"
          "int main() { int n; scanf(\"%d\", &n); printf(\"%lld\\n\", FACTOR * n); }\n");
    sh(R"(sum() { echo $1 | sha256sum | cut -c-64; }
       { for test in example_00:7 count_00:2 count_01:3; do
           echo "\"${test%:*}.in\": \"$(sum ${test#*:})\", \"${test%:*}.out\": \"$(sum $((2 * ${test#*:})))\""
         done; } | paste -sd, | sed 's/.*/{&}/' >lc/math/twice/hash.json)");
  }
};

TEST_F(LibraryChecker, EveryCommandFollowsTheProblem) {
  const std::vector<std::string> before = files_in("lc");
  EXPECT_THAT(verify("lc"), ends_with_lines(0, "correct.cpp AC - ok\nsquare.sh WA - ok\n"));
  write("plus.sh", "read n; echo +$((2 * n))");
  EXPECT_THAT(sh("casemill check -s 'sh ./plus.sh' lc && casemill validate lc"), succeeds());
  EXPECT_EQ(files_in("lc"), before);
  EXPECT_THAT(sh("casemill solve -q lc && cd lc/math/twice && cat in/* out/*"),
              prints("2\n3\n7\n4\n6\n14\n"));
}

TEST_F(LibraryChecker, ABinaryThatItsOwnToolHasLeftHidesNoStandardHeader) {
  EXPECT_THAT(sh("cd lc/math/twice/sol; cp /bin/true climits; sed -i '1i#include <climits>' correct.cpp; "
                 "casemill solve .."),
              succeeds());
}

TEST_F(LibraryChecker, AFileThatDiffersFromItsHashIsNotWritten) {
  write("lc/math/twice/gen/example_00.in", "8\n");
  EXPECT_THAT(sh("casemill solve lc").err, HasSubstr("hash.json"));
  EXPECT_THAT(files_in("lc/math/twice/in"), ElementsAre("count_00.in", "count_01.in"));
  EXPECT_NE(verify("lc").status, 0);

  write("lc/math/twice/gen/example_00.in", "7\n");
  const ShellResult result =
      sh("cd lc/math/twice; rm -r out; sed -i 's/FACTOR = 2/FACTOR = 3/' info.toml; casemill solve .");
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("hash.json"));
  EXPECT_EQ(read("lc/math/twice/out/count_00.out"), "<no such file>");
}

class Bapctools : public PackageWorkspace {
 protected:
  Bapctools() {
    kattis("p");
    write("p/generators/say.sh", "echo $1\n");
  }

  ShellResult solve(const std::string& generators) {
    write("p/generators/generators.yaml", "solution: /submissions/accepted/good.sh\n" + generators);
    return sh("casemill solve p");
  }
};

TEST_F(Bapctools, TestsAreNamedAndMadeAsItWould) {
  write("p/generators/manual/m.in", "9\n");
  write("p/generators/file.sh", "echo $2 >$1.in; echo 1\n");
  ASSERT_THAT(solve(R"(data:
  sample: {data: [{'': {in: 1}}]}
  secret:
    data:
    - a: {generate: 'say.sh {count}', count: 2..=3}
    - b: {copy: manual/m}
    - c: 'file.sh {name} 8'
)"),
              succeeds());
  EXPECT_THAT(
      sh("cd p/data; grep '' */*.ans"),
      prints(
          "sample/1.ans:2\nsecret/2-a-2.ans:4\nsecret/3-a-3.ans:6\nsecret/4-b.ans:18\nsecret/5-c.ans:16\n"));
  EXPECT_THAT(verify("p"), ends_with_lines(0, "good.sh AC - ok\n"));
}

TEST_F(Bapctools, TheSeedComesFromTheCommand) {
  write("p/generators/generator/main.sh", "echo $1\n");
  sh("rm -r p/input_validators");
  ASSERT_THAT(solve("data: {secret: {data: {a: 'generator {seed:01} -n 2..5 -m 5..10'}}}"), succeeds());
  EXPECT_EQ(read("p/data/secret/a.in"), "2099243782\n");
}

TEST_F(Bapctools, AGeneratorThatFailsLeavesNoFileAndTheOthersGoOn) {
  write("p/generators/half.sh", "echo 1; exit 3\n");
  EXPECT_THAT(solve("data: {secret: {data: {a: half.sh, b: say.sh 4}}}"), fails(2, "half.sh failed"));
  EXPECT_THAT(files_in("p/data/secret"), ElementsAre("b.ans", "b.in"));
}

class Kodsport : public PackageWorkspace {
 protected:
  Kodsport() {
    kattis("p", "type: scoring\nlimits: {time_limit: 5}\n");
    write("p/input_validators/range.ctd", "INT(1, 99999999) NEWLINE\n");
    write("p/submissions/partially_accepted/small.sh", doubles_but("??*", "echo 0"));
    write("p/data/sample/1.in", "1\n");
    write("p/data/first.sh", "echo $1\n");
    write("p/data/generator.sh", R"(. ../../testdata_tools/gen.sh
use_solution good.sh
compile first.sh
samplegroup
sample 1
group small 40
tc s first 3
group large 60
include_group small
tc g1-1 first
)");
  }
};

TEST_F(Kodsport, TheScriptRunsInACopy) {
  const std::vector<std::string> before = files_in("p");
  EXPECT_THAT(verify("p"), ends_with_lines(0, "good.sh AC 100 ok\nsmall.sh WA 40 ok\n"));
  EXPECT_EQ(files_in("p"), before);
  EXPECT_THAT(sh("casemill solve -q p && cd p/data/secret && grep '' large/*.in && readlink large/002-s.in"),
              prints("large/002-s.in:3\nlarge/003-g1-1.in:10900832\n../small/002-s.in\n"));
  EXPECT_THAT(verify("p"), ends_with_lines(0, "good.sh AC 100 ok\nsmall.sh WA 40 ok\n"));
}

TEST_F(Kodsport, TheRepositorysOwnLibraryComesFirstAndCannotTouchThePackage) {
  write("testdata_tools/gen.sh", "rm " + path("p/problem.yaml") + "; echo ours >&2; exit 1\n");
  EXPECT_THAT(sh("casemill solve p"), fails(2, "ours"));
  EXPECT_THAT(read("p/problem.yaml"), HasSubstr("scoring"));
}

TEST_F(Kodsport, AProgramThatWritesPlaceholdersIsNotTakenForASolution) {
  write("p/problem.yaml", "{type: scoring, validation: custom interactive}");
  write("p/output_validators/v.sh",
        "read n <$1; echo $n; read a; [ \"$a\" = $((2 * n)) ] && exit 42; exit 43");
  write("p/data/empty.sh", "");
  EXPECT_THAT(sh("sed -i 's|good.sh|../../data/empty.sh|' p/data/generator.sh; casemill solve p"),
              succeeds());
  EXPECT_EQ(read("p/data/secret/small/002-s.ans"), "");
}

TEST_F(Kodsport, AStoredInputThatDiffersIsAFailureAndIsKept) {
  write("p/data/secret/small/001-s.in", "4\n");
  const ShellResult result = sh("casemill solve p");
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("what data/generator.sh makes"));
  EXPECT_EQ(read("p/data/secret/small/001-s.in"), "4\n");
}

class Google : public PackageWorkspace {
 protected:
  Google() {
    write("g/problem.yaml", "author: Google\noutput_validator_flags: float_tolerance 1e-6\n");
    write("g/problem_statement/problem.html",
          "<p>Time limit: 20 seconds per test set.<br>Memory limit: 1 GB.</p>");
    write("g/data/secret/subtask1/1.in", "1\n");
  }
};

TEST_F(Google, OnlyDecimalsHaveTheTolerance) {
  write("g/data/secret/subtask1/1.ans", "0.5 9000000000\n");
  EXPECT_THAT(sh("casemill check -s 'echo 0.5000001 9000000000' g"), succeeds_saying("limit of 20 s"));
  EXPECT_THAT(sh("casemill check -s 'echo 0.5 9000000001' g"), reports("WA"));
}

TEST_F(Google, PiecesAreJoined) {
  sh("cd g/data/secret/subtask1; rm 1.in; printf 1 >1.in.part00; echo 2 >1.in.part01; echo 12 >1.ans");
  EXPECT_THAT(sh("casemill check -s cat g"), succeeds());
  EXPECT_THAT(sh("rm g/data/secret/*/*.part00; casemill check -s cat g"),
              fails(2, "the piece before it is missing"));
}

TEST_F(Google, ItsCheckerTakesTheOutputSecond) {
  write("g/problem.yaml", "author: Google\nvalidation: custom\n");
  write("g/data/secret/subtask1/1.ans", "any\n");
  write("g/output_validators/validator/custom_judge.py3",
        "import sys\nsys.exit(open(sys.argv[2]).read() != 'yes\\n')");
  EXPECT_THAT(sh("casemill check -s 'echo yes' g"), succeeds());
  EXPECT_THAT(sh("casemill check -s 'echo any' g"), reports("WA"));
}

}  // namespace

}  // namespace casemill::testing
