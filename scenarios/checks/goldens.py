"""Golden pictures: comparing with them, showing what differs, and rewriting them.

A scenario is not trusted. So all that is written here is a PNG in or below the scenario's folder,
never a file that the scenario reads, and only once the run has ended.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from beamcore import files
from beamcore.errors import InputError
from scenarios.assets.pictures import read_picture
from scenarios.checks.results import Miss
from scenarios.output.capture import save_png

KINDS = ("expected", "actual", "difference")
CHANGED, RING = (255, 0, 255), (255, 255, 0)
RING_RADIUS = 5
LARGEST_GOLDEN_BYTES = 1 << 20  # a larger file that cannot be read is no damaged golden
_UPDATE = "If the picture is right, run beamstep check --update."
_OTHER_SIZE = "Delete it before --update, or name another; [on.cpc] can have its own expect."


class Goldens:
    """With `update`, what is missing or differs is rewritten."""

    def __init__(self, scenario: Path, *, update: bool) -> None:
        self._folder, self._update = scenario.parent, update
        self._paths: dict[str, Path] = {}
        self._tested: set[Path] = set()
        self._fresh: dict[Path, np.ndarray] = {}  # the goldens as this run saw them first
        self._rewritten: list[Path] = []
        self._evidence: dict[Path, np.ndarray] = {}

    def declare(self, written: str) -> None:
        """Find a golden, which need not exist yet."""
        with files.tracking(set()):
            path = _locate(self._folder, written)
        if "\0" in written or {path.suffix.lower(), _real(path).suffix.lower()} != {".png"}:
            raise InputError(f'"{written}" is not a PNG', fix='End its name with ".png".')
        if path.stem.lower().endswith(tuple(f".{kind}" for kind in KINDS)):
            fix = "Choose another ending."
            raise InputError(f'"{written}" is named like the pictures of a failure', fix=fix)
        if self._update and not self._is_inside(path):
            cause = f'"{written}" is outside the scenario\'s folder, where nothing is written'
            raise InputError(cause, fix="Keep it in that folder, or in one below.")
        self._paths[written] = path

    def compare(self, written: str, actual: np.ndarray) -> Iterator[Miss]:
        path = self._paths[written]
        self._tested.add(path)
        rewriting = self._update and path not in self._fresh
        expected = self._fresh[path] if path in self._fresh else self._read(path)
        if rewriting:
            self._rewrite(path, expected, actual)
        elif expected is None:
            images = self._show(path, actual=actual)
            yield Miss("golden", written, written, None, f'"{written}" is missing', _UPDATE, images)
        elif not np.array_equal(expected, actual):
            difference, cause = _difference(expected, actual)
            images = self._show(path, expected=expected, actual=actual, difference=difference)
            fix = "Give each frame its own golden." if self._update else _UPDATE
            fix = fix if expected.shape == actual.shape else _OTHER_SIZE
            yield Miss("golden", written, written, None, f'"{written}" {cause}', fix, images)

    def save(self, inputs: set[Path]) -> list[Path]:
        """Write all that is due, unless one of `inputs` is in the way. Gives the new goldens."""
        pictures = {path: self._fresh[path] for path in self._rewritten} | self._evidence
        own = set(map(_real, inputs))
        for path in pictures:
            if _real(path) in own or (os.path.islink(path) and path in self._evidence):  # noqa: PTH114
                cause = "a check would write over this file, which is not its own"
                raise InputError(cause, file=path, fix="Give the golden another name.")
            files.check_writable(path)
        for path, picture in pictures.items():
            save_png(path, picture)
        for stale in (self._beside(path, kind) for path in self._tested for kind in KINDS):
            if stale not in pictures and os.path.isfile(stale) and _real(stale) not in own:  # noqa: PTH113
                with files.writing(stale):
                    stale.unlink()
        return self._rewritten

    def _read(self, path: Path) -> np.ndarray | None:
        if not os.path.lexists(path):
            return None
        try:
            with files.tracking(set()):
                picture = read_picture(path, "none")
        except InputError:
            if self._update and path.is_file() and path.stat().st_size <= LARGEST_GOLDEN_BYTES:
                return None
            raise
        return picture.palette[picture.pixels]

    def _rewrite(self, path: Path, old: np.ndarray | None, new: np.ndarray) -> None:
        if old is not None and old.shape != new.shape:
            raise InputError(
                f"{path.name} is {_size(old)}, not {_size(new)}, so it may be art or the other "
                "machine's golden, and is not replaced",
                fix=_OTHER_SIZE,
            )
        self._fresh[path] = new
        if old is None or not np.array_equal(old, new):
            self._rewritten.append(path)

    def _show(self, golden: Path, **pictures: np.ndarray) -> tuple[tuple[str, Path], ...]:
        """Keep the first failure of each golden, to be saved."""
        if self._beside(golden, "actual") in self._evidence:
            return ()
        self._evidence |= {self._beside(golden, kind): it for kind, it in pictures.items()}
        return tuple((kind, self._beside(golden, kind)) for kind in pictures)

    def _beside(self, golden: Path, kind: str) -> Path:
        inside = self._is_inside(golden.parent)
        return (golden.parent if inside else self._folder) / f"{golden.stem}.{kind}.png"

    def _is_inside(self, path: Path) -> bool:
        return _real(path).is_relative_to(_real(self._folder))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it bears a loop of links


def _locate(folder: Path, written: str) -> Path:
    """As `files.locate`, as far as the path exists."""
    for part in files.path_parts(written):
        try:
            folder = files.locate(folder, part)
        except InputError:
            folder /= part
    return folder


def _difference(expected: np.ndarray, actual: np.ndarray) -> tuple[np.ndarray, str]:
    """The actual picture, dimmed, with the changed pixels bright and ringed; and it in words."""
    height, width = np.minimum(expected.shape, actual.shape)[:2]
    changed = np.ones(actual.shape[:2], bool)
    changed[:height, :width] = (expected[:height, :width] != actual[:height, :width]).any(axis=2)
    mask = Image.fromarray(changed.astype(np.uint8))
    outer, inner = (mask.filter(ImageFilter.MaxFilter(2 * RING_RADIUS + n)) for n in (1, -1))
    picture = (actual.mean(axis=2, keepdims=True) // 3).astype(np.uint8).repeat(3, axis=2)
    picture[np.asarray(outer) != np.asarray(inner)] = RING
    picture[changed] = CHANGED
    if expected.shape != actual.shape:
        return picture, f"is {_size(expected)}, and the picture is {_size(actual)}"
    count, (y, x) = int(changed.sum()), np.argwhere(changed)[0]
    where = f"[{x}, {y}], which is #{bytes(actual[y, x]).hex()}, not #{bytes(expected[y, x]).hex()}"
    return (
        picture,
        f"differs in {f'{count:,} pixels, first' if count > 1 else '1 pixel,'} at {where}",
    )


def _size(picture: np.ndarray) -> str:
    return f"{picture.shape[1]}x{picture.shape[0]}"
