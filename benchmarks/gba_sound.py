"""Games' sound beside mGBA's: `python -m benchmarks.gba_sound GAMES.json CHECKOUT`.

Both play about 700 frames under the buttons of `benchmarks.roms`. The games are the first, in the
order of their hashes, in which mGBA makes sound for two seconds or more. The figure is Pearson's
correlation of the two spectrograms, in decibels, with both sides. BIOS calls differ in length, so
one recording is first shifted by up to two frames. Beside the figure are the one with no shift, and
the one against the game before, which shows what unrelated sound scores. The exit status is 1 if a
game misses the target.
"""

import argparse
import ctypes
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from beamcore.audio import SAMPLE_RATE
from benchmarks.roms import BUTTON_BITS, PRESSES, Game, choose, title
from benchmarks.timing import load_with_mgba
from gbasim import Console
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HEIGHT

TARGET = 0.9
WINDOW, HOP = 2048, 512  # samples
LOWEST_HERTZ, HIGHEST_HERTZ = 60, 12_000
RANGE_DECIBELS = 60  # below a spectrogram's peak; anything quieter counts as silence
LEAST_SWING, LEAST_SECONDS = 1000, 2  # an idle mixer that flips its lowest bit swings by 200
MAX_SHIFT, SHIFT_STEP = 1600, 32  # samples
MGBA_FIRST_LINE = 126  # where its beam is when a ROM starts; its frames end as V-blank begins


def our_sound(rom: Path) -> np.ndarray:
    """With the recording's start and the buttons at the same places of the beam as mGBA's."""
    console = Console(rom)
    console.start_sound()
    console.step(MGBA_FIRST_LINE * CYCLES_PER_LINE)
    console.take_sound()
    end = HEIGHT * CYCLES_PER_LINE - CYCLES_PER_FRAME
    for frames, button in PRESSES:
        console.buttons = BUTTON_BITS[button]
        end += frames * CYCLES_PER_FRAME
        console.step(end - console.cycle)
    return console.take_sound()


def their_sound(rom: Path, mgba: Any) -> np.ndarray:
    if not mgba.start(bytes(rom)):
        sys.exit(f"{rom}: mGBA refused it")
    pieces = []
    for frames, button in PRESSES:
        piece = np.empty((frames * SAMPLE_RATE // 50, 2), np.int16)
        address = ctypes.c_void_p(piece.ctypes.data)
        count = mgba.record(frames, BUTTON_BITS[button], SAMPLE_RATE, address, len(piece))
        pieces.append(piece[:count])
    return np.concatenate(pieces)


def sounding_seconds(samples: np.ndarray) -> float:
    windows = samples[: len(samples) // HOP * HOP].reshape(-1, HOP, 2).astype(int)
    return (np.ptp(windows, axis=1).max(axis=1) > LEAST_SWING).sum() * HOP / SAMPLE_RATE


def best_shift(ours: np.ndarray, theirs: np.ndarray) -> int:
    """By how many samples to delay ours, so that its loudness follows theirs most closely."""
    length = min(len(ours), len(theirs)) // SHIFT_STEP * SHIFT_STEP
    first, second = (
        each[:length].mean(axis=1).reshape(-1, SHIFT_STEP).std(axis=1) for each in (ours, theirs)
    )
    reach = MAX_SHIFT // SHIFT_STEP
    shift = max(range(-reach, reach + 1), key=lambda n: correlation(np.roll(first, n), second))
    return shift * SHIFT_STEP


def spectrogram(samples: np.ndarray) -> np.ndarray:
    """By time, side and frequency: from 0 for silence to 1 for the peak."""
    windows = np.lib.stride_tricks.sliding_window_view(samples, WINDOW, axis=0)[::HOP]
    hertz = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    heard = (hertz >= LOWEST_HERTZ) & (hertz <= HIGHEST_HERTZ)
    decibels = 20 * np.log10(abs(np.fft.rfft(windows * np.hanning(WINDOW))[..., heard]) + 1)
    return np.maximum(1 + (decibels - decibels.max()) / RANGE_DECIBELS, 0)


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    length = min(len(first), len(second))
    return np.corrcoef(first[:length].ravel(), second[:length].ravel())[0, 1]


def save_side_by_side(path: Path, *spectrograms: np.ndarray) -> None:
    pixels = np.hstack([each[:, 0].T[::-1] for each in spectrograms])
    Image.fromarray((255 * pixels).astype(np.uint8)).save(path)


def compare(games: list[Game], checkout: Path, count: int, pictures: Path | None) -> list[float]:
    """Print a row for each of the first games that make sound, and return their correlations."""
    mgba = load_with_mgba("mgba_core.c")
    print(f"{'game':40} correlation shift, ms unshifted  loudness unrelated")
    results: list[float] = []
    previous = None
    for game in games:
        theirs = their_sound(checkout / game["path"], mgba)
        if sounding_seconds(theirs) < LEAST_SECONDS:
            continue
        ours = our_sound(checkout / game["path"])
        shift = best_shift(ours, theirs)
        pair = spectrogram(ours[max(-shift, 0) :]), spectrogram(theirs[max(shift, 0) :])
        unshifted = correlation(spectrogram(ours), spectrogram(theirs))
        results.append(correlation(*pair))
        row = f"{title(game)[:40]:40} {results[-1]:11.3f} {1000 * shift / SAMPLE_RATE:9.1f}"
        row += f" {unshifted:9.3f} {ours.std() / theirs.std():8.2f}x"
        print(row if previous is None else f"{row} {correlation(pair[0], previous):9.3f}")
        previous = pair[1]
        if pictures:
            pictures.mkdir(parents=True, exist_ok=True)
            save_side_by_side(pictures / f"{title(game)}.png", *pair)
        if len(results) == count:
            break
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="games.json: each game's path and hash")
    parser.add_argument("checkout", type=Path, help="a checkout of gbadev-org/games")
    parser.add_argument("--count", type=int, default=10, help="how many games (10)")
    parser.add_argument("--only", nargs="+", default=[], metavar="WORD", help="games by path")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="ours left, mGBA's right")
    options = parser.parse_args()
    listed = json.loads(options.list.read_bytes())
    games = choose(listed, len(listed), options.only)
    results = compare(games, options.checkout, options.count, options.pictures)
    if not results:
        parser.error("none of those games makes sound")
    print(f"{f'least of {len(results)}':40} {min(results):11.3f} (target: {TARGET})")
    sys.exit(0 if all(result >= TARGET for result in results) else 1)


if __name__ == "__main__":
    main()
