"""How time grows with the actors and with the failures: `python -m benchmarks.crowds`.

Each figure is the time of ten times the work over the time of the usual amount, measured in turns.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import scenarios
from benchmarks.scenes import SHEETS, draw_art
from benchmarks.timing import best_of
from scenarios.checks.batch import Batch
from scenarios.checks.checking import Settings

FRAMES, ROUNDS, TARGET = 2, 7, 12
FEW_ACTORS, FEW_FAILURES = (40, 400), 100
COLUMNS, GAP = 64, 40
TOUCHES = 'events = [{ who = "even", touches = "odd", remove = "other" }]\n'


def crowd(folder: Path, count: int, *, chasing: bool) -> Callable[[], object]:
    """Actors of two types in a grid, all off screen so that drawing is not measured."""
    lines = [SHEETS if chasing else SHEETS + TOUCHES]
    for n in range(count):
        own, other = ("odd", "even") if n % 2 else ("even", "odd")
        at = [n % COLUMNS * GAP, 200 + n // COLUMNS * GAP]
        move = f'chase.target = "{other}", speed = 0.125' if chasing else "velocity = [1, 0]"
        lines.append(f'actors.a{n} = {{ sheet = "figure", type = "{own}", at = {at}, {move} }}\n')
    (folder / "crowd.toml").write_text("".join(lines), "utf-8")
    return partial(scenarios.load(folder / "crowd.toml").step, FRAMES)


def failures(folder: Path, count: int) -> Callable[[], object]:
    """A whole check, in which an expectation fails in every frame."""
    entries = (f'[[expect]]\nframe = {n}\nactor = "hero"\nat = [1, 1]\n' for n in range(count))
    path = folder / f"failures{count}.toml"
    path.write_text(f'frames = {count}{SHEETS}actors.hero.sheet = "figure"\n' + "".join(entries))

    def check() -> None:
        (result,) = Batch([str(path)]).check(Settings(), 1, lambda done: None)
        if len(result.failures) != count:
            raise SystemExit(f"Not all of {count} expectations failed.")

    return check


def compare(title: str, job: Callable[[int], Callable[[], object]], few: int) -> None:
    # Ten small jobs are timed together, so that a busy computer disturbs both sides for as long.
    small = [job(few) for _ in range(10)]
    times = best_of({"few": lambda: [each() for each in small], "many": job(10 * few)}, ROUNDS)
    times["few"] /= len(small)
    print(
        f"{title:21} {few:4}: {times['few'] * 1000:6.1f} ms  {10 * few:5}:"
        f" {times['many'] * 1000:6.1f} ms  {times['many'] / times['few']:4.1f}x"
    )


def main() -> None:
    print(f"Target: at most {TARGET}x")
    with tempfile.TemporaryDirectory() as name:
        draw_art(folder := Path(name))
        for few in FEW_ACTORS:
            compare("touches", partial(crowd, folder, chasing=False), few)
            compare("chase", partial(crowd, folder, chasing=True), few)
        compare("failing expectations", partial(failures, folder), FEW_FAILURES)


if __name__ == "__main__":
    main()
