"""8BP's own demos and games: whether they run, at what rate, and how fast this computer runs them.

    python -m benchmarks.games CHECKOUT              speed, in multiples of real time
    python -m benchmarks.games CHECKOUT --table      the table in docs/games.md
    python -m benchmarks.games CHECKOUT --captures DIR

CHECKOUT is a copy of github.com/jjaranda13/8BP at commit c17a683. `games.toml` says how each
program is started and played, and what an emulated CPC 6128 measured.
"""

import argparse
import json
import statistics
import tempfile
import time
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from beamcore.errors import InputError
from cpcsim.basic.interpreter import Interpreter
from cpcsim.hardware import FRAME_CYCLES
from scenarios.runtime import loading
from scenarios.runtime.run import Run, runner_of
from scenarios.scripts.locomotive import LocomotiveScript

SECOND = 1_000_000
FRAMES_PER_SECOND = SECOND / FRAME_CYCLES
KEY_AT, KEY_FOR = 15, 0.5  # seconds, as on the reference
LONGEST_WAIT = 200  # seconds before a line is given up on
TARGET = 50


@dataclass
class Program:
    """One table of games.toml."""

    name: str
    folder: str
    disc: str
    script: str | None = None
    loader: str | None = None
    version: int = 42
    key: str | None = None
    hold: bool = False
    answer: str = ""
    window: list[int] = field(default_factory=list)
    reference: float | None = None
    keys: dict[str, str] = field(default_factory=dict)
    plays: int = 0
    seconds: float = 30
    note: str = ""
    library: str = "auto"

    def start(self, checkout: Path) -> "Session":
        """Run the disc's loader, and then the program's listing in place of the disc's own."""
        if self.script:
            return self._start(checkout, self.script, self.loader)
        with tempfile.TemporaryDirectory() as folder:  # it has no text, so the disc's own runs
            script = Path(folder) / "disc.bas"
            script.write_text(f'10 RUN "{self.loader}"', "ascii")
            return self._start(checkout, str(script), None)

    def _start(self, checkout: Path, script: str, loader: str | None) -> "Session":
        disc = {"disc": self.disc, "library": self.library} | ({"loader": loader} if loader else {})
        lines = [f"script = {json.dumps(script)}", "[cpc]"]
        lines += [f"{key} = {json.dumps(value)}" for key, value in disc.items()]
        return Session(Run(loading.start(checkout / self.folder / "run.toml", "\n".join(lines))))


class Session:
    """A run whose frames are counted from the start of the main program."""

    def __init__(self, run: Run) -> None:
        script = runner_of(run).scripts[0]
        assert isinstance(script, LocomotiveScript)
        self.run = run
        self.basic: Interpreter = script.basic
        while self.basic.media.replacement and not run.finished:
            run.step()
        self.frame = 0

    def play(self, keys: dict[str, str], seconds: float) -> Iterator[None]:
        """Step, yielding after each frame. `keys` has what to do at each second.

        `a b` holds keys down briefly, `+a` keeps one down, `-a` lets it go, and `'text` types.
        """
        events: dict[int, list[tuple[Any, str]]] = {}
        for second, words in keys.items():
            now = events.setdefault(frames(float(second)), [])
            for word in words.split(" "):
                act = {"'": self.run.type, "-": self.run.release}.get(word[0], self.run.press)
                now.append((act, word.lstrip("+-'")))
                if word[0] not in "+-'":
                    later = events.setdefault(frames(float(second) + KEY_FOR), [])
                    later.append((self.run.release, word))
        while self.frame < frames(seconds) and not self.run.finished:
            for act, value in events.get(self.frame, ()):
                act(value)
            self.run.step()
            self.frame += 1
            yield


def frames(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)


