"""Keeping 8BP's sprite table up to date with the drawables whose images 8BP holds."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, NamedTuple

from cpcsim import Machine, layout
from scenarios.backends.cpc.masked import Stamp
from scenarios.backends.cpc.project import Project
from scenarios.world.actors import Actor
from scenarios.world.drawable import Drawable

if TYPE_CHECKING:
    from cpcsim import EightBP

_ENTRY = struct.Struct("<BhhbbBBH")


class Entry(NamedTuple):
    """The start of a sprite's record in the table."""

    status: int
    y: int
    x: int
    vy: int
    vx: int
    sequence: int
    frame: int
    image: int


class _Sprite(NamedTuple):
    """A drawable in the table. `starts` and `steps` are its actor's counts when it was entered."""

    stamp: Stamp
    entry: Entry
    starts: int = 0  # 0 unless ANIMA steps it
    steps: int = 0
    due: int = 0  # the calls of ANIMA that bring `entry` up to date


class SpriteTable:
    """Sprite 0 is the drawable furthest back, as PRINTSPALL prints it first.

    With `printer`, 8BP prints the sprites and its ANIMA steps their sequences: the scene sets a
    sprite up when its animation starts, and after that only calls ANIMA as steps fall due.
    Without, the table only records what the scene draws.
    """

    def __init__(self, machine: Machine, project: Project, printer: EightBP | None = None) -> None:
        self._machine, self._project, self._printer = machine, project, printer
        self._status = layout.HITTABLE | (layout.PRINTED if printer else 0)
        self._sprites: dict[Drawable, _Sprite] = {}
        self._entries: list[Entry] = []
        self._dying = 0  # the first sprites, which show a death sequence's blank image
        #: The drawables in the table, by sprite number.
        self.stamps: list[Stamp] = []

    def fill(self, stamps: list[Stamp]) -> bool:
        """Enter the first 32 stamps that 8BP could print. True if the table changed."""
        sprites = [dying for old in self._sprites.values() if (dying := self._death(old.stamp))]
        self._dying = len(sprites)
        for stamp in stamps:
            if len(sprites) < layout.SPRITES and (sprite := self._sprite(stamp)):
                sprites.append(sprite)
        before, entries = self._entries, [sprite.entry for sprite in sprites]
        if entries != before or any(sprite.due for sprite in sprites):
            for number, entry in enumerate(entries):
                self._machine.load(_address(number), _ENTRY.pack(*entry))
            for number in range(len(entries), len(before)):
                self._machine.load(_address(number), b"\0")
        self._entries, self.stamps = entries, [sprite.stamp for sprite in sprites]
        if self._printer:
            for number, sprite in enumerate(sprites):
                for _ in range(sprite.due):
                    entries[number] = self._anima(self._printer, number)
            self._sprites = {
                sprite.stamp.drawable: sprite._replace(entry=entry)
                for sprite, entry in list(zip(sprites, entries, strict=True))[self._dying :]
            }
        return entries != before

    def print(self) -> None:
        """Print the sprites, and then let ANIMA switch off those whose death sequence is over."""
        if self._printer:
            self._printer.start("PRINTSPALL", 0, 0, 0)
            for number in range(self._dying):
                if self._entries[number].sequence:
                    self._anima(self._printer, number)

    def _anima(self, library: EightBP, number: int) -> Entry:
        library.start("ANIMA", number)
        return Entry(*_ENTRY.unpack_from(self._machine.ram.data, _address(number)))

    def _sprite(self, stamp: Stamp) -> _Sprite | None:
        """A stamp's sprite: as ANIMA left it, or else set up anew. None if 8BP lacks its image."""
        actor = stamp.drawable
        if not (stored := actor.picture and self._project.find(actor.picture, actor.mirror)):
            return None
        if not (isinstance(actor, Actor) and actor.last_step and self._follows(actor)):
            return _Sprite(stamp, self._entry(stamp, 0, 0, stored.address))
        steps, old = max(1, actor.steps_taken), self._sprites.get(actor)  # `play` shows step 0
        if old and old.starts == actor.starts:
            entry = old.entry._replace(y=stamp.line, x=stamp.column)
            return _Sprite(stamp, entry, actor.starts, steps, steps - old.steps)
        animation, step = actor.last_step
        entry = self._entry(stamp, *self._project.steps[animation][step], stored.address)
        return _Sprite(stamp, entry, actor.starts, steps)

    def _follows(self, actor: Actor) -> bool:
        """Whether a sequence has the actor's images. Its own flip or palette makes others."""
        if actor.last_step is None:
            return False
        animation, step = actor.last_step
        return (
            animation in self._project.playable
            and actor.picture is animation.steps[step].image
            and actor.mirror == animation.mirror
        )

    def _death(self, stamp: Stamp) -> _Sprite | None:
        """For an actor removed in a death sequence, the sprite whose blank image wipes it."""
        actor = stamp.drawable
        if not isinstance(actor, Actor) or actor.alive or actor.last_step is None:
            return None
        animation, step = actor.last_step
        if animation.end != "remove" or animation not in self._project.steps:
            return None
        if (sprite := self._sprite(stamp)) and sprite.starts:
            return sprite._replace(due=sprite.due + len(animation.steps) - step)
        blank = self._project.blank(animation)
        return blank and _Sprite(stamp, self._entry(stamp, 0, 0, blank.address))

    def _entry(self, stamp: Stamp, sequence: int, frame: int, image: int) -> Entry:
        return Entry(self._status, stamp.line, stamp.column, 0, 0, sequence, frame, image)


def _address(sprite: int) -> int:
    return layout.SPRITE_TABLE + sprite * layout.SPRITE_BYTES
