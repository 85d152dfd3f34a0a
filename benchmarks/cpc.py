"""The CPC machine beside a plain copy of its picture, and 8BP beside a real CPC.

Run `python -m benchmarks.cpc`. Every line of every frame is drawn, through the public interface.
The exit status is 1 if a picture is wrong.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

import cpcsim
from benchmarks.timing import best_of
from cpcsim import layout
from cpcsim.hardware import FRAME_CYCLES, GATE_ARRAY, SET_COLOUR, SET_MODE

DATA = Path(__file__).resolve().parent.parent / "tests" / "data" / "cpc"
FRAMES, GAME_CYCLES, CALLS, ROUNDS = 200, 50, 1000, 25
MOST_COPIES = {"mode 0 screen": 8, "928 ink writes": 20}
LEAST_SPEED = 50


def vector(name: str) -> dict[str, np.ndarray]:
    with np.load(DATA / "vectors" / f"{name}.npz") as arrays:
        return dict(arrays)


def frames(screen: dict[str, np.ndarray], writes: np.ndarray | None) -> Callable[[], np.ndarray]:
    machine = cpcsim.Machine()
    machine.load(0, screen["ram"])
    machine.out(GATE_ARRAY, SET_MODE)
    for pen, colour in enumerate(screen["pens"]):
        machine.out(GATE_ARRAY, pen)
        machine.out(GATE_ARRAY, SET_COLOUR + colour)

    def play() -> np.ndarray:
        for _ in range(FRAMES):
            if writes is not None:
                machine.schedule(writes)
            machine.step(FRAME_CYCLES)
            frame = machine.frame
        return frame

    return play


def video() -> None:
    screen = vector("mode0_1")
    plain, inked = frames(screen, None), frames(screen, vector("inkline_3")["writes"])
    if not np.array_equal(plain(), screen["frame"]) or np.array_equal(inked(), screen["frame"]):
        sys.exit("the picture is wrong")

    def copy() -> None:
        for _ in range(FRAMES):
            screen["frame"].copy()

    times = best_of({"copy": copy, "mode 0 screen": plain, "928 ink writes": inked}, ROUNDS)
    print(f"A copy of the picture takes {times['copy'] / FRAMES * 1e6:.1f} µs.")
    for name, most in MOST_COPIES.items():
        each, copies = times[name] / FRAMES * 1e6, times[name] / times["copy"]
        print(f"{name:<16}{each:6.1f} µs a frame, {copies:4.1f} copies (target: at most {most})")


def crowd() -> cpcsim.EightBP:
    """32 animated sprites, half of them mirrored, that walk round squares all over the screen."""
    machine = cpcsim.Machine()
    machine.out(GATE_ARRAY, SET_MODE)
    lib = cpcsim.EightBP(machine, DATA / "project" / "mode0" / "make_graficos.asm")
    status = layout.PRINTED | layout.ANIMATED | layout.AUTO_MOVED | layout.ROUTED
    for sprite in range(layout.SPRITES):
        lib.call("SETUPSP", sprite, layout.STATUS, status)
        lib.call("SETUPSP", sprite, layout.SEQUENCE, 1 + sprite % 2)
        lib.call("LOCATESP", sprite, sprite // 8 * 45, sprite % 8 * 9)
    return lib


def sprites() -> None:
    lib = crowd()
    machine = lib.machine

    def play() -> None:
        """As a runner does it: a frame at a time, taking each picture."""
        for _ in range(GAME_CYCLES):
            lib.start("AUTOALL", 1)
            lib.start("PRINTSPALL", 1, 0)
            while not lib.clock.catch_up(machine.cycle + machine.cycles_to_frame):
                pictures[0] = machine.frame

    def locate() -> None:
        for _ in range(CALLS):
            idle.start("LOCATESP", 0, 0, 0)

    pictures, idle, start = [machine.frame], crowd(), machine.cycle
    times = best_of({"play": play, "locate": locate}, ROUNDS)
    if len(np.unique(pictures[0])) < 3:
        sys.exit("the sprites do not show")
    seconds = (machine.cycle - start) / (ROUNDS + 1) / 1e6
    print(f"{'32 sprites':<16}{seconds / times['play']:6.0f}x real time (target: {LEAST_SPEED}x)")
    print(f"{'a LOCATESP':<16}{times['locate'] / CALLS * 1e6:6.1f} µs to queue")


if __name__ == "__main__":
    video()
    sprites()
