"""Times this checkout beside another, as two processes that take turns.

Both run this checkout's benchmark, with `--serve`, and each imports its own tree's Beamstep.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

_ROOT = Path(__file__).parents[1]
# Importing `benchmarks` first binds it to this checkout, whichever tree then leads the path.
_START = """
import runpy, sys, benchmarks
sys.path[0] = sys.argv.pop(1)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def serve(stretches: Callable[[str], Iterator[float]]) -> None:
    """For each line with a job's name, print the time of its next stretch, or 0 at its end."""
    playing = None
    for line in sys.stdin:
        playing = playing or stretches(line.strip())
        seconds = next(playing, 0)
        print(seconds, flush=True)
        if not seconds:
            playing = None


def take_turns(
    script: str, tree: Path, jobs: Iterable[str], rounds: int
) -> Iterator[tuple[str, float, float]]:
    """Each job with its time here and in `tree`. A job that has no stretches is left out."""

    def side(root: Path) -> subprocess.Popen[str]:
        command = [sys.executable, "-P", "-c", _START, str(root.resolve()), script]
        pipe, environment = subprocess.PIPE, os.environ | {"PYTHONPATH": str(_ROOT)}
        command += [*sys.argv[1:], "--serve"]
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)

    def turn(process: subprocess.Popen[str], job: str) -> float:
        assert process.stdin and process.stdout
        print(job, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    with side(_ROOT) as here, side(tree) as there:
        for job in jobs:
            times: list[list[list[float]]] = [[] for _ in range(rounds)]
            for played in times:
                while any(pair := [turn(here, job), turn(there, job)]):
                    if not all(pair):
                        raise SystemExit(f"{job} ends sooner in one tree than in the other")
                    played.append(pair)
            if times[0]:
                ours, theirs = np.min(times, axis=0).sum(axis=0)
                yield job, ours, theirs
