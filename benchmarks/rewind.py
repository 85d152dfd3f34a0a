"""What the studio's step back costs, in frames of the same game run headless.

python -m benchmarks.rewind [ROM or scenario...]
"""

import argparse
import statistics
import time
from pathlib import Path

from scenarios.inputs import Event
from scenarios.runtime.loading import start
from scenarios.studio.session import Session

CARTRIDGE = Path(__file__).parents[1] / "scenarios/examples/cartridge/cartridge.gba"
YARDSTICK_FRAMES = 120
ROUNDS = 3
# Enough to pass a title screen, and to keep moving after it.
BUTTONS, HOLD_FRAMES = ("start", "a", "right", "a", "left", "up", "a", "down"), 40


def seek(session: Session, frame: int) -> float:
    """The CPU seconds until the frame shows, with its budget."""
    began = time.thread_time()
    session.seek(frame)
    session.update()
    while session.busy:
        session.update()
    assert session.frame == frame, session.problem
    return time.thread_time() - began


def play(session: Session, frames: int) -> None:
    for number, frame in enumerate(range(0, frames, 2 * HOLD_FRAMES)):
        button = BUTTONS[number % len(BUTTONS)] if number < 40 else BUTTONS[1 + number % 7]
        seek(session, frame)
        session.send_input(Event("press", button))
        seek(session, frame + HOLD_FRAMES)
        session.send_input(Event("release", button))


def run_seconds(session: Session, frame: int) -> float:
    """What the yardstick's frames before this one take, with no budget, picture or checkpoint."""
    run = session.run_before(frame - YARDSTICK_FRAMES)
    began = time.thread_time()
    run.step(YARDSTICK_FRAMES)
    return time.thread_time() - began


def measure(path: Path, frame: int, steps: int) -> str:
    session = Session(lambda: start(path), metered=True)
    play(session, frame)
    rounds, yardsticks = [], []
    for _ in range(ROUNDS):
        seek(session, frame)
        rounds.append([seek(session, frame - back) for back in range(1, steps + 1)])
        yardsticks.append(run_seconds(session, frame))
    one_frame = min(yardsticks) / YARDSTICK_FRAMES
    costs = [min(times) / one_frame for times in zip(*rounds, strict=True)]
    assert session.playback
    megabytes = session.playback.history.checkpoints.size / 1e6
    figures = f"{statistics.median(costs):.0f} | {max(costs):.0f} | {megabytes:.0f} MB"
    return f"| {path.stem} | {one_frame * 1e6:.0f} µs | {figures} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[CARTRIDGE])
    parser.add_argument("--frame", type=int, default=10_000)
    parser.add_argument("--steps", type=int, default=300, help="consecutive steps back")
    options = parser.parse_args()
    print("| Game | A frame | Median step | Worst step | Checkpoints |\n|---|--:|--:|--:|--:|")
    for path in options.files:
        print(measure(path, options.frame, options.steps), flush=True)


if __name__ == "__main__":
    main()
