"""Checking 100 scenarios against one, and 20 long ones on two cores against one core.

    python -m benchmarks.checking [many] [cores]

Each check is a whole process. Each scenario is the manual's walking hero, with a sheet of its own.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

SCENARIOS, FRAMES, ROUNDS, TARGET = 100, 62, 5, 5
LONG_SCENARIOS, LONG_FRAMES, LONG_ROUNDS, CORES_TARGET = 20, 30_000, 2, 0.65
# A sheet's colours: one palette bank's worth, and enough to need 256-colour sprites.
COLOURS = (15, 200)
SCENE = """
machine = "{machine}"
frames = {frames}

[sheets.hero]
file = "hero.png"
size = [32, 32]

[animations.down]
sheet = "hero"
images = [0, 1, 2, 3, 4, 5]
dy = 1
every = 61

[actors.hero]
at = [40, 12]
play = "down"

[[expect]]
frame = 61
actor = "hero"
at = [40, 14]
image = 1
"""


def make(folder: Path, machine: str, colours: int, count: int, frames: int) -> None:
    for number in range(count):
        random = np.random.default_rng(number)
        palette = random.integers(0, 256, (colours + 1, 4), np.uint8)
        palette[0, 3], palette[1:, 3] = 0, 255
        (own := folder / str(number)).mkdir(parents=True)
        Image.fromarray(palette[random.integers(0, colours + 1, (32, 192))]).save(own / "hero.png")
        (own / "scene.toml").write_text(SCENE.format(machine=machine, frames=frames), "utf-8")


def seconds(target: Path, count: int) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "scenarios", "check", str(target)]
    done = subprocess.run(command, capture_output=True, check=True)
    elapsed = time.perf_counter() - start
    if f"{count} passed".encode() not in done.stdout:
        raise SystemExit(f"Not all of {count} were checked:\n{done.stdout.decode()}")
    return elapsed


def many() -> None:
    print(f"machine  colours      1  {SCENARIOS:>5}  ratio (target: at most {TARGET})")
    for machine in "gba", "cpc":
        for colours in COLOURS:
            with tempfile.TemporaryDirectory() as name:
                make(folder := Path(name), machine, colours, SCENARIOS, FRAMES)
                one = every = math.inf
                for _ in range(ROUNDS):
                    one = min(one, seconds(folder / "0", 1))
                    every = min(every, seconds(folder, SCENARIOS))
            print(f"{machine:7}  {colours:7}  {one:4.2f}s  {every:4.2f}s  {every / one:5.1f}")


def on_cores(folder: Path, cores: list[int]) -> tuple[float, float, bytes]:
    """The seconds by the clock and of CPU time, and the report, when only these cores are free."""
    command = [sys.executable, "-m", "scenarios", "check", "--json", str(folder)]
    confine = partial(os.sched_setaffinity, 0, cores)
    start, before = time.perf_counter(), os.times()
    report = subprocess.run(command, capture_output=True, check=True, preexec_fn=confine).stdout
    elapsed, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system
    return elapsed, cpu - before.children_user - before.children_system, report


def cores() -> None:
    two = sorted(os.sched_getaffinity(0))[:2] if sys.platform == "linux" else []
    if len(two) < 2:
        raise SystemExit("Comparing cores needs Linux, and two of them.")
    with tempfile.TemporaryDirectory() as name:
        halves = [Path(name, half) for half in "ab"]
        for half, machine in product(halves, ("gba", "cpc")):
            make(half / machine, machine, COLOURS[0], LONG_SCENARIOS // 4, LONG_FRAMES)
            seconds(half / machine / "0", 1)  # so that the kernels are compiled
        rounds, apart = [], math.inf
        for _ in range(LONG_ROUNDS):
            rounds.append([on_cores(Path(name), two[:n]) for n in (1, 2)])
            with ThreadPoolExecutor() as threads:
                timed = threads.map(on_cores, halves, [two[:1], two[1:]])
                apart = min(apart, max(clock for clock, *_ in timed))
    if len({report for pair in rounds for *_, report in pair}) != 1:
        raise SystemExit("The reports differ.")
    one, both = map(min, zip(*rounds, strict=True))
    print(f"{LONG_SCENARIOS} long  one core  two cores  ratio (target: at most {CORES_TARGET})")
    for title, alone, shared in ("clock", one[0], both[0]), ("CPU", one[1], both[1]):
        print(f"{title:7}  {alone:7.2f}s  {shared:8.2f}s  {shared / alone:5.2f}")
    # Cores that share hardware slow each other, and no schedule can do better than this.
    print(f"Two separate checks of half each take {apart:.2f}s, which is {apart / one[0]:.2f}")


def main() -> None:
    parts = {"many": many, "cores": cores}
    if unknown := set(sys.argv[1:]) - parts.keys():
        raise SystemExit(f"There is no part {min(unknown)}. Choose from: {', '.join(parts)}.")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
