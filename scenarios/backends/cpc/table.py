"""Keeping 8BP's sprite table in step with the drawables whose pictures it holds."""

import struct

from cpcsim import Machine, layout
from scenarios.backends.cpc.masked import Stamp
from scenarios.backends.cpc.project import Project, Stored
from scenarios.world.animated import Animated

_ENTRY = struct.Struct("<BhhbbBBH")  # status, y, x, vy, vx, sequence, frame, image


class SpriteTable:
    """Sprite 0 is the drawable furthest back, as PRINTSPALL prints it first."""

    def __init__(self, machine: Machine, project: Project, printed: bool) -> None:
        self._machine, self._project = machine, project
        self._status = layout.HITTABLE | (layout.PRINTED if printed else 0)
        self._entries: list[bytes] = []
        self._dying: list[tuple[Stamp, Stored]] = []
        #: The drawables in the table, by sprite number.
        self.stamps: list[Stamp] = []

    def fill(self, stamps: list[Stamp]) -> bool:
        """Enter the first 32 that 8BP could print. True if the table changed."""
        dead = [(it, blank) for it, blank in self._dying if not getattr(it.drawable, "alive", True)]
        entries = [self._entry(stamp, (0, 0), blank) for stamp, blank in dead]
        self.stamps, self._dying = [stamp for stamp, _ in dead], []
        for stamp in stamps:
            drawable = stamp.drawable
            stored = drawable.picture and self._project.find(drawable.picture, drawable.mirror)
            if stored and len(entries) < layout.SPRITES:
                entries.append(self._entry(stamp, self._follow(stamp), stored))
                self.stamps.append(stamp)
        if entries == self._entries:
            return False
        emptied = [b"\0"] * (len(self._entries) - len(entries))
        for number, entry in enumerate(entries + emptied):
            self._machine.load(layout.SPRITE_TABLE + number * layout.SPRITE_BYTES, entry)
        self._entries = entries
        return True

    def _entry(self, stamp: Stamp, step: tuple[int, int], image: Stored) -> bytes:
        return _ENTRY.pack(self._status, stamp.line, stamp.column, 0, 0, *step, image.address)

    def _follow(self, stamp: Stamp) -> tuple[int, int]:
        """A sprite's sequence and frame. One in a death sequence is noted, to be wiped after it."""
        drawable = stamp.drawable
        if not (isinstance(drawable, Animated) and drawable.animation in self._project.steps):
            return 0, 0
        animation = drawable.animation
        wiped = animation.end == "remove" and self._status & layout.PRINTED
        if wiped and (blank := self._project.blank(animation)):
            self._dying.append((stamp, blank))
        return self._project.steps[animation][max(0, drawable.step - 1)]
