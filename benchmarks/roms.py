"""Whole games beside mGBA's whole core: `python -m benchmarks.roms GAMES.json CHECKOUT`.

Both play the same frames under the same buttons, on one thread, taking turns; Beamstep through
`Run.step`, a frame at a time, fetching each picture. Loading is not timed. The games are the
first of the list in the order of their hashes, so nobody chooses them. mGBA needs a C compiler and
libmgba's headers (Debian: libmgba-dev). The exit status is 1 if a picture is wrong.
"""

import argparse
import hashlib
import json
import math
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import scenarios
from benchmarks.timing import load_with_mgba

LEAST_RATIO, LEAST_MEAN = 0.8, 1.5
BUTTON_BITS = {None: 0, "a": 1 << 0, "start": 1 << 3, "right": 1 << 4}
# The buttons under which the list's pictures were taken: so many frames, and what is down.
PRESSES = [(330, None), *[(6, "start"), (54, None), (6, "a"), (54, None)] * 2]
PRESSES += [(30, None), (40, "right"), (52, None)]
FRAMES = sum(frames for frames, _ in PRESSES)
# The list's last picture counts within 8 frames of its number. Timing stops at the first of those.
LAST_PICTURE, LEEWAY = 700, 8

Game = dict[str, Any]


class Result(NamedTuple):
    ours: float  # seconds a frame
    theirs: float
    right: bool


def title(game: Game) -> str:
    """The game's folder under `entries`."""
    return game["path"].split("/")[1]


def choose(games: list[Game], count: int, words: list[str]) -> list[Game]:
    """Of the games that have the last picture, those with a word in their path, or the first."""
    games = [game for game in games if str(LAST_PICTURE) in game["pictures"]]
    games.sort(key=lambda game: game["sha256"])
    if words:
        return [game for game in games if any(word in game["path"] for word in words)]
    versions: dict[str, Game] = {}
    for game in games:
        versions.setdefault(title(game), game)  # a game with several versions counts once
    return list(versions.values())[:count]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def cpu_time(job: Callable[..., object], *arguments: object) -> float:
    start = time.thread_time()
    job(*arguments)
    return time.thread_time() - start


def play(run: scenarios.Run, frames: int, button: str | None) -> None:
    if button:
        run.press(button)
    for _ in range(frames):
        run.step()
        _ = run.machine.frame
    if button:
        run.release(button)


def shows(run: scenarios.Run, picture: str) -> bool:
    """Whether the picture comes, which proves that the game was really played."""
    for _ in range(2 * LEEWAY + 1):
        run.step()
        if digest((run.machine.frame & 0x7FFF).astype("<u2").tobytes()) == picture:
            return True
    return False


def race(rom: Path, picture: str, mgba: Any, rounds: int) -> Result:
    """Add up each side's least time for each stretch between two changes of the buttons."""
    ours, theirs = [math.inf] * len(PRESSES), [math.inf] * len(PRESSES)
    for _ in range(rounds):
        run = scenarios.load(rom)
        if not mgba.start(bytes(rom)):
            sys.exit(f"{rom}: mGBA refused it")
        for n, (frames, button) in enumerate(PRESSES):
            ours[n] = min(ours[n], cpu_time(play, run, frames, button))
            theirs[n] = min(theirs[n], cpu_time(mgba.play, frames, BUTTON_BITS[button]))
    return Result(sum(ours) / FRAMES, sum(theirs) / FRAMES, shows(run, picture))


def compare(games: list[Game], checkout: Path, rounds: int) -> bool:
    """Print a row for each game. Returns whether every picture was right."""
    roms = [checkout / game["path"] for game in games]
    for game, rom in zip(games, roms, strict=True):
        if not rom.is_file() or digest(rom.read_bytes()) != game["sha256"]:
            sys.exit(f"{rom} is missing, or differs. Check out {game['repository']} there.")
    mgba = load_with_mgba("mgba_core.c")
    scenarios.load(roms[0]).step()  # compiles
    print(f"{'game':40} {'us a frame':>10} {'mGBA, us':>10} {'ratio':>7}")
    ratios, all_right = [], True
    for game, rom in zip(games, roms, strict=True):
        ours, theirs, right = race(rom, game["pictures"][str(LAST_PICTURE)], mgba, rounds)
        ratios.append(theirs / ours)
        all_right &= right
        row = f"{title(game)[:40]:40} {ours * 1e6:10.0f} {theirs * 1e6:10.0f} {ratios[-1]:6.2f}x"
        print(row if right else f"{row}  wrong picture", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(f"{f'geometric mean of {len(ratios)}':62} {mean:6.2f}x (target: {LEAST_MEAN}x)")
    print(f"{'least':62} {min(ratios):6.2f}x (target: {LEAST_RATIO}x)")
    return all_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="games.json: each game's path, hash and pictures")
    parser.add_argument("checkout", type=Path, help="a checkout of gbadev-org/games")
    parser.add_argument("--count", type=int, default=24, help="how many games (24)")
    parser.add_argument("--rounds", type=int, default=3, help="how often each is played (3)")
    parser.add_argument("--only", nargs="+", default=[], metavar="WORD", help="games by path")
    options = parser.parse_args()
    games = choose(json.loads(options.list.read_bytes()), options.count, options.only)
    if not games or options.rounds < 1:
        parser.error("that leaves nothing to play")
    sys.exit(0 if compare(games, options.checkout, options.rounds) else 1)


if __name__ == "__main__":
    main()
