"""Playing animations on a drawable.

The schema engine's `SchemaPlayer` decides what may start and which step comes next. This module
adds what a scenario has besides: each step's time, chains, and removal at the end.
"""

from collections.abc import Callable

from beamcore.errors import InputError, did_you_mean
from gbasim.schemas import SchemaPlayer
from scenarios.context import RunContext
from scenarios.world.actor_state import (
    CONFINED,
    DUE,
    FIRST_STEP,
    FLAGS,
    PLAIN_ANIMATION,
    STEP,
    STEPS_TAKEN,
    WAKE_FRAME,
)
from scenarios.world.animations import FLIPS, Animation, Animations
from scenarios.world.art import Image
from scenarios.world.catalogue import Catalogue
from scenarios.world.stateful import Stateful

NEVER = 1 << 62


class Animated(Stateful):
    """A drawable that shows the catalogue's images, and plays animations of them."""

    __slots__ = (
        *("_animations", "_catalogue", "_flip", "_palette", "_player", "_run"),
        *("_before", "_began", "sheet", "starts"),
    )

    def __init__(
        self,
        name: str,
        run: RunContext,
        catalogue: Catalogue,
        animations: Animations,
        redraw: Callable[[], None],
    ) -> None:
        super().__init__(name, catalogue.indexed, redraw)
        self._run, self._catalogue, self._animations = run, catalogue, animations
        # A kernel may have taken steps since the player last did: the state has the true one.
        self._player: SchemaPlayer[Animation] = SchemaPlayer()
        self._flip = 0
        self._palette: str | None = None
        self.sheet: str | None = None
        self._ints[WAKE_FRAME] = NEVER
        #: How often `play` has started an animation.
        self.starts = 0
        # `steps_taken` as the running animation began, and `last_step` until it takes one.
        self._began = 0
        self._before: tuple[Animation, int] | None = None

    @property
    def animation(self) -> Animation | None:
        return self._player.schema

    @property
    def step(self) -> int:
        """The number of the running animation's next step."""
        return self._ints[STEP]

    @property
    def steps_taken(self) -> int:
        """The steps since `play` last started an animation, through any chains."""
        return self._ints[STEPS_TAKEN]

    @property
    def last_step(self) -> tuple[Animation, int] | None:
        """The animation and the number of the step whose image was last shown."""
        animation = self._player.schema
        if animation is None or self.steps_taken == self._began:
            return self._before
        return animation, (self.step - 1) % len(animation.steps)

    @property
    def image(self) -> int | None:
        """The number of the image that shows. Setting it stops the animation."""
        return self.picture.number if self.picture else None

    @image.setter
    def image(self, which: int | str) -> None:
        self._show(self._catalogue.image(which, self.sheet))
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
        if change := self._flip ^ FLIPS.index(name):
            self.mirror ^= change
            self._flip ^= change

    @property
    def palette(self) -> str | None:
        """The sheet whose colours replace the image's own, slot for slot."""
        return self._palette

    @palette.setter
    def palette(self, name: str | None) -> None:
        if self.picture:
            image = self._catalogue.image(self.picture.number, self.picture.sheet)
            self.picture = self._catalogue.swapped(image, name) if name else image
            self.sheet = image.sheet
        self._palette = name  # last, as a palette may be refused

    @property
    def playing(self) -> str | None:
        """The running animation's name."""
        animation = self._player.schema
        return animation.name if animation else None

    def play(self, name: str) -> bool:
        """Start an animation, or continue it. False if one of higher priority is running."""
        wanted, running = self._animations.find(name, self.sheet), self._player.schema
        if not self._player.request(wanted, wanted.priority):
            return False
        if wanted is not running:
            self.starts += 1
            self._began, self._before = 0, (wanted, 0)
            ints, frame = self._ints, self._run.frame
            ints[STEP] = ints[STEPS_TAKEN] = 0
            ints[WAKE_FRAME], ints[DUE] = frame, frame * self._animations.frame_ticks
            ints[FLAGS] &= ~PLAIN_ANIMATION
            self.mirror = self._flip ^ wanted.mirror
            self._show(wanted.steps[0].image)
        return True

    def stop(self) -> None:
        """Stop the animation on the image that shows."""
        if self._player.schema is not None:
            self._began, self._before = self.steps_taken, self.last_step
            self._player.stop()
            self._ints[STEP], self._ints[WAKE_FRAME] = 0, NEVER
            self._ints[FLAGS] &= ~PLAIN_ANIMATION

    @property
    def confined(self) -> bool:
        """Whether anything can stop its moves."""
        return False

    def move(self, dx: float, dy: float) -> None:
        self.x += dx
        self.y += dy

    def remove(self) -> None:
        self.stop()
        self.visible = False

    def animate(self, now: int, frame_ticks: int) -> None:
        """Take every step that begins by the tick `now`."""
        player, ints = self._player, self._ints
        while (animation := player.schema) is not None:
            steps, player.step = animation.steps, ints[STEP]
            length = len(steps)
            while ints[DUE] <= now and player.step < length:
                image, dx, dy, ticks = steps[player.take_step(length, animation.end == "loop")]
                ints[STEP] = player.step
                ints[DUE] += ticks
                ints[STEPS_TAKEN] += 1
                if self.mirror != self._flip ^ animation.mirror:
                    self.mirror = self._flip ^ animation.mirror
                self._show(image)
                if dx or dy:
                    self.move(dx, dy)
            if player.step < length:
                ints[WAKE_FRAME] = (ints[DUE] - 1) // frame_ticks + 1
                self._note_if_plain(animation)
                return
            ints[FLAGS] &= ~PLAIN_ANIMATION
            if not self._end(animation, now, frame_ticks):
                return

    def _note_if_plain(self, animation: Animation) -> None:
        """The next steps are plain if all that they change is the picture and the place."""
        first = self._animations.first_steps.get(animation)
        if (
            first is not None
            and not self._palette
            and self.sheet == animation.steps[0].image.sheet
            and self.mirror == self._flip ^ animation.mirror
        ):
            self._ints[FIRST_STEP], self._ints[CONFINED] = first, self.confined
            self._ints[FLAGS] |= PLAIN_ANIMATION

    def _end(self, animation: Animation, now: int, frame_ticks: int) -> bool:
        """Hold, chain or remove after the last step. False while its image still has time to run.

        An animation that holds or chains does so on its last image's last frame, so that a request
        on the next frame already finds its priority gone.
        """
        over = -(-self._ints[DUE] // frame_ticks)
        wake_frame = self._ints[WAKE_FRAME] = over if animation.end == "remove" else over - 1
        if wake_frame * frame_ticks > now:
            return False
        if animation.end == "remove":
            self.remove()
        elif animation.end == "hold":
            self.stop()
        else:
            following = self._animations.find(animation.end)
            self.stop()
            self._player.request(following, following.priority)
        return True

    def _show(self, image: Image) -> None:
        if self.sheet != image.sheet:
            self.sheet = image.sheet
        self.picture = self._catalogue.swapped(image, self._palette) if self._palette else image
