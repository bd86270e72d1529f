"""Rebuilding a real archive, beside the archive's own tool.

LIBRARY_CHECKER must name a checkout of github.com/yosupo06/library-checker-problems. Its generate.py needs
the Python modules toml and colorlog.
"""

import os
import shlex
import sys

from measuring import MEMORY_LIMIT_MIB, Figure, Figures, sh
from packages import run_watched

PROBLEMS = ["sample/aplusb", "data_structure/unionfind", "graph/scc"]


def copy_of_library_checker(name: str) -> bool:
    checkout = os.environ.get("LIBRARY_CHECKER")
    if checkout:
        sh(f"rm -rf {name} cache; mkdir {name}; tar -C {shlex.quote(checkout)} -c --exclude=.git "
           f"--exclude=in --exclude=out . | tar -C {name} -x")
    else:
        print("          skipped, since LIBRARY_CHECKER is not set")
    return bool(checkout)


def library_checker() -> Figures:
    if not copy_of_library_checker("theirs") or not copy_of_library_checker("ours"):
        return
    python = shlex.quote(sys.executable)
    settings = " ".join(f"{problem}/info.toml" for problem in PROBLEMS)
    theirs = sh(f"cd theirs && ulimit -s unlimited && {python} generate.py {settings} >log 2>&1")
    ours = run_watched(["solve", *(f"ours/{problem}" for problem in PROBLEMS)])
    for problem in PROBLEMS:
        for folder in "in", "out":
            sh(f"diff -rq ours/{problem}/{folder} theirs/{problem}/{folder}")
    yield Figure("times as fast as generate.py on three problems", theirs / ours.seconds, at_least=2)
    yield Figure("times the floor", ours.over_floor)


def whole_library_checker() -> Figures:
    if copy_of_library_checker("ours"):
        run = run_watched(["solve", "ours"])
        yield Figure("MiB at peak", run.peak_mib, at_most=MEMORY_LIMIT_MIB)
        yield Figure("times the floor", run.over_floor)
