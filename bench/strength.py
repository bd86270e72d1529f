"""How many mistakes the generated tests catch, alone and after harden.

Each problem in strength/ is a problem file and a solution, which makes a mistake if MISTAKE names one.
"""

import re
import subprocess
from pathlib import Path

from measuring import Figure, Figures, sh

PROBLEMS = Path(__file__).resolve().parent / "strength"


def make_package(problem: Path) -> int:
    """Returns the number of its wrong and slow submissions."""
    source = problem.with_suffix(".cpp").read_text()
    mistakes = sorted(set(re.findall(r'"((?:wrong|slow)-[a-z-]+)"', source)))
    source = source.replace('#include "mistake.h"', (PROBLEMS / "mistake.h").read_text())
    files = {
        "problem.toml": problem.read_text() + "[judge]\ntime_limit = 1\n",
        "submissions/accepted/right.cpp": source,
    }
    for mistake in mistakes:
        folder = "time_limit_exceeded" if mistake.startswith("slow") else "rejected"
        files[f"submissions/{folder}/{mistake}.cpp"] = f'#define MISTAKE "{mistake}"\n{source}'
    for name, text in files.items():
        path = Path(problem.stem, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return len(mistakes)


def count_survivors(package: str) -> int:
    command = ["casemill", "verify", "-q", package]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    survivors = [row[1] for row in rows if row[2] == "AC" and "/accepted/" not in row[1]]
    if result.returncode > 1 or sum(row[4] != "ok" for row in rows) != len(survivors):
        raise RuntimeError(f"{package} is not sound:\n{result.stdout}{result.stderr}")
    for survivor in survivors:
        print(f"          {package}: {Path(survivor).stem} survives", flush=True)
    return len(survivors)


def strength() -> Figures:
    problems = sorted(PROBLEMS.glob("*.toml"))
    slowest = max(sh(f"rm -rf tests; casemill gen -q -p {problem} -o tests") for problem in problems)
    yield Figure("seconds for the slowest set of tests", slowest, at_most=5)
    mistakes = sum(map(make_package, problems))
    survivors = {problem.stem: count_survivors(problem.stem) for problem in problems}

    def percent_caught() -> float:
        return 100 - 100 * sum(survivors.values()) / mistakes

    yield Figure(f"percent of {mistakes} mistakes are caught by gen", percent_caught(), at_least=75)
    for package in [name for name, count in survivors.items() if count > 0]:
        sh(f"casemill harden -q {package} >/dev/null || [ $? = 1 ]")
        survivors[package] = count_survivors(package)
    yield Figure("percent after a minute of harden", percent_caught(), at_least=90)
