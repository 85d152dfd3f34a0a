"""A scenario's art as 8BP's data: images, the image list, and its animations as sequences."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cpcsim import layout
from cpcsim.assembler import Assembly, Segment
from cpcsim.hardware import SCREEN_COLUMNS
from scenarios.backends.cpc.pens import Pens
from scenarios.world.actor_state import MIRROR_X
from scenarios.world.animations import ENDINGS, FLIPS, Animation
from scenarios.world.art import Image
from scenarios.world.world import World

MAX_LINES = 127
LISTED_IMAGES = layout.LOWEST_IMAGE - layout.FIRST_LISTED_IMAGE
FIRST_CHAINABLE = 3  # the words 1 and 2 mean death and halt
SEQUENCE_AREA = layout.SEQUENCES * layout.SEQUENCE_BYTES


@dataclass(eq=False)
class Stored:
    """An image in 8BP's memory: rows of bytes, or else a pointer to the one that it mirrors."""

    name: str
    data: np.ndarray
    #: The bits of the screen that show through. 8BP has no use for them.
    keep: np.ndarray
    mirrors: "Stored | None" = None
    address: int = 0

    @property
    def size(self) -> int:
        """The image's bytes, with its word in the image list."""
        return 2 + (2 if self.mirrors else 2 + self.data.size)


Word = Stored | int


