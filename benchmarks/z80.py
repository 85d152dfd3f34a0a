"""Machine-code games, headless, against real time.

Run `python -m benchmarks.z80 [GAME.dsk...]`. With no disc, it plays `z80_game.asm` on the bare
machine. Every frame is drawn and taken. The exit status is 1 if that game does not play.
"""

import functools
import sys
from pathlib import Path

import numpy as np

import cpcsim
import scenarios
from benchmarks.timing import best_of
from cpcsim.assembler import assemble_text
from cpcsim.cpu import Z80
from cpcsim.hardware import FRAME_CYCLES

FRAMES, ROUNDS, LOADING_FRAMES = 200, 15, 1500
LEAST_SPEED = 100


def report(name: str, seconds: float) -> None:
    speed = FRAMES * FRAME_CYCLES / 1e6 / seconds
    print(f"{name:<24}{speed:6.0f}x real time (target: {LEAST_SPEED}x)")


def own_game() -> None:
    game = assemble_text(Path(__file__).with_name("z80_game.asm").read_text("ascii"))
    machine = cpcsim.Machine()
    for address, data in game.segments:
        machine.load(address, data)
    cpu = Z80(machine)
    cpu.pc = game.labels["START"]
    pictures = [machine.frame, machine.frame]

    def play() -> None:
        for frame in range(FRAMES):
            cpu.run(machine.cycle + 2 * FRAME_CYCLES, to_frame=True)
            pictures[frame & 1] = machine.frame

    seconds = best_of({"play": play}, ROUNDS)["play"]
    laps = int.from_bytes(machine.ram[game.labels["LAPS"] :][:2].tobytes(), "little")
    if laps < machine.frames // 3 or np.array_equal(pictures[0], pictures[1]):
        sys.exit("the game does not play")
    report("z80_game.asm", seconds)


def disc(path: Path) -> None:
    run = scenarios.load(path)
    run.step(LOADING_FRAMES)
    report(path.name, best_of({"play": functools.partial(run.step, FRAMES)}, ROUNDS)["play"])


if __name__ == "__main__":
    own_game()
    for argument in sys.argv[1:]:
        disc(Path(argument))
