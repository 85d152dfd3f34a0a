"""Whole scenarios, headless: `python -m benchmarks.scenes`.

Speeds are multiples of the console's own. Growth is the time of ten times the work over the time
of the usual amount, measured in turns.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import gbasim
import scenarios
from benchmarks.timing import best_of
from gbasim.clock import CYCLES_PER_FRAME
from scenarios import Run
from scenarios.runtime.run import runner_of

FRAMES, ROUNDS = 300, 9
FRAME_SECONDS = {"gba": 280_896 / 2**24, "cpc": 0.019_968}
SHEETS = """
sheets.figure = { file = "figure.png", size = 16 }
sheets.tiles = { file = "tiles.png", size = [32, 16] }
animations.jig = { sheet = "figure", dx = [1, 1, 1, -1, -1, -1], every = 1 }
"""
ROAMING = """
def play(stage):
    side, choose = {side}, stage.random.choices
    land = stage.new_map("land", (side, side), "tiles", (32, 16))
    land.fill([choose(range(2), k=side) for _ in range(side)])
    stage.map = land
    x, y = stage.camera
    while True:
        away = abs(stage.frame % 200 - 100)
        stage.camera = x + 2 * away, y + away
        yield
"""


def draw_art(folder: Path) -> None:
    colours = np.array([(255, 0, 255), (255, 0, 0), (0, 255, 0), (255, 255, 255)], np.uint8)
    random = np.random.default_rng(1)
    Image.fromarray(colours[random.integers(0, 4, (16, 96))]).save(folder / "figure.png")
    y, x = np.mgrid[:16, :64] + 0.5
    diamonds = abs(x % 32 - 16) / 16 + abs(y - 8) / 8 <= 1
    Image.fromarray(colours[random.integers(1, 4, (16, 64)) * diamonds]).save(folder / "tiles.png")


def crowd(folder: Path, count: int, machine: str = "gba") -> Run:
    """Actors that all change their picture and their place in every frame."""
    actors = (
        f'actors.a{n} = {{ play = "jig", at = [{n % 16 * 14}, {n // 16 * 19}] }}\n'
        for n in range(count)
    )
    (folder / "crowd.toml").write_text(SHEETS + "".join(actors))
    return scenarios.load(folder / "crowd.toml", machine=machine)


def land(folder: Path, side: int, machine: str) -> Run:
    """A camera that roams over a square map."""
    (folder / "land.py").write_text(ROAMING.format(side=side))
    (folder / "land.toml").write_text(f'script = "land.py"\n{SHEETS}')
    return scenarios.load(folder / "land.toml", machine=machine)


def listing(folder: Path, lines: int) -> None:
    """Load a BASIC program, and run it to its end."""
    text = "".join(f"{n} a=(a+{n}) MOD 7:IF a=9 THEN PRINT a\n" for n in range(1, lines + 1))
    (folder / "long.bas").write_text(text)
    run = scenarios.load(folder / "long.bas")
    while not run.finished:
        run.step()


def frames(run: Run, count: int = FRAMES) -> Callable[[], None]:
    return partial(run.step, count)


def scrolling_island(machine: str) -> Callable[[], None]:
    """The hero is sent up and down the island, so that the camera keeps moving."""
    run = scenarios.load("island", machine=machine)
    view, hero = runner_of(run).world.view, run.actors["hero"]
    tilemap = view.require()
    left, top, columns, rows = tilemap.bounds
    ends = [(left + columns // 4, top + rows // 4), (left + columns * 3 // 4, top + rows * 3 // 4)]
    run.click(0, 0)  # which ends its demonstration

    def play() -> None:
        moved = 0
        for _ in range(FRAMES):
            if not hero.walking:
                ends.reverse()
                hero.walk_to(ends[0])
            before = view.camera
            run.step()
            moved += view.camera != before
        if moved < FRAMES // 2:
            raise SystemExit(f"the island scrolled in only {moved} of {FRAMES} frames")

    return play


def speed(title: str, job: Callable[[], None], machine: str, target: int) -> None:
    seconds = best_of({title: job}, ROUNDS)[title] / FRAMES
    times = FRAME_SECONDS[machine] / seconds
    print(f"{title:28}{seconds * 1e6:6.0f} us a frame {times:5.0f}x real time (target: {target}x)")


def overhead(title: str, run: Run, most: float) -> None:
    """A GBA scene's time, over that of a bare machine that draws one of its pictures."""
    run.step(FRAMES)
    bare = gbasim.Machine()
    bare.restore(run.machine.snapshot())

    def draw() -> None:
        for _ in range(FRAMES):
            bare.step(CYCLES_PER_FRAME)

    picture = run.machine.frame
    best = best_of({"scene": frames(run), "bare": draw}, ROUNDS)
    if not np.array_equal(bare.frame, picture):
        raise SystemExit("the bare machine drew another picture")
    times, each = best["scene"] / best["bare"], best["bare"] / FRAMES * 1e6
    print(f"{title:28}{times:6.2f}x the bare machine's {each:.0f} us (target: at most {most}x)")


def growth(title: str, usual: Callable[[], None], tenfold: Callable[[], None], most: float) -> None:
    best = best_of({"usual": usual, "tenfold": tenfold}, ROUNDS)
    print(f"{title:28}{best['tenfold'] / best['usual']:6.2f}x the time (target: at most {most}x)")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        draw_art(folder)
        speed("128 actors, GBA", frames(crowd(folder, 128)), "gba", 30)
        overhead("128 actors, GBA", crowd(folder, 128), 2)
        for machine, target in ("gba", 20), ("cpc", 10):
            speed(f"island, {machine.upper()}", scrolling_island(machine), machine, target)
        for machine in FRAME_SECONDS:
            small, large = (frames(land(folder, side, machine)) for side in (100, 317))
            growth(f"10x the cells, {machine.upper()}", small, large, 1.2)
            few, many = (frames(crowd(folder, count, machine)) for count in (12, 120))
            growth(f"10x the actors, {machine.upper()}", few, many, 10)
        short, long = (partial(listing, folder, lines) for lines in (100, 1000))
        growth("10x the BASIC lines", short, long, 10)


if __name__ == "__main__":
    main()
