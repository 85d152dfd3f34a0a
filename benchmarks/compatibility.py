"""Which ROMs show their reference pictures: `python -m benchmarks.compatibility LIST FOLDER...`.

LIST is games.json or tests.json: each ROM's repository, path and hash, and the hashes of its
pictures by frame. A FOLDER is a checkout of one of those repositories, or holds checkouts named
after them. A picture counts within 8 frames of its number, since BIOS calls differ in length. The
games are played with the buttons that their pictures were taken under. The exit status is 1 if a
picture is missed.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

import gbasim
from benchmarks.roms import BUTTON_BITS, LEEWAY, PRESSES, digest
from gbasim.clock import CYCLES_PER_FRAME, HEIGHT, WIDTH

GAMES = "gbadev-org/games"
BUTTONS = [BUTTON_BITS[button] for frames, button in PRESSES for _ in range(frames)]
SHEET_COLUMNS, CAPTION_HEIGHT = 8, 12

Entry = dict[str, Any]


class Outcome(NamedTuple):
    missed: list[int]  # the pictures' frame numbers
    capture: np.ndarray  # the frame of the first of those, or else of the last picture


def find(entry: Entry, folders: list[Path]) -> Path:
    name = entry["repository"].partition("/")[2]
    for folder in folders:
        for rom in folder / entry["path"], folder / name / entry["path"]:
            if rom.is_file() and digest(rom.read_bytes()) == entry["sha256"]:
                return rom
    sys.exit(f"{entry['path']} is missing, or differs. Check out {entry['repository']}.")


def play(entry: Entry, rom: Path) -> Outcome:
    awaited = {int(frame): picture for frame, picture in entry["pictures"].items()}
    buttons = BUTTONS if entry["repository"] == GAMES else []
    console, captures, last = gbasim.Console(rom), {}, max(awaited)
    for frame in range(last + LEEWAY + 1):
        console.buttons = buttons[frame] if frame < len(buttons) else 0
        console.step(CYCLES_PER_FRAME)
        for number in [number for number in awaited if abs(number - frame) <= LEEWAY]:
            picture = console.frame & 0x7FFF
            shows = digest(picture.astype("<u2").tobytes()) == awaited[number]
            if shows or frame == number:
                captures[number] = picture
            if shows:
                del awaited[number]
        if not awaited:
            break
    return Outcome(sorted(awaited), captures[min(awaited, default=last)])


def contact_sheet(captures: dict[str, np.ndarray]) -> Image.Image:
    rows = -(-len(captures) // SHEET_COLUMNS)
    sheet = Image.new("RGB", (SHEET_COLUMNS * WIDTH, rows * (HEIGHT + CAPTION_HEIGHT)))
    for n, (caption, picture) in enumerate(captures.items()):
        x, y = n % SHEET_COLUMNS * WIDTH, n // SHEET_COLUMNS * (HEIGHT + CAPTION_HEIGHT)
        channels = np.stack([picture >> shift & 31 for shift in (0, 5, 10)], axis=-1)
        sheet.paste(Image.fromarray((channels * 255 // 31).astype(np.uint8)), (x, y))
        ImageDraw.Draw(sheet).text((x, y + HEIGHT), caption[-40:])
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="games.json or tests.json")
    parser.add_argument("folders", type=Path, nargs="+", help="checkouts, or folders of them")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="ROMs by path")
    parser.add_argument("--sheet", type=Path, metavar="PNG", help="save a capture of each ROM")
    options = parser.parse_args()
    entries = json.loads(options.list.read_bytes())
    entries = [entry for entry in entries if any(word in entry["path"] for word in options.only)]
    if not entries:
        parser.error("that leaves nothing to play")
    roms = [find(entry, options.folders) for entry in entries]
    print("| ROM | Pictures shown | Missed, by frame |\n|---|--:|---|")
    captures, passed = {}, 0
    for entry, rom in zip(entries, roms, strict=True):
        missed, captures[entry["path"]] = play(entry, rom)
        passed += not missed
        shown = f"{len(entry['pictures']) - len(missed)} of {len(entry['pictures'])}"
        print(f"| {entry['path']} | {shown} | {', '.join(map(str, missed))} |", flush=True)
    print(f"\n{passed} of {len(entries)} ROMs show all their pictures.")
    if options.sheet:
        contact_sheet(captures).save(options.sheet)
    sys.exit(0 if passed == len(entries) else 1)


if __name__ == "__main__":
    main()
