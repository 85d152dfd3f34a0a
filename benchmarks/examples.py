"""The examples beside another checkout's: `python -m benchmarks.examples TREE [NAME...]`.

Both trees play TREE's examples, on each machine that takes them, and each tree in a process of its
own. They take turns, and each stretch of frames keeps its least time.
"""

import argparse
import logging
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import scenarios
from benchmarks.trees import serve, take_turns

FRAMES, STRETCH = 600, 25
TARGET = 2


def stretches(examples: Path, job: str) -> Iterator[float]:
    """Play an example from its start, a frame at a time, and give each stretch's CPU time."""
    name, machine = job.split()
    try:
        run = scenarios.load(examples / name / f"{name}.toml", machine=machine)
        run.step()
    except scenarios.InputError:  # it is for the other machine
        return
    for _ in range(FRAMES // STRETCH):
        start = time.thread_time()
        for _ in range(STRETCH):
            run.step()
        yield time.thread_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="another checkout of Beamstep")
    parser.add_argument("names", nargs="*", help="only these examples")
    parser.add_argument("--rounds", type=int, default=5, help="how often each is played (5)")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    examples = options.tree / "scenarios" / "examples"
    if options.serve:
        return serve(partial(stretches, examples))
    names = options.names or sorted({file.parent.name for file in examples.glob("*/*.toml")})
    jobs = [f"{name} {machine}" for name in names for machine in ("gba", "cpc")]
    print(f"{'':20}{'us a frame':>11}{'there':>8}{'speed':>8}")
    speeds = []
    for job, here, there in take_turns(__file__, options.tree, jobs, options.rounds):
        speeds.append(there / here)
        print(f"{job:20}{here / FRAMES * 1e6:11.0f}{there / FRAMES * 1e6:8.0f}{speeds[-1]:7.2f}x")
    mean = statistics.geometric_mean(speeds)
    print(f"geometric mean {mean:.2f}x (target: {TARGET}x), least {min(speeds):.2f}x (target: 1x)")
    sys.exit(bool(mean < TARGET or min(speeds) < 1))


if __name__ == "__main__":
    main()
