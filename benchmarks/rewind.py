"""What the studio's step back costs, in frames of the same game run headless.

python -m benchmarks.rewind [ROM or scenario...]
"""

import argparse
import statistics
import time
from pathlib import Path

from scenarios.inputs import Event
from scenarios.runtime.history import ROM_INTERVAL, History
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


def frame_seconds(history: History, frame: int, *, metered: bool) -> float:
    """The mean of the yardstick's frames before this one, headless or with a budget."""
    run = history.run_towards(frame - YARDSTICK_FRAMES)
    run.step(frame - YARDSTICK_FRAMES - run.frame)
    budget = run.open_budget() if metered else None
    began = time.thread_time()
    for _ in range(YARDSTICK_FRAMES):
        run.step()
        if budget:
            budget.measure()
    return (time.thread_time() - began) / YARDSTICK_FRAMES


def measure(path: Path, frame: int, steps: int) -> str:
    session = Session(lambda: start(path), metered=True)
    play(session, frame)
    assert session.playback
    history = session.playback.history
    rounds, headless, metered = [], [], []
    for _ in range(ROUNDS):
        seek(session, frame)
        ratios = []
        for back in range(1, steps + 1):  # in turns, as the computer's speed drifts
            headless.append(frame_seconds(history, frame, metered=False))
            ratios.append(seek(session, frame - back) / headless[-1])
        rounds.append(ratios)
        metered.append(frame_seconds(history, frame, metered=True) / headless[-1])
    costs = [statistics.median(ratios) for ratios in zip(*rounds, strict=True)]
    cells = (
        f"{min(headless) * 1e6:.0f} µs",
        f"{statistics.median(costs):.0f}",
        f"{max(costs):.0f}",
        f"{max(costs) / statistics.median(metered):.0f}",
        f"{history.checkpoints.size / 1e6:.0f} MB",
    )
    return f"| {path.stem} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[CARTRIDGE])
    parser.add_argument("--frame", type=int, default=10_000)
    parser.add_argument("--steps", type=int, default=ROM_INTERVAL, help="consecutive steps back")
    options = parser.parse_args()
    print("| Game | A frame | Median step | Worst step | Worst, in metered frames | Checkpoints |")
    print("|---|--:|--:|--:|--:|--:|")
    for path in options.files:
        print(measure(path, options.frame, options.steps), flush=True)


if __name__ == "__main__":
    main()
