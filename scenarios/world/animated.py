"""Playing animations on a drawable, by the schema engine's rules, against the video frames."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beamcore.errors import InputError, did_you_mean
from scenarios.world.animations import FLIPS, Animation
from scenarios.world.art import Image
from scenarios.world.drawable import Drawable

if TYPE_CHECKING:
    from scenarios.world.world import World

NEVER = 1 << 62


class Animated(Drawable):
    """A drawable that shows the catalogue's images. `wake` is the next frame with work for it."""

    __slots__ = ("_due", "_flip", "_palette", "_world", "animation", "sheet", "step", "wake")

    def __init__(self, name: str, world: World) -> None:
        super().__init__(name)
        self._world = world
        self._flip = 0
        self._palette: str | None = None
        self._due = 0  # the tick at which the next step begins
        self.sheet: str | None = None
        self.animation: Animation | None = None
        self.step = 0  # the next one to take
        self.wake = NEVER

    @property
    def image(self) -> int | None:
        """The number of the image that shows. Setting it stops the animation."""
        return self.picture.number if self.picture else None

    @image.setter
    def image(self, which: int | str) -> None:
        self._show(self._world.catalogue.image(which, self.sheet))
        self.stop()

    @property
    def flip(self) -> str:
        """The actor's own mirroring, on top of its animation's: "none", "x", "y" or "xy"."""
        return FLIPS[self._flip]

    @flip.setter
    def flip(self, value: str | bool) -> None:
        name = FLIPS[value] if isinstance(value, bool) else value
        if name not in FLIPS:
            raise InputError(f'there is no flip "{name}"', fix=did_you_mean(str(name), FLIPS))
        self.mirror ^= self._flip ^ FLIPS.index(name)
        self._flip = FLIPS.index(name)

    @property
    def palette(self) -> str | None:
        """The sheet whose colours replace the image's own, slot for slot."""
        return self._palette

    @palette.setter
    def palette(self, name: str | None) -> None:
        self._palette = name
        if self.picture:
            self._show(self._world.catalogue.image(self.picture.number, self.picture.sheet))

    @property
    def playing(self) -> str | None:
        """The running animation's name."""
        return self.animation.name if self.animation else None

    def play(self, name: str) -> bool:
        """Start an animation, or continue it. False if one of higher priority is running."""
        wanted = self._world.animations.find(name, self.sheet)
        if wanted is not self.animation:
            if self.animation and wanted.priority < self.animation.priority:
                return False
            self.animation, self.step = wanted, 0
            self.wake = self._world.frame
            self._due = self.wake * self._world.animations.frame_ticks
            self.mirror = self._flip ^ wanted.mirror
            self._show(wanted.steps[0].image)
        return True

    def stop(self) -> None:
        """Stop the animation on the image that shows."""
        self.animation, self.wake = None, NEVER

    def move(self, dx: float, dy: float) -> None:
        self.x += dx
        self.y += dy

    def remove(self) -> None:
        self.stop()
        self.visible = False

    def animate(self, frame: int, frame_ticks: int) -> None:
        """Take every step that begins by this frame."""
        now = frame * frame_ticks
        while (animation := self.animation) is not None:
            if self.step == len(animation.steps):
                if not self._end(animation, now, frame_ticks):
                    return
            elif self._due <= now:
                image, dx, dy, ticks = animation.steps[self.step]
                self.step += 1
                self._due += ticks
                self.mirror = self._flip ^ animation.mirror
                self._show(image)
                if dx or dy:
                    self.move(dx, dy)
            else:
                self.wake = -(-self._due // frame_ticks)
                return

    def _end(self, animation: Animation, now: int, frame_ticks: int) -> bool:
        """After the last step. False while the last image still has time to run.

        An animation that stops or chains does so on its last image's last frame, so that a request
        on the next frame already finds its priority gone.
        """
        if animation.end == "loop":
            self.step = 0
            return True
        last_frame = -(-self._due // frame_ticks) - (animation.end != "remove")
        if last_frame * frame_ticks > now:
            self.wake = last_frame
            return False
        if animation.end == "remove":
            self.remove()
        elif animation.end == "hold":
            self.stop()
        else:
            self.animation, self.step = self._world.animations.find(animation.end), 0
        return True

    def _show(self, image: Image) -> None:
        self.sheet = image.sheet
        self.picture = (
            self._world.catalogue.swapped(image, self._palette) if self._palette else image
        )
