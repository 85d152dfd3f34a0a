"""The schema engine: animation as a small GBA game does it, by copying pictures over a sprite.

`SchemaPlayer` holds the rules. `SchemaEngine` and a scenario's actors both run on it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from gbasim import registers as reg
from gbasim.oam import SIZES, TILE_BYTES, ShadowOam

if TYPE_CHECKING:
    from gbasim.machine import Machine

MAX_PHASES = 255
OBJ_VRAM_BYTES = 0x8000
TILES_PER_2D_ROW = 32

Played = TypeVar("Played")


class Phase(NamedTuple):
    """One step of a schema: a picture's number, and how far the sprite moves."""

    picture: int
    dx: int = 0
    dy: int = 0


class Schema:
    """Up to 255 phases, each a `(picture, dx, dy)` whose offsets fit a signed byte."""

    def __init__(self, phases: Sequence[tuple[int, int, int]]) -> None:
        self.phases = tuple(Phase(*phase) for phase in phases)
        if not 1 <= len(self.phases) <= MAX_PHASES:
            raise ValueError(f"a schema has 1 to {MAX_PHASES} phases, not {len(self.phases)}")
        for step, (picture, dx, dy) in enumerate(self.phases):
            if not (0 <= picture <= 0xFFFF and -128 <= dx <= 127 and -128 <= dy <= 127):
                raise ValueError(
                    f"phase {step} is {(picture, dx, dy)}; "
                    "a picture is 0 to 65535, and an offset -128 to 127"
                )


class SchemaPlayer(Generic[Played]):
    """Which schema a sprite is running, at what priority, and which step comes next."""

    __slots__ = ("priority", "schema", "step")

    def __init__(self) -> None:
        self.schema: Played | None = None
        self.step = self.priority = 0

    def request(self, schema: Played, priority: int) -> bool:
        """Run a schema, from step 0 unless it is running. False if a higher priority is."""
        if self.schema is not None and priority < self.priority:
            return False
        if schema is not self.schema:
            self.schema, self.step = schema, 0
        self.priority = priority
        return True

    def take_step(self, length: int, loops: bool) -> int:
        """The number of the step to show now, in a schema of `length` steps.

        After the last step, a schema that loops starts over. Any other has `step == length`, and
        keeps its priority until `stop`.
        """
        step = self.step
        self.step = 0 if loops and step + 1 == length else step + 1
        return step

    def stop(self) -> None:
        self.schema, self.step, self.priority = None, 0, 0


@dataclass
class GameSprite(SchemaPlayer[Schema]):
    """An OAM entry and what it plays. `state`, `direction` and `payload` are the game's own."""

    oam: int
    schema: Schema | None = None
    step: int = 0
    priority: int = 0
    state: int = 0
    direction: int = 0
    payload: Any = None


class SchemaEngine:
    """Plays schemas on a machine. `pictures` holds each picture's tiles, in 1D order.

    With `carry`, a sprite that passes y = 255 or x = 511 spills into its flag bits, as it does in a
    game that adds to the raw attribute words.
    """

    def __init__(
        self, machine: Machine, pictures: Sequence[bytes] = (), *, carry: bool = False
    ) -> None:
        self.machine = machine
        self.pictures = list(pictures)
        self.carry = carry
        self.oam = ShadowOam()

    def execute(self, sprite: GameSprite, schema: Schema, priority: int = 0) -> bool:
        """Take the next step of `schema`; False if one of higher priority is still running."""
        if not sprite.request(schema, priority):
            return False
        step = sprite.take_step(len(schema.phases), loops=priority == 0)
        if sprite.step == len(schema.phases):
            sprite.stop()
        picture, dx, dy = schema.phases[step]
        if picture >= len(self.pictures):
            raise ValueError(f"phase {step} shows picture {picture} of {len(self.pictures)}")
        self.copy_picture(sprite.oam, self.pictures[picture])
        self.oam.move(sprite.oam, dx, dy, carry=self.carry)
        return True

    def advance(self, sprite: GameSprite) -> bool:
        """Take the next step of the sprite's running schema; False if there is none."""
        return sprite.schema is not None and self.execute(sprite, sprite.schema, sprite.priority)

    def copy_picture(self, entry: int, tiles: bytes) -> None:
        """Copy a picture over a sprite's tiles. Its OAM attributes give size, depth and place."""
        attr0, attr1, attr2 = self.oam.attributes(entry)
        shape = attr0 >> reg.ATTR0_SHAPE_SHIFT
        if shape >= len(SIZES):  # a carry can make the reserved shape, which has no size
            return
        width, height = SIZES[shape][attr1 >> reg.ATTR1_SIZE_SHIFT]
        deep = attr0 & reg.ATTR0_256_COLORS
        row_bytes = width * (8 if deep else 4)
        size = row_bytes * height // 8
        if len(tiles) < size and not self.carry:
            raise ValueError(f"OAM entry {entry} takes {size} bytes; the picture has {len(tiles)}")
        one_d = bool(self.machine.read(reg.DISPCNT) & reg.OBJ_1D)
        tile = attr2 & reg.ATTR2_TILE_MASK & ~int(bool(deep) and not one_d)
        copy_tiles(self.machine, tile, tiles[:size], row_bytes // TILE_BYTES, one_d=one_d)

    def flush(self) -> None:
        """Copy the shadow OAM to the machine, as a game does in V-blank."""
        self.machine.load(reg.OAM, self.oam.words.tobytes())


def copy_tiles(machine: Machine, tile: int, data: bytes, columns: int, *, one_d: bool) -> None:
    """Copy a picture whose rows are `columns` tile numbers long into OBJ VRAM, from `tile` on."""
    offset = tile * TILE_BYTES
    if one_d and offset + len(data) <= OBJ_VRAM_BYTES:
        machine.load(reg.OBJ_VRAM + offset, data)
        return
    # Tile numbers wrap: within all of OBJ VRAM in 1D mapping, within a row in 2D.
    span = OBJ_VRAM_BYTES if one_d else TILES_PER_2D_ROW * TILE_BYTES
    length, space = len(data) if one_d else columns * TILE_BYTES, span - offset % span
    for row, start in enumerate(range(0, len(data), length)):
        address = reg.OBJ_VRAM + (offset + row * span) % OBJ_VRAM_BYTES
        part = data[start : start + length]
        machine.load(address, part[:space])
        if len(part) > space:
            machine.load(address + space - span, part[space:])
