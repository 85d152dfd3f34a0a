"""Sequences: ANIMA, ANIMALL and SETUPSQ."""

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.eightbp import costs
from cpcsim.eightbp.context import WORD, Context, entry_of, sprite_at
from cpcsim.layout import (
    ANIMATED,
    FIRST_MACRO,
    FRAME,
    IMAGE,
    LOWEST_IMAGE,
    SEQUENCE,
    SEQUENCE_BYTES,
    SEQUENCE_FRAMES,
    STATUS,
    VX,
    VY,
)

_KEPT_BY_HALT = 0x11  # the library means binary 11, and writes it as hex
#: By a speed's byte: 0 if still, 1 if negative, 2 if positive.
_HEADING = (0, *[2] * 127, *[1] * 128)
_MAX_CHAIN = 256  # a longer chain must be a cycle


class Animation:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def anima(self, sprite: int) -> None:
        self._ctx.elapsed += costs.ANIMA
        self.advance(entry_of(sprite))

    def animall(self) -> None:
        ctx = self._ctx
        ctx.elapsed += costs.ANIMALL
        for entry in ctx.flagged(ANIMATED):
            ctx.elapsed += costs.ANIMALL_SPRITE
            self.advance(entry)

    def setupsq(self, sequence: int, *images: int) -> None:
        ctx = self._ctx
        if not 1 <= sequence <= layout.SEQUENCES:
            raise InputError(f"there is no sequence {sequence}", fix="Give 1 to 31.")
        ctx.elapsed += costs.SETUPSQ
        first = ctx.labels["_SEQUENCES_LIST"] + SEQUENCE_BYTES * (sequence - 1)
        for frame, image in enumerate(images):
            listed = layout.FIRST_LISTED_IMAGE <= image < 256
            ctx.set_word(first + 2 * frame, ctx.listed_image(image) if listed else image)

    def advance(self, entry: int) -> None:
        """Move a sprite on to its next image."""
        ctx, ram = self._ctx, self._ctx.ram
        for _ in range(_MAX_CHAIN):
            sequence = ram[entry + SEQUENCE]
            if sequence >= FIRST_MACRO:
                sequence = self._heading_sequence(entry, sequence)
            if sequence == 0:
                return
            ctx.elapsed += costs.SEQUENCE_READ
            first = ctx.labels["_SEQUENCES_LIST"] + SEQUENCE_BYTES * (sequence - 1)
            frame = (ram[entry + FRAME] + 1) % SEQUENCE_FRAMES
            word = ctx.word(first + 2 * frame)
            if word == layout.WRAP:
                frame, word = 0, ctx.word(first)
            if word >= LOWEST_IMAGE:
                ram[entry + FRAME] = frame
                WORD.pack_into(ram, entry + IMAGE, word)
            elif word == layout.DEATH:
                ram[entry + STATUS] = 0
                if ctx.version.rewinds_sequences:
                    ram[entry + FRAME] = 0
            elif word == layout.HALT:
                ram[entry + STATUS] &= _KEPT_BY_HALT
            else:
                ram[entry + SEQUENCE], ram[entry + FRAME] = word, 0
                continue
            return
        raise InputError(
            f"sprite {sprite_at(entry)}'s sequence {ram[entry + SEQUENCE]} chains for ever without"
            " showing an image, which hangs a CPC",
            fix="A chain goes on at the next sequence's second frame: put an image there.",
        )

    def _heading_sequence(self, entry: int, macro: int) -> int:
        ctx, ram = self._ctx, self._ctx.ram
        ctx.elapsed += costs.MACRO_LOOKUP
        row = ctx.label("_MACRO_SEQUENCES") + layout.MACRO_BYTES * (macro - FIRST_MACRO)
        return ram[(row + 3 * _HEADING[ram[entry + VY]] + _HEADING[ram[entry + VX]]) & 0xFFFF]
