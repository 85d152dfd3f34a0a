"""Trails: 8BP never erases, so a moving sprite wipes its old place only with a blank margin."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from beamcore.errors import plural
from cpcsim.hardware import RAM_BYTES, SCREEN_COLUMNS, SCREEN_LINES
from cpcsim.work_clock import WorkClock
from scenarios.backends.budget import Budget, Finding
from scenarios.backends.cpc.masked import screen_of

if TYPE_CHECKING:
    from cpcsim import EightBP
    from cpcsim.eightbp.reports import DrawnSprite

_ADDRESSES = screen_of(np.arange(RAM_BYTES)).reshape(SCREEN_LINES, SCREEN_COLUMNS)
# The bits of a byte that belong to an overwriting sprite at any depth, in modes 0 and 1.
_SPRITE_BITS = (0x33, 0x0F)
REMEMBERED_SPRITES = 256


class _Print(NamedTuple):
    """A sprite's last print, the step that brought it there, and the screen just after."""

    drawn: DrawnSprite
    step: tuple[int, int]
    screen: np.ndarray


class Trails:
    def __init__(self, budget: Budget, clock: WorkClock) -> None:
        self._budget, self._clock = budget, clock
        self._prints: dict[str, _Print] = {}

    def check(
        self,
        library: EightBP,
        command: str,
        sprites: list[tuple[str, DrawnSprite]],
        line: int | None,
    ) -> None:
        """Report any pixels that these sprites left behind at their previous positions."""
        screen = self._clock.read(_ADDRESSES)
        uncovered = np.ones(screen.shape, bool)
        for _, drawn in sprites:
            uncovered[_box(drawn)] = False
        for name, drawn in sprites:
            last = self._prints.pop(name, None)
            step = (drawn.x - last.drawn.x, drawn.y - last.drawn.y) if last else (0, 0)
            is_segment = library.is_segment(drawn.image)  # a segment leaves gaps in its box
            if last and not is_segment and _is_move(last, drawn, step, command):
                trail = self._left_behind(last, drawn, screen, uncovered)
                if self._budget.exceeds("trail", int(np.count_nonzero(trail)), 0):
                    self._report(name, library, last.drawn, step, trail, drawn.end, line)
            self._prints[name] = _Print(drawn, step, screen)
        while len(self._prints) > REMEMBERED_SPRITES:
            del self._prints[next(iter(self._prints))]

    def _left_behind(
        self, last: _Print, drawn: DrawnSprite, screen: np.ndarray, uncovered: np.ndarray
    ) -> np.ndarray:
        old, new = _box(last.drawn), _box(drawn)
        sprite_bits = _SPRITE_BITS[self._clock.machine.mode != 0] if last.drawn.overwrite else 0xFF
        old_bytes = last.screen[old]
        trail = uncovered[old] & (screen[old] == old_bytes) & (old_bytes & sprite_bits != 0)
        if trail.any():
            # A margin in the colour of the scenery, beside or ahead of it, is as good as blank.
            scenery = np.ones(screen.shape, bool)
            scenery[old] = False
            for area in old[0], new:
                if len(seen := last.screen[area][scenery[area]]):
                    trail &= old_bytes != np.bincount(seen).argmax()
        return trail

    def _report(
        self,
        name: str,
        library: EightBP,
        old: DrawnSprite,
        step: tuple[int, int],
        trail: np.ndarray,
        due: int,
        basic_line: int | None,
    ) -> None:
        across, down = step
        margins = []
        if across:
            side = "right" if across < 0 else "left"
            margins.append(f"{plural(abs(across), 'byte')} on its {side}")
        if down:
            margins.append(f"{plural(abs(down), 'line')} {'below' if down < 0 else 'above'} it")
        image = library.image(old.image).name or "its image"
        cause = f'"{name}" moves further than its blank margin, and leaves a trail'
        fix = f"Give {image} a blank margin of {' and '.join(margins)}."
        line = max(0, old.y) + int(trail.any(axis=1).argmax())
        finding = Finding("trail", name, int(trail.sum()), 0, cause, fix, line, basic_line)
        self._budget.report(finding, due)


def _box(drawn: DrawnSprite) -> tuple[slice, slice]:
    down = slice(max(0, drawn.y), max(0, drawn.y + drawn.lines))
    return down, slice(max(0, drawn.x), max(0, drawn.x + drawn.width))


def _is_move(last: _Print, drawn: DrawnSprite, step: tuple[int, int], command: str) -> bool:
    """Whether the sprite moved, rather than being reused elsewhere or stamped as scenery."""
    overlaps = (
        -drawn.width < step[0] < last.drawn.width and -drawn.lines < step[1] < last.drawn.lines
    )
    return step != (0, 0) and (overlaps or (command == "PRINTSPALL" and step == last.step))
