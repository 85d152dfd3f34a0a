"""Animations: steps of an image, an offset and a time, and what follows the last."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np

from beamcore.errors import InputError, did_you_mean
from gbasim.schemas import SchemaPlayer
from scenarios.assets.tags import Tag
from scenarios.format.art import AnimationTable
from scenarios.format.reader import Source
from scenarios.world.actor_state import ENDS, STEP_NEXT
from scenarios.world.art import Image
from scenarios.world.catalogue import Catalogue, look_up

ENDINGS = ("loop", "hold", "remove")
FLIPS = ("none", "x", "y", "xy")  # the index is a mirror's bits

Value = TypeVar("Value")


class Step(NamedTuple):
    image: Image
    dx: int
    dy: int
    ticks: int


@dataclass(frozen=True, eq=False)
class Animation:
    """`end` is one of `ENDINGS`, or the name of the animation that follows."""

    name: str
    steps: tuple[Step, ...]
    end: str = "loop"
    priority: int = 0
    mirror: int = 0


class Animations:
    """A scenario's animations, and those that its sheets' tags make.

    Times are counted in ticks. A frame and a microsecond are each a whole number of ticks, so
    sums of times never drift.
    """

    def __init__(self, source: Source, catalogue: Catalogue, frame_seconds: Fraction) -> None:
        self.frame_ticks = frame_seconds.numerator * 1_000_000
        self._microsecond_ticks = frame_seconds.denominator
        self._catalogue = catalogue
        self.named: dict[str, Animation] = {}
        self._tagged: dict[str, list[str]] = {}
        self._add_tags()
        tables = source.scenario.animations
        for name, table in tables.items():
            self.named[name] = self._build(name, table, source)
        for name in tables:
            if (end := self.named[name].end) not in ENDINGS:
                with source.at("animations", name, "end"):
                    self.find(end, also=ENDINGS)
        #: Where each animation of one sheet begins in `step_table`.
        self.first_steps: dict[Animation, int] = {}
        self.step_table = self._tabulate_steps()

    def _tabulate_steps(self) -> np.ndarray:
        """The steps for a kernel, each with the one that the schema engine takes after it."""
        rows: list[tuple[int, ...]] = []
        for animation in self.named.values():
            if len({step.image.sheet for step in animation.steps}) > 1:
                continue
            self.first_steps[animation], length = len(rows), len(animation.steps)
            player: SchemaPlayer[Animation] = SchemaPlayer()
            for image, dx, dy, ticks in animation.steps:
                player.take_step(length, animation.end == "loop")
                following = player.step if player.step < length else ENDS
                rows.append((image.index, dx, dy, ticks, following))
        return np.array(rows, np.int64).reshape(-1, STEP_NEXT + 1)

    def find(self, name: str, sheet: str | None = None, also: Sequence[str] = ()) -> Animation:
        """An animation by name. A tag that several sheets have is taken from `sheet`."""
        if name in self.named:
            return self.named[name]
        owners = self._tagged.get(name, [])
        if sheet in owners or len(owners) == 1:
            return self.named[f"{sheet if sheet in owners else owners[0]}:{name}"]
        if owners:
            raise InputError(
                f'the sheets {" and ".join(owners)} all have a tag "{name}"',
                fix=f'Write "{owners[0]}:{name}".',
            )
        choices = [*self.named, *self._tagged, *also]
        raise InputError(f'there is no animation "{name}"', fix=did_you_mean(str(name), choices))

    def reachable(self, names: Iterable[str], sheet: str | None) -> list[Animation]:
        """The named animations that exist, and all that they chain to."""
        found: dict[Animation, None] = {}
        for name in names:
            with contextlib.suppress(InputError):
                while (animation := self.find(name, sheet)) not in found:
                    found[animation], name = None, animation.end
                    if name in ENDINGS:
                        break
        return list(found)

    def __contains__(self, name: str) -> bool:
        return name in self.named or name in self._tagged

    def _ticks(self, ms: float) -> int:
        return max(1000, round(ms * 1000)) * self._microsecond_ticks

    def _add_tags(self) -> None:
        for name, sheet in self._catalogue.sheets.items():
            if sheet.ms:
                self._add_tag(name, name, Tag(tuple(range(len(sheet.ms))), sheet.ms, True))
            for tag_name, tag in sheet.tags.items():
                self._add_tag(f"{name}:{tag_name}", name, tag)
                self._tagged.setdefault(tag_name, []).append(name)

    def _add_tag(self, name: str, sheet: str, tag: Tag) -> None:
        images = self._catalogue.images[sheet]
        steps = (
            Step(images[number], 0, 0, self._ticks(ms))
            for number, ms in zip(tag.images, tag.ms, strict=True)
        )
        self.named[name] = Animation(name, tuple(steps), "loop" if tag.loops else "hold")

    def _build(self, name: str, table: AnimationTable, source: Source) -> Animation:
        def per_image(key: str, values: Sequence[Value]) -> Sequence[Value]:
            if len(values) not in (1, len(images)):
                cause = f"{key} has {len(values)} values for {len(images)} images"
                raise source.error((*place, key), cause, "Give one value, or one per image.")
            return list(values) * (len(images) // len(values))

        place = ("animations", name)
        images, own_ms = self._images(table, source, place)
        if table.every is not None and table.ms is not None:
            raise source.error((*place, "ms"), "it has both every and ms", "Keep one of them.")
        if table.every is None and (ms := own_ms if table.ms is None else table.ms) is not None:
            ticks = [self._ticks(time) for time in per_image("ms", ms)]
        else:
            every = [1] if table.every is None else table.every
            ticks = [frames * self.frame_ticks for frames in per_image("every", every)]
        steps = map(Step, images, per_image("dx", table.dx), per_image("dy", table.dy), ticks)
        end = table.end or ("hold" if table.priority else "loop")
        if end.strip().lower() in ENDINGS:
            end = end.strip().lower()
        return Animation(name, tuple(steps), end, table.priority, FLIPS.index(table.flip))

    def _images(
        self, table: AnimationTable, source: Source, place: tuple[str, str]
    ) -> tuple[list[Image], Sequence[float] | None]:
        """An animation's images, and their times if the art's own file gives them."""
        catalogue = self._catalogue
        if table.sheet is None and table.images is None:
            raise source.error(place, "it has no images", 'Add sheet = "name".')
        with source.at(*place, "sheet"):
            sheet = None if table.sheet is None else look_up("sheet", table.sheet, catalogue.sheets)
        numbers: Sequence[int | str] = table.images or range(len(sheet.images) if sheet else 0)
        tag = None
        if table.tag is not None:
            with source.at(*place, "tag"):
                if table.images is not None:
                    raise InputError("it has both a tag and images", fix="Keep one of them.")
                tag = look_up("tag", table.tag, sheet.tags if sheet else {})
            numbers = tag.images
        with source.at(*place, "images"):
            images = [catalogue.image(number, table.sheet) for number in numbers]
        times = [ms[image.number] for image in images if (ms := catalogue.sheets[image.sheet].ms)]
        return images, tag.ms if tag else times if len(times) == len(images) else None
