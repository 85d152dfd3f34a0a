"""Editing the scene's actors: adding one, and dragging it."""

import itertools
from collections.abc import Collection
from typing import Any

from beamcore.errors import InputError
from scenarios.runtime.runner import Runner
from scenarios.studio.document import Document
from scenarios.studio.toml_text import Key
from scenarios.world.actors import Actor
from scenarios.world.art import Image
from scenarios.world.geometry import Box, Point

COMMON_SCREEN = 160, 160  # the area that both machines show, in any mode
WIDE_SCREEN = 240, 160


def unique_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}{number}" for number in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free not in taken)


def new_actor(document: Document, image: Image, /, **appearance: Any) -> tuple[str, dict[Key, Any]]:
    """The name and the keys of an actor near the screen's middle."""
    scenario = document.source.scenario
    name = unique_name(image.sheet, scenario.actors)
    across, down = COMMON_SCREEN if scenario.cpc.mode == 0 else WIDE_SCREEN
    stagger = 8 * (len(scenario.actors) % 5)  # so that new actors do not hide each other
    at = [max(0, across - image.width) // 16 * 8 + stagger, max(0, down - image.height) // 2]
    return name, {("actors", name, key): value for key, value in {"at": at, **appearance}.items()}


def add_actor(document: Document, image: Image, play: str | None = None) -> str:
    appearance = {"play": play} if play else {"sheet": image.sheet, "image": image.number}
    name, changes = new_actor(document, image, **appearance)
    document.edit("Add actor", changes)
    return name


def screen_box(run: Runner, actor: Actor) -> Box:
    left, top, width, height = actor.rectangle()
    x, y = (0, 0) if actor.fixed else run.world.view.scroll
    return left - x, top - y, width, height


def actor_at(run: Runner, point: Point) -> Actor | None:
    """The frontmost of the scenario's declared actors at a point of the screen."""
    for drawable in reversed(run.world.drawables() if run.scene else []):
        if isinstance(drawable, Actor) and drawable in run.world.actors.declared:
            left, top, width, height = screen_box(run, drawable)
            if 0 <= point[0] - left < width and 0 <= point[1] - top < height:
                return drawable
    return None


class Drag:
    """An actor being dragged. In any frame, its start position moves as far as the pointer."""

    def __init__(self, document: Document, run: Runner, actor: Actor) -> None:
        self._document, self._view = document, run.world.view
        self.name, self.box = actor.name, screen_box(run, actor)
        self._table = document.source.scenario.actors.get(actor.name)

    def by(self, dx: int, dy: int) -> None:
        if self._table is None or self._table.place is not None:
            raise InputError(f'the map places "{self.name}"', fix="Move it in the map.")
        if self._table.cell is None:
            x, y = self._table.at or (0, 0)
            key, value = "at", [x + dx, y + dy]
        else:
            x, y = self._view.middle(self._table.cell)
            cell = self._view.cell_at((x + dx, y + dy))
            if not self._view.require().contains(cell):
                return
            key, value = "cell", list(cell)
        self._document.edit(f"Move {self.name}", {("actors", self.name, key): value}, self)
