"""What verify adds to the CPU time of the programs that it runs, on Kattis packages made here."""

import json
import random
import statistics
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measuring import CORES, MEMORY_LIMIT_MIB, Figure, Figures

# The sum of the larger half of a list. VARIANT keeps the submissions apart, and FAULT may spoil one.
CPP_SOLUTION = """#include <bits/stdc++.h>
int main() {
  std::size_t n = VARIANT;
  std::cin >> n;
  std::vector<long long> a(n);
  for (auto& x : a) std::cin >> x;
  std::sort(a.begin(), a.end());
  long long sum = std::accumulate(a.begin() + n / 2, a.end(), 0LL);
  FAULT
  std::cout << sum << '\\n';
}
"""
C_SOLUTION = """#include <stdio.h>
int main(void) {
  long long n = VARIANT, sum = 0;
  if (scanf("%lld %lld", &n, &sum) != 2) return 1;
  FAULT
  printf("%lld\\n", sum);
}
"""
VALIDATOR = "INT(1, 10^6, n) NEWLINE REP(n, SPACE) INT(0, 10^9) END NEWLINE\n"
FAULTS = {"accepted": "",
          "wrong_answer": "if (n > 1000) sum = (int)sum;",
          "run_time_error": "if (n > 1000) return 3;"}


def write(name: str, text: str) -> None:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def make_package(name: str, lengths: list[int], source: str, extension: str, folders: list[str]) -> None:
    write(f"{name}/problem.yaml", "limits: {time_limit: 2}\n")
    write(f"{name}/input_validators/list.ctd", VALIDATOR)
    draw = random.Random(1)
    for index, length in enumerate(lengths):
        values = [draw.randrange(10**9) for _ in range(length)]
        write(f"{name}/data/secret/{index:04}.in", f"{length}\n{' '.join(map(str, values))}\n")
        write(f"{name}/data/secret/{index:04}.ans", f"{sum(sorted(values)[length // 2:])}\n")
    for index, folder in enumerate(folders):
        write(f"{name}/submissions/{folder}/{index}.{extension}",
              source.replace("VARIANT", str(index)).replace("FAULT", FAULTS[folder]))


@dataclass
class WatchedRun:
    seconds: float
    over_floor: float  # The floor is the CPU time of the programs that were run, spread over all cores.
    peak_mib: float  # Of casemill's own process.


def run_watched(arguments: list[str]) -> WatchedRun:
    """Runs casemill, which must succeed, with its standard output in the file `lines`."""
    peak_kib = 0
    start = time.perf_counter()
    with open("lines", "w") as lines, subprocess.Popen(
            ["casemill", *arguments, "-q", "--report", "report.json"], stdout=lines) as process:
        while True:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak_kib = int(status[0]) if status else peak_kib
            try:
                process.wait(0.02)
                break
            except subprocess.TimeoutExpired:
                pass
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise RuntimeError(f"{arguments} gave status {process.returncode}")
    floor = json.loads(Path("report.json").read_text())["programs_cpu_seconds"] / CORES
    return WatchedRun(seconds, seconds / floor, peak_kib / 1024)


def verify(name: str, verdicts: dict[str, int]) -> WatchedRun:
    run = run_watched(["verify", "--no-cache", name])
    found = Counter(line.split("\t")[2] for line in Path("lines").read_text().splitlines())
    if found != verdicts:
        raise RuntimeError(f"verify {name} gave {found}")
    return run


def packages() -> Figures:
    folders = ["accepted"] * 8 + ["wrong_answer"] * 3 + ["run_time_error"]
    make_package("usual", [1 + index for index in range(20)] + [200_000] * 40, CPP_SOLUTION, "cpp", folders)
    ratios = [verify("usual", {"AC": 8, "WA": 3, "RTE": 1}).over_floor for _ in range(3)]
    yield Figure("times the floor: 12 submissions by 60 tests", statistics.median(ratios), at_most=1.15)

    make_package("wide", [1] * 2000, C_SOLUTION, "c", ["accepted"] * 50)
    wide = verify("wide", {"AC": 50})
    yield Figure("MiB at peak: 50 submissions by 2,000 tests", wide.peak_mib, at_most=MEMORY_LIMIT_MIB)
    yield Figure("times the floor there, where a run takes under a millisecond", wide.over_floor)
