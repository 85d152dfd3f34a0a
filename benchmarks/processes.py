"""Start-up time and peak memory, as whole processes: `python -m benchmarks.processes`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROUNDS = 9


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(*arguments: str, **settings: str) -> Cost:
    """The wall time and the peak resident memory of one Python process."""
    start = time.perf_counter()
    command, environment = [sys.executable, *arguments], os.environ | settings
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def run(example: str, frames: int, *options: str, **settings: str) -> Cost:
    command = ["-m", "scenarios", "run", example, "--headless", "--frames", str(frames)]
    return cost(*command, *options, **settings)


def start_up(example: str, folder: Path) -> None:
    cache = {"NUMBA_CACHE_DIR": str(folder / example)}
    cold = run(example, 1, **cache).seconds
    pairs = [(run(example, 1, **cache), cost("-c", "import numba")) for _ in range(ROUNDS)]
    warm, numba = (min(each).seconds for each in zip(*pairs, strict=True))
    print(f"{example}: first frame, cold {cold:.1f} s (target: under 30 s)")
    print(f"{example}: warm {warm:.2f} s, {warm / numba:.1f}x `import numba` (target: at most 4x)")


def rom_start_up(folder: Path) -> None:
    """With nothing compiled; with a scene's kernels compiled; and then beside that scene."""
    cold = run("cartridge", 1, NUMBA_CACHE_DIR=str(folder / "cartridge")).seconds
    cache = {"NUMBA_CACHE_DIR": str(folder / "walk")}
    run("walk", 1, **cache)
    after_scene = run("cartridge", 1, **cache).seconds
    pairs = [(run("cartridge", 1, **cache), run("walk", 1, **cache)) for _ in range(ROUNDS)]
    rom, scene = (min(each).seconds for each in zip(*pairs, strict=True))
    print(f"cartridge: first frame, cold {cold:.1f} s (target: at most 45 s)", end="")
    print(f", and {after_scene:.1f} s once a scene has run")
    print(f"cartridge: warm {rom:.2f} s, {rom / scene:.2f}x walk (target: about 1x)")


def growth(title: str, short: Cost, long: Cost, most: int) -> None:
    more = long.megabytes / short.megabytes - 1
    print(f"{title}: {short.megabytes:.0f} MB, then {more:+.1%} (target: at most {most}%)", end="")
    print(f", in {long.seconds / short.seconds:.1f}x the time")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        for example in "walk", "split":
            start_up(example, Path(name))
            run(example, 1)  # a run that compiles would have the greater peak
        rom_start_up(Path(name))
        for kind in "gif", "apng":
            capture = "--capture", str(Path(name, f"floor.{kind}"))
            short, long = (run("floor", frames, *capture) for frames in (1000, 10_000))
            growth(f"floor as {kind.upper()}, 1,000 and 10,000 frames", short, long, 20)
    for example, machine in ("walk", "gba"), ("explosions", "gba"), ("explosions", "cpc"):
        run(example, 1000, "--machine", machine)
        short, long = (run(example, frames, "--machine", machine) for frames in (10**4, 10**6))
        growth(f"{example} on the {machine.upper()}, 10,000 and 1,000,000 frames", short, long, 10)


if __name__ == "__main__":
    main()
