"""The GBA machine beside mGBA's software renderer: `python -m benchmarks.gba [--avx2] [SCENE...]`.

Both draw every line of every frame, on one thread, taking turns. mGBA needs a C compiler and
libmgba's headers (Debian: libmgba-dev). The exit status is 1 if a picture is wrong.

`--avx2` compiles the kernels for a Haswell, which has AVX2 and nothing later.
"""

import os
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

import gbasim
from benchmarks.timing import best_of, load_with_mgba
from gbasim import registers as reg
from gbasim.clock import CLOCK_HZ, CYCLES_PER_FRAME, HEIGHT, WIDTH

ROOT = Path(__file__).resolve().parent.parent
SCENES = ROOT / "tests" / "data" / "gba" / "bench"
REAL_FRAMES = ROOT.parent / "shared" / "gba" / "real"

NAMES = ("walk", "mode2", "crowd", "floor", "text", "midline")
TARGET, MEAN_TARGET = 2.5, 4.5
AVX2_ALONE = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"}
MANY_WRITES = 25_000
ROUNDS = 25
# mGBA draws whole lines and rounds differently, so its picture need only be mostly the same.
LEAST_AGREEMENT = 0.9

Scene = dict[str, np.ndarray]


class Mgba:
    """The C driver, compiled and loaded."""

    def __init__(self) -> None:
        self._driver = load_with_mgba("mgba_driver.c")
        self._pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)

    def start(self, name: str, scene: Scene) -> None:
        """Load a scene, and make sure that mGBA really draws it."""
        arrays = [*(scene[key] for key in ("io", "palette", "vram", "oam")), self._pixels]
        self._driver.start(*(array.ctypes for array in arrays))
        self.play(scene["writes"])
        self.play(scene["writes"][:1])
        error = (self._pixels[..., :3] >> 3).astype(int) - (gbasim.to_rgb(scene["frame"]) >> 3)
        if (agreement := (abs(error).max(axis=2) <= 1).mean()) < LEAST_AGREEMENT:
            sys.exit(f"{name}: only {agreement:.0%} of mGBA's picture is right")

    def play(self, tables: np.ndarray) -> None:
        """Draw a frame for each table of writes."""
        self._driver.play(tables.ctypes, *tables.shape[:2])


def read_scene(path: Path) -> Scene:
    """A scene's arrays, with a table of writes for each of its frames."""
    with np.load(path) as arrays:
        scene = dict(arrays)
    return scene if scene["writes"].ndim == 3 else scene | {"writes": scene["writes"][None]}


def start(scene: Scene) -> gbasim.Machine:
    """A machine that is ready for a scene's first frame."""
    machine = gbasim.Machine()
    for address, key in (reg.PALETTE, "palette"), (reg.VRAM, "vram"), (reg.OAM, "oam"):
        machine.load(address, scene[key])
    for n, value in enumerate(scene["io"]):
        machine.write(reg.IO + 2 * n, value)
    machine.step(CYCLES_PER_FRAME)
    return machine


def check(name: str, scene: Scene) -> None:
    """Stop unless Beamstep draws the scene's first frame exactly."""
    if not np.array_equal(play(start(scene), scene["writes"][:1]), scene["frame"]):
        sys.exit(f"{name}: Beamstep's picture is wrong")


def play(machine: gbasim.Machine, tables: np.ndarray) -> np.ndarray:
    """Draw and fetch a frame for each table of writes. Returns the last."""
    for table in tables:
        machine.schedule(table)
        machine.step(CYCLES_PER_FRAME)
        frame = machine.frame
    return frame


def _figures(seconds: float) -> str:
    return f"{seconds * 1e6:12.1f} {CYCLES_PER_FRAME / CLOCK_HZ / seconds:9.0f}x"


def compare(names: list[str], mgba: Mgba | None) -> None:
    """Print a row for each scene."""
    print(f"{'scene':24} {'us a frame':>12} {'real time':>10}", end="")
    print(f" {'mGBA, us':>10} {'ratio':>7} {'target':>7}" if mgba else "")
    ratios = []
    for name in names:
        scene = read_scene(SCENES / f"{name}.npz")
        tables = scene["writes"]
        check(name, scene)
        jobs: dict[str, partial] = {"Beamstep": partial(play, start(scene), tables)}
        if mgba:
            mgba.start(name, scene)
            jobs["mGBA"] = partial(mgba.play, tables)
        best = {who: lap / len(tables) for who, lap in best_of(jobs, ROUNDS).items()}
        row = f"{name:24} {_figures(best['Beamstep'])}"
        if mgba:
            ratios.append(best["mGBA"] / best["Beamstep"])
            row += f" {best['mGBA'] * 1e6:10.1f} {ratios[-1]:6.1f}x {TARGET:6.1f}x"
        print(row)
    if len(ratios) == len(NAMES):
        print(
            f"{'geometric mean':59} {statistics.geometric_mean(ratios):6.1f}x {MEAN_TARGET:6.1f}x"
        )


def time_busy_frames() -> None:
    """Print a row for each real frame with a great many writes, if those are on this computer."""
    for path in sorted(REAL_FRAMES.glob("*.npz")):
        scene = read_scene(path)
        if scene["writes"].shape[1] >= MANY_WRITES:
            check(path.stem, scene)
            # Each round has a machine of its own: replayed on one, the writes would change little.
            machines = [start(scene) for _ in range(ROUNDS + 1)]
            job = partial(_play_next, machines, scene["writes"])
            print(f"{path.stem:24} {_figures(best_of({'Beamstep': job}, ROUNDS)['Beamstep'])}")


def _play_next(machines: list[gbasim.Machine], tables: np.ndarray) -> None:
    play(machines.pop(), tables)


def use_avx2_alone() -> None:
    """Numba reads these settings as it is imported, which the first machine's first step does."""
    from llvmlite.binding import get_host_cpu_features

    if not get_host_cpu_features().get("avx2"):
        sys.exit("This processor has no AVX2. Leave out --avx2.")
    os.environ.update(AVX2_ALONE)


def main(arguments: list[str]) -> None:
    """Run the named scenes, or else everything."""
    names = [argument for argument in arguments if argument != "--avx2"]
    if names != arguments:
        use_avx2_alone()
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no scene {min(unknown)}. Choose from: {', '.join(NAMES)}.")
    try:
        mgba = Mgba()
    except (OSError, subprocess.CalledProcessError):
        mgba = None
        print("No libmgba or no C compiler was found, so these are Beamstep's figures alone.")
    compare(names or list(NAMES), mgba)
    if not names:
        time_busy_frames()


if __name__ == "__main__":
    main(sys.argv[1:])
