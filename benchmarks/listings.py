"""How many public BASIC listings run for 600 frames, or to their end, and why the rest stop.

    python -m benchmarks.listings CHECKOUT [NAME ...]

CHECKOUT is a copy of github.com/benchmarko/CPCBasicApps at commit f035783. It keeps each file in a
JavaScript comment. They are written out as a user would save them: each listing beside its data.
"""

import argparse
import base64
import io
import re
import sys
import tempfile
import zipfile
from pathlib import Path

import scenarios
from beamcore.errors import InputError
from cpcsim.disc import BASIC, BINARY, DiscFile
from cpcsim.disc.names import Name

FRAMES, TARGET = 600, 295

_ITEM = re.compile(r"addItem\(.*?/\*\r?\n(.*)\*/", re.DOTALL)
_DATA_KEY = re.compile(r'"key": "([^"]*)",[^{}]*"meta": "D"')
# The collection's own header: the file's type, load address, length, entry point and encoding.
_HEADER = re.compile(r"CPCBasic;(\w);(\d*);\d*;(\d*)(;base64)?,")
_KINDS = {"B": BINARY, "T": BASIC}


def write_out(checkout: Path, folder: Path) -> list[Path]:
    """Write every file of the collection into a folder, and give the listings' paths."""
    listings = []
    for index in sorted(checkout.glob("*/0index.js")):
        data_keys = _DATA_KEY.findall(index.read_text("utf-8"))
        for script in sorted(index.parent.rglob("*.js")):
            item = _ITEM.search(script.read_bytes().decode("utf-8"))
            if not item:
                continue
            path = (folder / script.relative_to(checkout)).with_suffix("")
            if script.relative_to(index.parent).with_suffix("").as_posix() not in data_keys:
                listings.append(path := path.with_name(f"{path.name}.bas"))
            path.parent.mkdir(parents=True, exist_ok=True)
            _write_item(path, item[1])
    return listings


def _write_item(path: Path, text: str) -> None:
    if not (header := _HEADER.match(text)):
        path.write_bytes(text.encode())
        return
    letter, address, entry, encoded = header.groups()
    body = text[header.end() :]
    data = base64.b64decode(body) if encoded else body.encode()
    if letter in _KINDS:
        file = DiscFile(path.name, _KINDS[letter], data, int(address), entry=int(entry or 0))
        data = file.to_bytes(Name.parse("data"))  # the header's name is not used
    elif letter == "Z":
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                path.with_name(Path(member.filename).name).write_bytes(archive.read(member))
    path.write_bytes(data)


def why_it_stops(listing: Path) -> InputError | None:
    try:
        run = scenarios.load(listing)
        while run.frame < FRAMES and not run.finished:
            run.step()
    except InputError as error:
        return error
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("names", nargs="*", help="run only these listings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        listings = write_out(options.checkout, Path(folder))
        listings = [path for path in listings if path.stem in (options.names or [path.stem])]
        if not listings:
            parser.error(f"no listings were found in {options.checkout}")
        running = 0
        for listing in listings:
            if error := why_it_stops(listing):
                name = listing.relative_to(folder).as_posix()
                print(f"{name}: {str(error).replace(f'{listing}, ', '')}", flush=True)
            else:
                running += 1
    print(f"{running} of {len(listings)} run for {FRAMES} frames, or to their end")
    return int(not options.names and running < TARGET)


if __name__ == "__main__":
    sys.exit(main())
