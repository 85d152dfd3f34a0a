"""Which CPC discs show their reference pictures: `python -m benchmarks.discs LIST FOLDER...`.

LIST is discs.json: each disc's repository, path and hash, the file that a user would RUN, and the
hashes of pictures that a 6128 showed within 30 s. A FOLDER is a checkout of one of those
repositories, or holds checkouts named after them. Each disc is started by its name alone, and no
key is pressed. The exit status is 1 if a picture is missed.
"""

import argparse
import json
import sys
from pathlib import Path

import scenarios
from beamcore.errors import InputError
from benchmarks.compatibility import Entry, find
from benchmarks.roms import digest
from cpcsim.disc import Disc
from cpcsim.disc.boot import find_loader

FRAMES = 1500


def play(entry: Entry, path: Path) -> tuple[int, str]:
    """How many of the pictures are shown, and the error that stopped the run, if any."""
    awaited, error = set(entry["pictures"]), ""
    try:
        run = scenarios.load(path)
        while awaited and run.frame < FRAMES:
            run.step()
            awaited.discard(digest(run.machine.frame.tobytes()))
    except InputError as stop:
        error = stop.cause
    return len(entry["pictures"]) - len(awaited), error


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    print("| Disc | Loader found | Pictures shown | Remark |\n|---|---|--:|---|")
    all_shown = True
    for entry in json.loads(arguments.list.read_text(encoding="utf-8")):
        path = find(entry, arguments.folders)
        disc, (shown, remark) = Disc(path), play(entry, path)
        if (loader := find_loader(disc)) != disc.find(entry["run"]):
            remark += f" The reference ran {entry['run']}."
        print(f"| {path.name} | {loader} | {shown} of {len(entry['pictures'])} | {remark} |")
        all_shown &= shown == len(entry["pictures"])
    return 0 if all_shown else 1


if __name__ == "__main__":
    sys.exit(main())