class Project:
    """`needed` is the bytes that all the art would take. `left_out` names what did not fit.

    `margin` is the blank bytes and lines around each image, and `room` the bytes to fill.
    """

    def __init__(
        self,
        world: World,
        pens: Pens,
        margin: tuple[int, int] = (0, 0),
        room: int = layout.DATA_AREA_BYTES,
    ) -> None:
        self._world, self._pens, self._margin, self._room = world, pens, margin, room
        self.images: list[Stored] = []
        self.sequences: dict[int, list[Word]] = {}
        #: The sequence and frame of each step of an animation.
        self.steps: dict[Animation, list[tuple[int, int]]] = {}
        self.left_out: list[str] = []
        #: The animations that got no sequences, and how many each would take.
        self.unnumbered: dict[Animation, int] = {}
        self.used = self.needed = SEQUENCE_AREA
        self._stored: dict[object, Stored | None] = {}
        scenario, named = world.source.scenario, world.animations.named
        played = [name for actor in world.actors.declared for name in actor.plays()]
        animations = world.animations.reachable([*played, *scenario.animations, *named], None)
        for actor in world.actors.declared:
            if actor.picture:
                self._store(actor.picture, actor.mirror)
        self._number(list(filter(self._storable, animations)))
        for palette in world.sprite_palettes():
            for image in world.catalogue.images[palette.name]:
                self._store(image, 0)
        #: The animations that ANIMA can play to the end, as all that they chain to have sequences.
        self.playable = {
            animation
            for animation in self.steps
            if self.steps.keys() >= {*world.animations.reachable([animation.name], None)}
        }
        self.assembly = self._assemble()

    def find(self, image: Image, mirror: int) -> Stored | None:
        return self._stored.get((image, mirror))

    def _store(self, image: Image, mirror: int) -> Stored | None:
        if (image, mirror) in self._stored:
            return self._stored[image, mirror]
        name = f"{image.sheet} {image.number}" + (f" flip {FLIPS[mirror]}" if mirror else "")
        flippable = mirror & MIRROR_X and image.width % self._pens.per_byte == 0
        original = self._store(image, mirror ^ MIRROR_X) if flippable else None
        stored = Stored(name, *self._bytes(image, mirror), original)
        return self._keep((image, mirror), stored)

    def _bytes(self, image: Image, mirror: int) -> tuple[np.ndarray, np.ndarray]:
        across, down = self._margin
        stencil, margin = self._pens.stencil(image, mirror), ((down, down), (across, across))
        return np.pad(stencil.data, margin), np.pad(stencil.keep, margin, constant_values=0xFF)

    def blank(self, animation: Animation) -> Stored | None:
        """A last picture that wipes what a death sequence leaves."""
        shape = self._bytes(animation.steps[-1].image, 0)[0].shape
        if shape not in self._stored:
            data = np.zeros(shape, np.uint8)
            self._keep(shape, Stored(f"blank {shape[1]}x{shape[0]}", data, ~data))
        return self._stored[shape]

    def _keep(self, key: object, stored: Stored) -> Stored | None:
        self.needed += stored.size
        lines, columns = stored.data.shape
        fits = self.used + stored.size <= self._room
        if fits and lines <= MAX_LINES and columns <= SCREEN_COLUMNS:
            self.used += stored.size
            self.images.append(stored)
            self._stored[key] = stored
        else:
            self.left_out.append(stored.name)
            self._stored[key] = None
        return self._stored[key]

    def _pictures(self, animation: Animation) -> list[Stored | None]:
        pictures = [self._store(step.image, animation.mirror) for step in animation.steps]
        return [*pictures, self.blank(animation)] if animation.end == "remove" else pictures

    def _storable(self, animation: Animation) -> bool:
        return None not in self._pictures(animation)

    def _number(self, animations: list[Animation]) -> None:
        """Assign sequence numbers. A chain needs its target's number, so that comes first."""
        find = self._world.animations.find
        follows = {first: find(first.end) for first in animations if first.end not in ENDINGS}
        free = list(range(1, layout.SEQUENCES + 1))
        numbers: dict[Animation, list[int]] = {}
        for animation in animations:
            count = len(_chunks(self._words(animation, animation, 0)))
            chained = count > 1 or animation in follows.values()
            assigned = [n for n in free if n >= FIRST_CHAINABLE or not chained][:count]
            if len(assigned) == count:
                numbers[animation], free = assigned, [n for n in free if n not in assigned]
            else:
                self.unnumbered[animation] = count
        for animation, assigned in numbers.items():
            target = follows.get(animation, animation)
            chunks = _chunks(self._words(animation, target, numbers.get(target, [0])[0]))
            self.steps[animation] = []
            for number, following, chunk in zip(
                assigned, [*assigned[1:], None], chunks, strict=False
            ):
                self.sequences[number] = [*chunk, following] if following else chunk
                first = int(number != assigned[0])
                self.steps[animation] += [(number, frame) for frame in range(first, len(chunk))]

    def _words(self, animation: Animation, target: Animation, chain: int) -> list[Word]:
        """An animation's images and ending, as if a sequence could be any length."""
        words: list[Word] = [picture for picture in self._pictures(animation) if picture]
        if animation.end == "remove":
            return [*words, layout.DEATH]
        if animation.end == "loop" and len(words) <= layout.SEQUENCE_FRAMES:
            return words
        first = self._store(target.steps[0].image, target.mirror)
        if animation.end == "hold" or first is None:
            return [*words, layout.HALT]
        # A chain enters its sequence at the second frame, so the first is shown from here.
        return [*words, first, chain or layout.HALT]

    def _assemble(self) -> Assembly:
        listed = self.images[:LISTED_IMAGES]
        flips = [image for image in self.images if image.mirrors]
        plain = [image for image in self.images if not image.mirrors]
        labels = {"_SEQUENCES_LIST": layout.DATA_AREA}
        labels["IMAGE_LIST"] = layout.DATA_AREA + SEQUENCE_AREA
        address = labels["_BEGIN_FLIP_IMAGES"] = labels["IMAGE_LIST"] + 2 * len(listed)
        labels["_END_FLIP_IMAGES"] = address + 2 * len(flips)
        for image in flips + plain:
            image.address, address = address, address + image.size - 2
        words: list[Word] = []
        for number in range(1, layout.SEQUENCES + 1):
            sequence = self.sequences.get(number, [])
            words += sequence + [layout.WRAP] * (layout.SEQUENCE_FRAMES - len(sequence))
        data = _pack([*words, *listed, *(image.mirrors or image for image in flips)])
        data += b"".join(bytes(image.data.shape[::-1]) + image.data.tobytes() for image in plain)
        return Assembly((Segment(layout.DATA_AREA, data),), labels)


def _chunks(words: list[Word]) -> list[list[Word]]:
    """Words cut into sequences. Each but the last leaves room for a chain, which skips a frame."""
    chunks = []
    while len(words) > layout.SEQUENCE_FRAMES:
        chunks.append(words[: layout.SEQUENCE_FRAMES - 1])
        words = words[layout.SEQUENCE_FRAMES - 2 :]
    return [*chunks, words]


def _pack(words: Iterable[Word]) -> bytes:
    values = [word.address if isinstance(word, Stored) else word for word in words]
    return struct.pack(f"<{len(values)}H", *values)
