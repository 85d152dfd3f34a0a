"""Start-up time and peak memory, as whole processes: `python -m benchmarks.processes [PART...]`."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROUNDS = 9
SCENES, ROM = ("walk", "split"), "cartridge"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost(*arguments: str, **settings: str) -> Cost:
    """The times and the peak resident memory of one Python process."""
    start = time.perf_counter()
    command, environment = [sys.executable, *arguments], os.environ | settings
    # An installed Beamstep has its bytecode on disk, as Numba does.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed")
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def run(example: str, frames: int, *options: str, **settings: str) -> Cost:
    command = ["-m", "scenarios", "run", example, "--headless", "--frames", str(frames)]
    return cost(*command, *options, **settings)


def warm_start() -> None:
    for example in *SCENES, ROM:
        run(example, 1)
        pairs = [(run(example, 1), cost("-c", "import numba")) for _ in range(ROUNDS)]
        warm, numba = (min(it.seconds for it in each) for each in zip(*pairs, strict=True))
        cpu = statistics.median(ours.cpu_seconds / theirs.cpu_seconds for ours, theirs in pairs)
        target = " (target: at most 2.5x)" if example in SCENES else ""
        print(f"{example}: warm {warm:.2f} s, {warm / numba:.2f}x `import numba`{target}", end="")
        print(f", and {cpu:.2f}x in processor time")


def cold_start() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def seconds(example: str, cache: str) -> float:
            return run(example, 1, NUMBA_CACHE_DIR=str(Path(folder, cache))).seconds

        for scene in SCENES:
            print(f"{scene}: first frame, cold {seconds(scene, scene):.1f} s (target: under 30 s)")
        print(f"{ROM}: first frame, cold {seconds(ROM, ROM):.1f} s (target: at most 45 s)", end="")
        print(f", and {seconds(ROM, 'walk'):.1f} s once a scene has run")


def growth(title: str, short: Cost, long: Cost, most: int) -> None:
    more = long.megabytes / short.megabytes - 1
    print(f"{title}: {short.megabytes:.0f} MB, then {more:+.1%} (target: at most {most}%)", end="")
    print(f", in {long.seconds / short.seconds:.1f}x the time")


def memory() -> None:
    run("floor", 1000)  # a run that compiles would have the greater peak
    with tempfile.TemporaryDirectory() as folder:
        for kind in "gif", "apng":
            capture = "--capture", str(Path(folder, f"floor.{kind}"))
            short, long = (run("floor", frames, *capture) for frames in (1000, 10_000))
            growth(f"floor as {kind.upper()}, 1,000 and 10,000 frames", short, long, 20)
    for example, machine in ("walk", "gba"), ("explosions", "gba"), ("explosions", "cpc"):
        run(example, 1000, "--machine", machine)
        short, long = (run(example, frames, "--machine", machine) for frames in (10**4, 10**6))
        growth(f"{example} on the {machine.upper()}, 10,000 and 1,000,000 frames", short, long, 10)


PARTS = {"warm": warm_start, "cold": cold_start, "memory": memory}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    names = parser.parse_args().parts or PARTS
    if unknown := set(names) - set(PARTS):
        parser.error(f"{min(unknown)} is none of {', '.join(PARTS)}")
    for name in names:
        PARTS[name]()


if __name__ == "__main__":
    main()
