"""What the sandbox costs, what the cache saves, and how grading a class scales."""

import random
import statistics
from pathlib import Path

from measuring import MEMORY_LIMIT_MIB, Figure, Figures, ratio, sh
from packages import C_SOLUTION, CPP_SOLUTION, make_package, run_watched, write

PYTHON_SOLUTION = "input()\na = sorted(map(int, input().split()))\nprint(sum(a[len(a) // 2:]) + FAULT)\n"


def sandbox() -> Figures:
    make_package("tiny", [1] * 2000, C_SOLUTION, "c", ["accepted"])
    for whose, command in (("your own", "check -q -s tiny/submissions/accepted/0.c tiny"),
                           ("a package's", "verify -q tiny")):
        confined = f"casemill {command} >/dev/null"
        sh(confined)
        cost = ratio(confined, f"{confined} --no-sandbox", 15)
        yield Figure(f"times a tiny run of {whose} program without the sandbox", cost, at_most=1.15)


def cache() -> Figures:
    folders = ["accepted"] * 8 + ["wrong_answer"] * 3 + ["run_time_error"]
    make_package("quick", [1 + 100 * index for index in range(30)], CPP_SOLUTION, "cpp", folders)
    shares = []
    for _ in range(3):
        sh("rm -rf cache")
        first = sh("casemill verify -q quick >first")
        shares.append(sh("casemill verify -q quick >second") / first)
        sh("cmp first second")
    yield Figure("of the first verify's time for the second", statistics.median(shares), at_most=0.1)


def make_class(students: int) -> str:
    """Writes the submissions, a fifth in Python and the rest in C, and returns the right table."""
    draw = random.Random(students)
    table = "student,p0,p1,p2,p3,p4,total\n"
    for student in range(students):
        scores = [100 if draw.random() < 0.8 else 0 for _ in range(5)]
        for problem, score in enumerate(scores):
            name = f"class{students}/s{student}/p{problem}"
            if student % 5 == 0:
                write(f"{name}.py", PYTHON_SOLUTION.replace("FAULT", "0" if score else "1"))
            else:
                source = C_SOLUTION.replace("VARIANT", str(5 * student + problem))
                write(f"{name}.c", source.replace("FAULT", "" if score else "++sum;"))
        table += f"s{student},{','.join(map(str, scores))},{sum(scores)}\n"
    return table


def grading() -> Figures:
    for problem in range(5):
        make_package(f"set/p{problem}", [1] * 20, C_SOLUTION, "c", [])
    runs = []
    for students in 100, 1000:
        table = make_class(students)
        sh("rm -rf cache")
        runs.append(run_watched(["grade", "set", f"class{students}", "-o", "grades.csv"]))
        if Path("grades.csv").read_text() != table:
            raise RuntimeError(f"wrong grades for {students} students")
    usual, large = runs
    yield Figure("times the floor: 100 students by 5 problems by 20 tests", usual.over_floor, at_most=1.15)
    yield Figure("MiB at peak", usual.peak_mib, at_most=MEMORY_LIMIT_MIB)
    yield Figure("times as long for ten times the class", large.seconds / usual.seconds, at_most=12)
    yield Figure("MiB at peak there", large.peak_mib, at_most=MEMORY_LIMIT_MIB)
