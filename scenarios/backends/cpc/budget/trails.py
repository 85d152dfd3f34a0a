"""Trails: 8BP never erases, so a moving sprite wipes its old place only with a blank margin."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cpcsim.hardware import RAM_BYTES, SCREEN_COLUMNS, SCREEN_LINES
from cpcsim.work_clock import WorkClock
from scenarios.backends.budget import Budget, Finding
from scenarios.backends.cpc.masked import screen_of

if TYPE_CHECKING:
    from cpcsim import EightBP
    from cpcsim.eightbp.reports import Drawn

_ADDRESSES = screen_of(np.arange(RAM_BYTES)).reshape(SCREEN_LINES, SCREEN_COLUMNS)
# The bits of a byte that are an overwriting sprite's own at any depth, in modes 0 and 1.
_OWN_BITS = (0x33, 0x0F)
REMEMBERED_SPRITES = 256


class _Print(NamedTuple):
    """A sprite's last print, the step that brought it there, and the screen just after."""

    drawn: Drawn
    step: tuple[int, int]
    screen: np.ndarray


class Trails:
    def __init__(self, budget: Budget, processor: WorkClock) -> None:
        self._budget, self._processor = budget, processor
        self._prints: dict[str, _Print] = {}

    def printed(
        self, library: EightBP, command: str, sprites: list[tuple[str, Drawn]], line: int | None
    ) -> None:
        """Look on the screen for what each of these sprites left at its last place."""
        screen = self._processor.read(_ADDRESSES)
        bare = np.ones(screen.shape, bool)
        for _, drawn in sprites:
            bare[_box(drawn)] = False
        for name, drawn in sprites:
            last = self._prints.pop(name, None)
            step = (drawn.x - last.drawn.x, drawn.y - last.drawn.y) if last else (0, 0)
            sloping = library.is_segment(drawn.image)  # it does not fill its box
            if last and not sloping and _is_move(last, drawn, step, command):
                left = self._left_behind(last, drawn, screen, bare)
                if self._budget.exceeds("trail", int(left.sum()), 0):
                    self._report(name, library, last.drawn, step, left, drawn.end, line)
            self._prints[name] = _Print(drawn, step, screen)
        while len(self._prints) > REMEMBERED_SPRITES:
            del self._prints[next(iter(self._prints))]

    def _left_behind(
        self, last: _Print, drawn: Drawn, screen: np.ndarray, bare: np.ndarray
    ) -> np.ndarray:
        old, new = _box(last.drawn), _box(drawn)
        own = _OWN_BITS[self._processor.machine.mode != 0] if last.drawn.overwrite else 0xFF
        look = last.screen[old]
        left = bare[old] & (screen[old] == look) & (look & own != 0)
        if left.any():
            # A margin in the colour of the scenery, beside or ahead of it, is as good as blank.
            scenery = np.ones(screen.shape, bool)
            scenery[old] = False
            for area in old[0], new:
                if len(seen := last.screen[area][scenery[area]]):
                    left &= look != np.bincount(seen).argmax()
        return left

    def _report(
        self,
        name: str,
        library: EightBP,
        old: Drawn,
        step: tuple[int, int],
        left: np.ndarray,
        due: int,
        basic_line: int | None,
    ) -> None:
        across, down = step
        margins = [_many(abs(across), "byte") + (" on its left", " on its right")[across < 0]]
        margins = margins * bool(across)
        margins += [_many(abs(down), "line") + (" above it", " below it")[down < 0]] * bool(down)
        image = library.image(old.image).name or "its image"
        cause = f'"{name}" moves further than its blank margin, and leaves a trail'
        fix = f"Give {image} a blank margin of {' and '.join(margins)}."
        line = max(0, old.y) + int(left.any(axis=1).argmax())
        finding = Finding("trail", name, int(left.sum()), 0, cause, fix, line, basic_line)
        self._budget.report(finding, due)


def _box(drawn: Drawn) -> tuple[slice, slice]:
    down = slice(max(0, drawn.y), max(0, drawn.y + drawn.lines))
    return down, slice(max(0, drawn.x), max(0, drawn.x + drawn.width))


def _is_move(last: _Print, drawn: Drawn, step: tuple[int, int], command: str) -> bool:
    """Sprites are also reused elsewhere, and stamped as scenery, which is meant to stay."""
    overlaps = (
        -drawn.width < step[0] < last.drawn.width and -drawn.lines < step[1] < last.drawn.lines
    )
    return step != (0, 0) and (overlaps or (command == "PRINTSPALL" and step == last.step))


def _many(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
