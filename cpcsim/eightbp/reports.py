"""What the library tells an observer after each command."""

from typing import Any, NamedTuple


class DrawnSprite(NamedTuple):
    """The part of a sprite or a letter that reached the screen. Its lines take equal times."""

    sprite: int | None  # None for a letter of PRINTAT
    image: int  # the address of its width byte, past any flip, background or zoom entry
    x: int  # in bytes
    y: int
    width: int  # in bytes
    lines: int
    mirrored: bool
    overwrite: bool  # or a background image: mixed with the screen, not copied over it
    start: int  # the machine cycle at which its first line begins
    end: int


class Report(NamedTuple):
    command: str
    arguments: tuple[Any, ...]
    start: int  # in machine cycles, with the clock's stretch; equal to `end` on an instant clock
    end: int
    cost: float  # microseconds without interrupts, any wait for the flyback included
    drawn: tuple[DrawnSprite, ...]
    is_real: bool = False  # 8BP's own code ran it, and each of `drawn` has the command's times
