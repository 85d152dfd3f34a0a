"""What sound costs: `python -m benchmarks.sound GAMES.json CHECKOUT 8BP`.

Each game is played twice, side by side, once keeping its sound and once not. The run that keeps it
takes the samples after every frame, as the window does. Captures of two lengths are measured,
as whole processes. The exit status is 1 if a target is missed.

`--beside TREE` shows what sound costs a run that keeps none: it plays the games in turns with
another checkout of Beamstep, such as one from before sound.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import scenarios
from benchmarks import games, processes, roms
from benchmarks.trees import serve, take_turns

MOST_ADDED = 0.25
MOST_GROWTH = 0.05
STRETCH = 50  # frames that a run plays in one turn
CAPTURE_FRAMES = 1000, 10_000

#: Starts a game, and returns its run and an iterator that plays a frame at a time.
Start = Callable[[], tuple[scenarios.Run, Iterator[None]]]


def start_rom(rom: Path) -> tuple[scenarios.Run, Iterator[None]]:
    run = scenarios.load(rom)

    def play() -> Iterator[None]:
        for frames, button in roms.PRESSES:
            if button:
                run.press(button)
            for _ in range(frames):
                run.step()
                _ = run.machine.frame
                yield
            if button:
                run.release(button)

    return run, play()


def start_8bp(program: games.Program, checkout: Path) -> tuple[scenarios.Run, Iterator[None]]:
    session = program.start(checkout)
    return session.run, session.play(program.keys, program.seconds)


def stretches(start: Start, keep: bool, loud: list[bool]) -> Iterator[float]:
    """Play a game, and yield the CPU time of each stretch. `loud` gains a flag for each frame."""
    run, frames = start()
    if keep:
        run.start_sound()
    while True:
        samples, count, began = [], 0, time.thread_time()
        for _ in zip(range(STRETCH), frames, strict=False):
            count += 1
            if keep:
                samples.append(run.take_sound())
        seconds = time.thread_time() - began
        if not count:
            return
        loud.extend(bool(each.any()) for each in samples)
        yield seconds


def race(name: str, start: Start, rounds: int) -> bool:
    """Print a game's row, from each side's least time for each stretch."""
    times = []
    for _ in range(rounds):
        loud: list[bool] = []
        sides = stretches(start, False, loud), stretches(start, True, loud)
        times.append(list(zip(*sides, strict=True)))
    mute, kept = np.min(times, axis=0).sum(axis=0)
    added, micros = kept / mute - 1, 1e6 / len(loud)
    row = f"{name[:32]:32} {mute * micros:10.0f} {kept * micros:8.0f} {added:+7.0%}"
    print(f"{row} {sum(loud) / len(loud):7.0%}", flush=True)
    return added <= MOST_ADDED


def beside(tree: Path, names: list[str], rounds: int) -> None:
    """Print each game's time here over its time in another tree, with no sound kept."""
    ratios = []
    for name, here, there in take_turns(__file__, tree, names, rounds):
        ratios.append(here / there)
        print(f"{name[:32]:32} {ratios[-1]:6.2f}x", flush=True)
    print(f"{'geometric mean':32} {statistics.geometric_mean(ratios):6.2f}x")


def memory_is_steady(example: str, capture: Path) -> bool:
    option = "--capture", str(capture)
    processes.run(example, 2, *option)  # a run that compiles would have the greater peak
    short, long = (processes.run(example, frames, *option) for frames in CAPTURE_FRAMES)
    title = "{} as {}, {:,} and {:,} frames".format(example, capture.suffix, *CAPTURE_FRAMES)
    processes.growth(title, short, long, round(100 * MOST_GROWTH))
    return long.megabytes <= short.megabytes * (1 + MOST_GROWTH)


def ends_together(capture: Path) -> bool:
    """Decode a video, and compare where its picture and its sound end."""
    import av

    with av.open(str(capture)) as video:
        rate = video.streams.video[0].guessed_rate
        assert rate
        picture = max(frame.time for frame in video.decode(video=0)) + 1 / rate
    with av.open(str(capture)) as video:
        blocks = video.decode(audio=0)
        sound = max((each.time or 0) + each.samples / each.sample_rate for each in blocks)
    apart = float(abs(picture - sound) * rate)
    print(f"{capture.name}: picture and sound end {apart:.2f} frames apart (target: under 1)")
    return apart < 1


def captures() -> list[bool]:
    """Run this first: a process's peak memory starts from its parent's, which games would raise."""
    with tempfile.TemporaryDirectory() as folder:
        suffixes = ".wav", ".mp4", ".webm"
        files = [Path(folder, name + end) for name in ("cartridge", "pearls") for end in suffixes]
        met = [memory_is_steady(file.stem, file) for file in files]
        return met + [ends_together(file) for file in files if file.suffix != ".wav"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="games.json: each game's path, hash and pictures")
    parser.add_argument("checkout", type=Path, help="a checkout of gbadev-org/games")
    parser.add_argument("eightbp", type=Path, help="a copy of the 8BP repository")
    parser.add_argument("--count", type=int, default=10, help="how many games a machine (10)")
    parser.add_argument("--rounds", type=int, default=3, help="how often each is played (3)")
    parser.add_argument("--only", choices=["gba", "cpc", "captures"], help="one part")
    parser.add_argument("--beside", type=Path, metavar="TREE", help="another checkout of Beamstep")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    starts: dict[str, Start] = {}
    if options.only in (None, "gba"):
        for game in roms.choose(json.loads(options.list.read_bytes()), options.count, []):
            starts[roms.title(game)] = partial(start_rom, options.checkout / game["path"])
    if options.only in (None, "cpc"):
        playable = [each for each in games.catalogue() if each.plays]
        for program in playable[-options.count :]:  # the games come after the demos
            starts[program.name] = partial(start_8bp, program, options.eightbp)
    if options.serve:
        return serve(lambda name: stretches(starts[name], False, []))
    if options.beside:
        return beside(options.beside, list(starts), options.rounds)
    met = captures() if options.only in (None, "captures") else []
    if starts:
        print(f"Keeping sound (target: at most {MOST_ADDED:+.0%}); loud frames are not silent")
        print(f"{'game':32} {'us a frame':>10} {'kept':>8} {'added':>7} {'loud':>7}")
    met += [race(name, start, options.rounds) for name, start in starts.items()]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
