"""Keeping 8BP's sprite table up to date with the drawables whose images 8BP holds."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, NamedTuple

from cpcsim import Machine, layout
from scenarios.backends.cpc.masked import Stamp
from scenarios.backends.cpc.project import Project
from scenarios.world.actors import Actor
from scenarios.world.animated import Animated
from scenarios.world.drawable import Drawable

if TYPE_CHECKING:
    from cpcsim import EightBP

_ENTRY = struct.Struct("<BhhbbBBH")  # status, y, x, vy, vx, sequence, frame, image

#: The fields of an entry that ANIMA steps: sequence, frame, and the image's address.
State = tuple[int, int, int]


class SpriteTable:
    """Records what the scene draws. Sprite 0 is furthest back, as PRINTSPALL prints it first."""

    STATUS = layout.HITTABLE

    def __init__(self, machine: Machine, project: Project) -> None:
        self._machine, self._project = machine, project
        self._entries: list[bytes] = []
        #: The drawables in the table, by sprite number.
        self.stamps: list[Stamp] = []

    def fill(self, stamps: list[Stamp]) -> bool:
        """Enter the first 32 stamps that 8BP could print. True if the table changed."""
        self.stamps, entries = [], []
        for stamp in stamps:
            if state := self._state(stamp.drawable):
                self.stamps.append(stamp)
                entries.append(self._entry(stamp, state))
                if len(entries) == layout.SPRITES:
                    break
        return self._write(entries)

    def _state(self, drawable: Drawable) -> State | None:
        """The state that shows a drawable as it is now. None if 8BP lacks its image."""
        picture = drawable.picture
        stored = picture and self._project.find(picture, drawable.mirror)
        if not stored:
            return None
        if isinstance(drawable, Animated) and (shown := drawable.last_step):
            animation, step = shown
            if steps := self._project.steps.get(animation):
                sequence, frame = steps[step]
                return sequence, frame, stored.address
        return 0, 0, stored.address

    def _entry(self, stamp: Stamp, state: State) -> bytes:
        sequence, frame, image = state
        return _ENTRY.pack(self.STATUS, stamp.line, stamp.column, 0, 0, sequence, frame, image)

    def _write(self, entries: list[bytes], force: bool = False) -> bool:
        """Write the entries if they changed, and switch off the sprites left over."""
        if entries == self._entries and not force:
            return False
        emptied = [b"\0"] * (len(self._entries) - len(entries))
        for number, entry in enumerate(entries + emptied):
            self._machine.load(layout.SPRITE_TABLE + number * layout.SPRITE_BYTES, entry)
        self._entries = entries
        return True


class _Sprite(NamedTuple):
    """`starts` and `steps` are the actor's counts that `state` stands for, after `due` ANIMAs."""

    stamp: Stamp
    state: State
    starts: int = 0  # 0 for a sprite whose image is set directly
    steps: int = 0
    due: int = 0


class PrintedTable(SpriteTable):
    """A table that 8BP animates and prints.

    A sprite is set up when its animation starts. After that, ANIMA is called as steps fall due.
    """

    STATUS = layout.HITTABLE | layout.PRINTED

    def __init__(self, library: EightBP, project: Project) -> None:
        super().__init__(library.machine, project)
        self._library = library
        self._sprites: dict[Drawable, _Sprite] = {}
        self._ending: list[int] = []  # the sprites on a death sequence's blank last image

    def fill(self, stamps: list[Stamp]) -> bool:
        dead = [sprite for old in self._sprites.values() if (sprite := self._death(old.stamp))]
        sprites = [*dead, *filter(None, map(self._sprite, stamps))][: layout.SPRITES]
        self._ending = [number for number, sprite in enumerate(dead) if sprite.starts]
        self.stamps, self._sprites = [sprite.stamp for sprite in sprites], {}
        before = self._entries
        entries = [self._entry(sprite.stamp, sprite.state) for sprite in sprites]
        self._write(entries, any(sprite.due for sprite in sprites))
        for number, sprite in enumerate(sprites):
            if sprite.due:
                sprite = sprite._replace(state=self._anima(number, sprite.due))
            if number >= len(dead):
                self._sprites[sprite.stamp.drawable] = sprite
        return self._entries != before

    def print(self) -> None:
        """Print the sprites, and then let ANIMA switch off those whose death sequence is over."""
        self._library.start("PRINTSPALL", 0, 0, 0)
        for number in self._ending:
            self._anima(number, 1)

    def _anima(self, number: int, times: int) -> State:
        for _ in range(times):
            self._library.start("ANIMA", number)
        address = layout.SPRITE_TABLE + number * layout.SPRITE_BYTES
        self._entries[number] = self._machine.ram[address : address + _ENTRY.size].tobytes()
        return _ENTRY.unpack(self._entries[number])[-3:]

    def _sprite(self, stamp: Stamp) -> _Sprite | None:
        """A stamp's sprite as ANIMA left it, or else set up anew."""
        actor = stamp.drawable
        if not (state := self._state(actor)):
            return None
        if not (isinstance(actor, Animated) and self._in_sequence(actor)):
            return _Sprite(stamp, state)
        steps, old = max(1, actor.steps_taken), self._sprites.get(actor)  # `play` shows step 0
        if old and old.starts == actor.starts:
            return _Sprite(stamp, old.state, actor.starts, steps, steps - old.steps)
        return _Sprite(stamp, state, actor.starts, steps)

    def _in_sequence(self, actor: Animated) -> bool:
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
        return _Sprite(stamp, (0, 0, blank.address)) if blank else None