def rate(program: Program, checkout: Path) -> float | None:
    """PRINTSPALL calls a second in the reference's window, under the reference's keys."""
    if not program.window:
        return None
    session, calls = program.start(checkout), []
    line, first, last = program.window

    def note(report: Any) -> None:
        if report.command == "PRINTSPALL" and session.basic.line == line:
            calls.append(report.start)

    keys = {str(KEY_AT): f"+{program.key}" if program.hold else program.key} if program.key else {}
    keys |= {"3": f"'{program.answer}\n"} if program.answer else {}
    session.basic.observer = lambda *_: _watch(session.basic, note)
    for _ in session.play(keys, LONGEST_WAIT):
        if calls and session.run.machine.cycle > calls[0] + last * SECOND:
            break
    seconds = [(call - calls[0]) / SECOND for call in calls]
    return sum(first <= second < last for second in seconds) / (last - first)


def _watch(basic: Interpreter, observer: Any) -> None:
    if basic.library.eightbp:
        basic.library.eightbp.observer = observer


def outcome(program: Program, checkout: Path) -> str:
    """Whether it gets into play, and stays clear of errors."""
    lines: set[int] = set()
    try:
        session = program.start(checkout)
        session.basic.observer = lambda line, _: lines.add(line)
        for _ in session.play(program.keys, program.seconds):
            pass
    except InputError as error:
        return f"no: {error.place}, {error.cause}"
    return "yes" if program.plays in lines else f"no: line {program.plays} is not reached"


def table(programs: list[Program], checkout: Path) -> Iterator[str]:
    yield "| Program | 8BP | Runs | Reference | Real library | Built-in | Note |"
    yield "|---|---|---|--:|--:|--:|---|"
    for program in programs:
        runs, rates = outcome(program, checkout), ["", "", ""]
        if program.reference:
            both = program, replace(program, library="builtin")
            rates = [f"{program.reference:.1f}", *(_compared(each, checkout) for each in both)]
        cells = [program.name, f"V{program.version}", runs, *rates, program.note]
        yield f"| {' | '.join(cells)} |".replace("  ", " ")


def _compared(program: Program, checkout: Path) -> str:
    here = rate(program, checkout)
    assert here is not None and program.reference
    difference = f"{round(100 * (here / program.reference - 1)):+}%".replace("+0", "0")
    return f"{here:.1f} ({difference})"


def speed(program: Program, checkout: Path) -> float:
    """Emulated seconds for each second of this thread's time, from the title into play."""
    best = 0.0
    for _ in range(3):  # the first round also loads the kernels
        session = program.start(checkout)
        start = time.thread_time()
        count = sum(1 for _ in session.play(program.keys, program.seconds))
        best = max(best, count / FRAMES_PER_SECOND / (time.thread_time() - start))
    return best


def capture(program: Program, checkout: Path, folder: Path, count: int = 6) -> None:
    """A strip of pictures, evenly spaced through the run."""
    session, pictures = program.start(checkout), []
    for _ in session.play(program.keys, program.seconds):
        if session.frame % (frames(program.seconds) // count) == 0:
            picture = session.run.picture()
            pictures.append(picture[:, :: picture.shape[1] // 320])
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.hstack(pictures)).save(folder / f"{program.name}.png")


def catalogue() -> list[Program]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Program(name, **settings) for name, settings in tables.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path, help="a copy of the 8BP repository")
    parser.add_argument("--table", action="store_true", help="print the table of the docs")
    parser.add_argument("--captures", type=Path, metavar="DIR", help="save pictures of each")
    parser.add_argument("--only", default="", help="part of a program's name")
    parser.add_argument("--builtin", action="store_true", help="use Beamstep's own 8BP")
    options = parser.parse_args()
    programs = [each for each in catalogue() if options.only.lower() in each.name.lower()]
    if options.builtin:
        programs = [replace(each, library="builtin") for each in programs]
    if options.table:
        for row in table(programs, options.checkout):
            print(row)
        return
    speeds = []
    for program in (each for each in programs if each.plays):
        if options.captures:
            capture(program, options.checkout, options.captures)
        else:
            speeds.append(speed(program, options.checkout))
            print(f"{program.name:20} {speeds[-1]:5.0f}x real time")
    if speeds:
        print(
            f"slowest {min(speeds):.0f}x, median {statistics.median(speeds):.0f}x, target {TARGET}x"
        )


if __name__ == "__main__":
    main()
