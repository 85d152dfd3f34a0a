"""The sprites' arrays, and the actors that show them."""

from itertools import compress

from beamcore.errors import InputError
from scenarios.scripts.anima.errors import AnimaError
from scenarios.world.actors import Actor
from scenarios.world.art import Image
from scenarios.world.geometry import Box, swept_overlap
from scenarios.world.world import World

MAX_SPRITES = 255
ARRAYS = ("n", "x", "y", "h", "v")
_WRAP = 1 << 32  # positions wrap, so a sprite that moves for ever causes no overflow


class Sprites:
    """Sprite s is an actor with the name of the s-th sheet. Entry 0 of each array stays 0."""

    def __init__(self, world: World) -> None:
        self._sheets = list(world.catalogue.images.values())
        self.arrays = {name: [0] * (MAX_SPRITES + 1) for name in ARRAYS}
        self._actors: dict[int, Actor] = {}
        for number, sheet in enumerate(list(world.catalogue.images)[:MAX_SPRITES], 1):
            name = f"sprite {number}" if sheet in world.actors else sheet
            actor = self._actors[number] = world.actors.spawn(sheet, (0, 0), name)
            actor.sheet, actor.anchor, actor.visible = sheet, "top-left", False
            actor.image = 0
        self._used = range(1)  # up to the highest sprite that has been set
        self._boxes: dict[int, Box] | None = None
        #: By sprite, the error for an image that its sheet lacks. A program may overshoot briefly.
        self.missing: dict[int, AnimaError] = {}

    def __len__(self) -> int:
        return len(self._actors)

    def set(self, array: str, sprite: int, value: int, line: int) -> None:
        if not 1 <= sprite <= MAX_SPRITES:
            raise no_sprite(sprite)
        self.arrays[array][sprite], self._boxes = value, None
        if sprite not in self._used:
            self._used = range(sprite + 1)
        if array == "n" and sprite in self._actors:
            self.missing.pop(sprite, None)
            if not 0 <= value <= len(self._sheets[sprite - 1]):
                self.missing[sprite] = AnimaError(line, no_image(self._sheets[sprite - 1], value))

    def tick(self) -> None:
        for axis, speed in ("x", "h"), ("y", "v"):
            positions, steps = self.arrays[axis], self.arrays[speed]
            for sprite in compress(self._used, steps):
                moved = positions[sprite] + steps[sprite]
                positions[sprite] = (moved + _WRAP // 2) % _WRAP - _WRAP // 2
        self._boxes = None

    def place(self) -> dict[int, Box]:
        """Bring the actors up to date, and return the visible sprites' boxes."""
        if self._boxes is None:
            images, xs, ys = self.arrays["n"], self.arrays["x"], self.arrays["y"]
            self._boxes = {}
            # Assigning to an actor takes much longer than looking at it.
            for sprite, actor in self._actors.items():
                if actor.x != xs[sprite]:
                    actor.x = xs[sprite]
                if actor.y != ys[sprite]:
                    actor.y = ys[sprite]
                shown = images[sprite] != 0
                if actor.visible is not shown:
                    actor.visible = shown
                if shown:
                    if sprite not in self.missing and not _rests_on(actor, images[sprite] - 1):
                        actor.image = images[sprite] - 1
                    self._boxes[sprite] = actor.hitbox()
        return self._boxes

    def overlapping(self, sprite: int) -> int:
        """The lowest sprite that this one overlaps, or 0."""
        boxes = self.place()
        if own := boxes.get(sprite):
            for other, box in boxes.items():
                if other != sprite and swept_overlap(own, box):
                    return other
        return 0


def _rests_on(actor: Actor, number: int) -> bool:
    """Whether an actor shows this image of its sheet, with no animation running."""
    picture = actor.picture
    if picture is None or actor.animation is not None:
        return False
    return picture.number == number and picture.sheet == actor.sheet


def no_sprite(sprite: int) -> InputError:
    return InputError(f"there is no sprite {sprite}", fix=f"Use 1 to {MAX_SPRITES}.")


def no_image(images: list[Image], number: int) -> InputError:
    return InputError(
        f'there is no image {number} in sheet "{images[0].sheet}"',
        fix=f"Its images are 1 to {len(images)}; check the sheet's size or grid.",
    )
