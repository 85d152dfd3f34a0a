"""Sequences: ANIMA, ANIMALL and SETUPSQ."""

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.eightbp.context import Context, entry_of
from cpcsim.eightbp.kernels import costs, jobs
from cpcsim.layout import SEQUENCE_BYTES


class Animation:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def anima(self, sprite: int) -> None:
        self._ctx.elapsed += costs.ANIMA
        self.advance(entry_of(sprite))

    def animall(self) -> None:
        self._ctx.run(jobs.ADVANCE_ALL)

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
        self._ctx.run(jobs.ADVANCE, entry)
