"""The animation editor's model: phases, read from and written to `[animations]` tables."""

import itertools
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from beamcore.errors import InputError
from scenarios.format.values import MAX_STEPS
from scenarios.studio import jitter, naming
from scenarios.studio.art import TICKS_PER_UNIT, Art, pixels_of
from scenarios.studio.document import Document
from scenarios.studio.jitter import Offset
from scenarios.studio.scene_edits import new_actor, unique_name
from scenarios.studio.toml_text import Key
from scenarios.world.animations import ENDINGS, Animation
from scenarios.world.art import Image

DEFAULT_FRAMES = 8
MIN_OFFSET, MAX_OFFSET = -128, 127


class Phase(NamedTuple):
    image: Image
    dx: int = 0
    dy: int = 0
    time: float = DEFAULT_FRAMES  # in the animation's unit


class Animator:
    """Edits the animation `name`. A new one is written to the scenario with its first phase."""

    def __init__(self, document: Document, art: Art) -> None:
        self._document, self._art = document, art
        self.name = ""
        self.sheet = ""  # the sheet that images are picked from
        self._index = 0
        #: Whether moving a phase leaves the later ones where they are.
        self.pin_later = False

    @property
    def animation(self) -> Animation | None:
        self._art.update()
        return self._art.animations.get(self.name)

    @property
    def phases(self) -> list[Phase]:
        steps = self.animation.steps if self.animation else ()
        return [Phase(*step[:3], _int_if_whole(step.ticks / TICKS_PER_UNIT)) for step in steps]

    @property
    def index(self) -> int:
        """The selected phase."""
        return max(0, min(self._index, len(self.phases) - 1))

    @index.setter
    def index(self, index: int) -> None:
        self._index = index

    @property
    def unit(self) -> str:
        """The key that holds the animation's times: "every" or "ms"."""
        if self._stated("every") is not None or self.animation is None:
            return "every"
        own = all(step.image.sheet in self._art.timed for step in self.animation.steps)
        return "ms" if own or self._stated("ms") or self._stated("tag") else "every"

    @property
    def places(self) -> list[Offset]:
        """Each phase's position, relative to where the actor started."""
        xs = itertools.accumulate(phase.dx for phase in self.phases)
        return list(zip(xs, itertools.accumulate(phase.dy for phase in self.phases), strict=True))

    def select(self, name: str) -> None:
        self.name, self.index = name, 0
        if self.animation:
            self.sheet = self.animation.steps[0].image.sheet

    def begin(self, name: str = "walk") -> None:
        """Start a new animation."""
        self._art.update()
        self.name, self.index = unique_name(name, [*self._art.animations, *ENDINGS]), 0

    # Phases

    def insert(self, images: Sequence[Image]) -> None:
        """Add phases after the selected phase, each with the same time as that phase."""
        phases, at = self.phases, self.index + 1 if self.phases else 0
        time = phases[self.index].time if phases else DEFAULT_FRAMES
        # A steady move carries on through a new phase.
        moves = {(phase.dx, phase.dy) for phase in phases}
        dx, dy = moves.pop() if len(moves) == 1 else (0, 0)
        phases[at:at] = [Phase(image, dx, dy, time) for image in images]
        self._write("Add phase", phases)
        self.index = at + len(images) - 1

    def swap(self, image: Image) -> None:
        """Give the selected phase another image. Its offsets and time stay."""
        phases = self.phases
        phases[self.index] = phases[self.index]._replace(image=image)
        self._write("Swap image", phases)

    def repeat(self) -> None:
        phases, index = self.phases, self.index
        self._write("Repeat phase", [*phases[: index + 1], *phases[index:]])
        self.index = index + 1

    def delete(self) -> None:
        phases = self.phases
        del phases[self.index]
        if phases:
            self._write("Delete phase", phases)
        else:
            self.remove()

    def reorder(self, to: int, gesture: Hashable = None) -> None:
        phases = self.phases
        to = max(0, min(to, len(phases) - 1))
        phases.insert(to, phases.pop(self.index))
        self._write("Reorder phases", phases, gesture)
        self.index = to

    def move(self, dx: int, dy: int, gesture: Hashable = None) -> None:
        """Give the selected phase these offsets."""
        phases, index = self.phases, self.index
        old, after = phases[index], (index + 1) % len(phases)
        phases[index] = _nudged(old, dx - old.dx, dy - old.dy)
        if self.pin_later and after != index and (after or self._loops):
            back = old.dx - phases[index].dx, old.dy - phases[index].dy
            phases[after] = _nudged(phases[after], *back)
        self._write("Move phase", phases, gesture)

    def move_all(self, dx: int, dy: int) -> None:
        self._write("Move all phases", [phase._replace(dx=dx, dy=dy) for phase in self.phases])

    def retime(self, time: float, *, every_phase: bool = False, gesture: Hashable = None) -> None:
        index = self.index
        phases = [
            phase._replace(time=_int_if_whole(max(1, time)))
            if every_phase or number == index
            else phase
            for number, phase in enumerate(self.phases)
        ]
        self._write("Set time", phases, gesture)

    def change_unit(self, frame_ms: float) -> None:
        """Switch the times between frames and milliseconds."""
        new, factor = ("ms", frame_ms) if self.unit == "every" else ("every", 1 / frame_ms)
        times = [max(1, round(phase.time * factor)) for phase in self.phases]
        self._apply("Change unit", {self.unit: None, new: _shortest(times, None)})

    # Jitter

    def corrections(self) -> list[Offset]:
        """How far each phase's picture must move to line up with the first."""
        mirror = self.animation.mirror if self.animation else 0
        return jitter.corrections([pixels_of(phase.image, mirror) for phase in self.phases])

    def proposal(self, corrections: Sequence[Offset]) -> list[Offset]:
        return jitter.as_steps(corrections, self._loops)

    def cancel_jitter(self, corrections: Sequence[Offset], *, replace: bool) -> None:
        """Add the proposed offsets to the animation's own, or replace its own with them."""
        phases = [phase._replace(dx=0, dy=0) if replace else phase for phase in self.phases]
        steps = zip(phases, self.proposal(corrections), strict=True)
        self._write("Cancel jitter", [_nudged(phase, *step) for phase, step in steps])

    # The whole animation

    def change(self, key: str, value: Any, gesture: Hashable = None) -> None:
        """Set the animation's `end`, `flip` or `priority`."""
        values = {key: value}
        if key == "priority" and self.animation and self._stated("end") is None:
            implied = "hold" if value else "loop"
            values |= {} if implied == self.animation.end else {"end": self.animation.end}
        self._apply(f"Set {key}", values, gesture)

    def protection(self, protected: bool) -> dict[Key, Any]:
        """The changes that stop other animations from interrupting this one, or let them again."""
        end = self.animation.end if self.animation else "loop"
        if protected:  # one that looped would never give way
            return self._changes({"priority": 1} | ({"end": "hold"} if end == "loop" else {}))
        return self._changes({"priority": None, "end": end})

    def protect(self, protected: bool) -> None:
        self._document.edit("Set priority", self.protection(protected))

    def rename(self, name: str) -> None:
        """Rename the animation's table, and every reference to it in the scenario."""
        naming.rename(self._document, self._art, "animations", self.name, name)
        self.name = name

    def remove(self) -> None:
        """Delete the animation. Its actors keep its first image, and chains to it become holds."""
        naming.remove(self._document, self._art, "animations", self.name)

    @property
    def has_table(self) -> bool:
        """Whether the animation has a table. One from an Aseprite tag has none until edited."""
        return self._document.get("animations", self.name) is not None

    @property
    def _loops(self) -> bool:
        return self.animation is not None and self.animation.end == "loop"

    def _stated(self, key: str) -> Any:
        return self._document.get("animations", self.name, key)

    def _write(self, undo_name: str, phases: list[Phase], gesture: Hashable = None) -> None:
        if len(phases) > MAX_STEPS:
            cause = f"that makes {len(phases):,} phases, and the limit is {MAX_STEPS}"
            raise InputError(cause, fix="Chain it to a second animation.")
        self._apply(undo_name, self._differences(self.phases, phases), gesture)

    def _differences(self, old: list[Phase], new: list[Phase]) -> dict[str, Any]:
        """The keys to set to turn `old` into `new`. Omitted keys stay omitted if possible."""
        values: dict[str, Any] = {}
        reshaped = [phase.image for phase in old] != [phase.image for phase in new]
        if reshaped:
            sheet = self._stated("sheet") if self.has_table else new[0].image.sheet
            values = {
                "sheet": sheet,
                "tag": None,
                "images": [_image_reference(phase.image, sheet) for phase in new],
            }
        for field, key in ("dx", "dx"), ("dy", "dy"), ("time", self.unit):
            before, after = ([getattr(phase, field) for phase in phases] for phases in (old, new))
            stated = self._stated(key)
            if stated is not None:
                values[key] = _shortest(after, stated)
            elif any(after) and (reshaped or before != after):  # new images drop a tag's times
                values[key] = _shortest(after, None)
        return values

    def _apply(self, undo_name: str, values: dict[str, Any], gesture: Hashable = None) -> None:
        self._document.edit(undo_name, self._changes(values), gesture)

    def _changes(self, values: dict[str, Any]) -> dict[Key, Any]:
        if self._art.problem:
            raise InputError(f"this must be mended first: {self._art.problem}")
        animation = self.animation
        if animation and not self.has_table:  # from a tag
            held = {} if animation.end == "loop" else {"end": animation.end}
            values = self._differences([], self.phases) | held | values
        changes: dict[Key, Any] = {("animations", self.name, k): v for k, v in values.items()}
        if animation is None and not self._document.source.scenario.actors:
            image = self._art.images[values["sheet"]][0]
            changes |= new_actor(self._document, image, play=self.name)[1]
        return changes


def _int_if_whole(number: float) -> float:
    return int(number) if number == int(number) else number


def _nudged(phase: Phase, dx: int, dy: int) -> Phase:
    x, y = (max(MIN_OFFSET, min(MAX_OFFSET, n)) for n in (phase.dx + dx, phase.dy + dy))
    return phase._replace(dx=x, dy=y)


def _image_reference(image: Image, sheet: str | None) -> int | str:
    return image.number if image.sheet == sheet else f"{image.sheet}:{image.number}"


def _shortest(values: list[Any], stated: Any) -> Any:
    """One value for all, unless they differ or the user wrote a list."""
    if len(set(values)) > 1 or (isinstance(stated, list) and len(stated) > 1):
        return values
    return values[:1] if isinstance(stated, list) else values[0]
