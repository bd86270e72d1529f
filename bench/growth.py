"""Ten times the size may take twelve times as long, and no more memory unless a case is kept whole."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measuring import SOLVE, Figure, Figures, peak_memory, ratio, sh

GAME = "[input]\ncases = 'eof'\ncase = [{}]\n[game]\nheaps = 'a'\n{}\n[answer]\nwin = 'W'\nlose = 'L'\n"
FIRST_OR_SECOND = r"""
#include <stdio.h>
int next(void) { int c, n = 0; while ((c = getchar_unlocked()) >= '0') n = 10 * n + c - '0'; return n; }
int main(int count, char** words) {
  for (int cases = next(); cases--;) next(), puts(next() == 7 && count > 1 ? "second" : "first");
}
"""


@dataclass
class Workload:
    """`make(name, scale)` writes an input. `command` and `check` have {} for its name, and must succeed."""

    unit: str
    make: Callable[[str, int], object]
    command: str
    check: str
    kept_whole: bool = False


def generated(name: str) -> Callable[[str, int], object]:
    return lambda file, scale: sh(f"workload {name} 1 {0.2 * scale} >{file}")


def text(of_scale: Callable[[int], str]) -> Callable[[str, int], object]:
    return lambda file, scale: Path(file).write_text(of_scale(scale))


def long_set(scale: int) -> str:
    amounts, heaps = 100_000 * scale, 1_000_000 * scale + 1
    return f"{amounts} {' '.join(map(str, range(amounts, 0, -1)))}\n{heaps}\n{'99 ' * heaps}"


def near_twins(folder: str, scale: int) -> None:
    Path(folder).mkdir()
    for index in range(20 * scale):
        heaps = f"{'1000000000 ' * 98_999}{100_000 + index % (20 * scale - 1)}{' 1000000000' * 1000}"
        Path(folder, f"{index}.in").write_text(f"1\n100000\n{heaps}\n")


def nested_folders(folder: str, scale: int) -> None:
    # Every path is spelled out, so the size is their total length, which goes with the depth squared.
    for depth in range(round(300 * scale**0.5)):
        place = Path(folder, *["a"] * depth)
        place.mkdir()
        (place / "1.in").write_text("1 1 1\n")


def many_cases(file: str, scale: int) -> None:
    cases = 1_000_000 * scale
    Path(file).write_text(f"{cases}\n" + "1\n1\n" * (cases - 1) + "1\n7\n")
    Path(f"{file}.ans").write_text("first\n" * cases)


def workloads() -> list[Workload]:
    Path("set.toml").write_text(GAME.format("'m s[m]', 'n a[n]'", "rule = 'subtract'\nset = 's'"))
    moves = GAME.format("'n L R', 'a[n]'", "rule = 'range'\nmin = 'L'\nmax = 'R'")
    Path("moves.toml").write_text(moves + "each_move = 'take {take} from heap {heap}, leaving {after}'\n")
    Path("rows.toml").write_text("[input]\ncases = 'eof'\ncase = ['n m', {repeat = 'n', lines = ['a[m]']}]")
    Path("solution.c").write_text(FIRST_OR_SECOND)
    sh("gcc -O2 solution.c -o solution")
    half_win = "1 500000 1000000 1000000\n"
    nim = "-q -p cses-nim-game-1 {}"
    return [
        Workload("bytes", generated("ninja8-one-case"), f"{SOLVE} -p ninja8 --stdout {{}}",
                 "contest_solution ninja8 <{} | cmp - ours"),
        Workload("cases", generated("qcj6-many-cases"), f"{SOLVE} -p qcj6 --stdout {{}}",
                 "contest_solution qcj6 <{} | cmp - ours"),
        Workload("set and heaps of a case", text(long_set), f"{SOLVE} -p set.toml --stdout {{}}",
                 "echo W | cmp - ours", kept_whole=True),
        Workload("cases that list 500,000 moves", text(lambda scale: half_win * 8 * scale),
                 f"{SOLVE} -p moves.toml --stdout {{}} | wc -l",
                 "echo $((500001 * $(wc -l <{}))) | cmp - ours"),
        Workload("heaps to explain", text(lambda scale: f"1 {10**6 * scale + 1} 4 {'5 ' * 10**6 * scale}"),
                 "casemill explain -p ninja8 {}", "grep -q 'take 4 from heap 1,' ours"),
        Workload("nearly identical files", near_twins, "casemill validate -p ninja8 {} 2>/dev/null",
                 "test $(grep -c 'Identical files: [^,]*, [^,]*$' ours) = 1"),
        Workload("length of paths in nested folders", nested_folders, f"{SOLVE} -p ninja8 --stdout {{}}",
                 "test $(grep -c 1 ours) = $(find {} -name 1.in | wc -l)", kept_whole=True),
        Workload("empty rows for --fix", text(lambda scale: "1000000000  0\n" * 2000 * scale),
                 "casemill validate -q --fix -p rows.toml {} 2>&1 | wc -l", "grep -q '0  0' {}"),
        Workload("cases to trace", many_cases, f"casemill check {nim} -s './solution wrong' | cut -f3",
                 "echo case $(head -n1 {}) | cmp - ours"),
        Workload("cases to split", many_cases, f"casemill solve {nim} -s ./solution --split --stdout",
                 "cmp {}.ans ours"),
        Workload("cases of a kept answer", many_cases,
                 f"casemill solve {nim} -s './solution wrong' 2>&1 | cat",
                 'grep -q "differs at case $(head -n1 {}):" ours'),
    ]


def growth() -> Figures:
    for work in workloads():
        less, more = (work.command.replace("{}", name) + " >ours" for name in ("less", "more"))
        for name, scale, command in [("less", 1, less), ("more", 10, more)]:
            sh(f"rm -rf {name} {name}.ans")
            work.make(name, scale)
            sh(f"{command} && {work.check.replace('{}', name)}")
        yield Figure(f"times the time for ten times the {work.unit}", ratio(more, less, 5), at_most=12)
        memory = peak_memory(more).value / peak_memory(less).value
        yield Figure("times the memory", memory, at_most=10 if work.kept_whole else 1.5)
