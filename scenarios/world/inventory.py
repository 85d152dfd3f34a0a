"""A panel of slots that shows what has been picked up."""

import numpy as np

from scenarios.format.scene import InventoryTable
from scenarios.world.actors import Actor
from scenarios.world.art import Image
from scenarios.world.drawable import Drawable
from scenarios.world.text import OVER_ACTORS, PlainPalette

BORDER = 1
EDGE, PAPER = 1, 2


class Inventory:
    """The actors that were collected, in order. `"key" in inventory` tests a type or name."""

    def __init__(self, table: InventoryTable, plain_palette: PlainPalette) -> None:
        self.slots, self._pitch = table.slots, table.size + BORDER
        pixels = np.full(
            (self._pitch + BORDER, self._pitch * table.slots + BORDER), PAPER, np.uint8
        )
        pixels[:: self._pitch] = pixels[:, :: self._pitch] = EDGE
        self.palette = plain_palette((table.colour, table.paper))
        picture = Image(pixels, self.palette)
        self.panel = Drawable("inventory", picture, table.at)
        self.panel.fixed, self.panel.order = True, OVER_ACTORS
        self.visible = table.visible
        self.items: list[Actor] = []
        self._contents: object = None  # what the icons were made for
        self._icons: list[Drawable] = []

    def __contains__(self, kind: str) -> bool:
        return any(kind in (item.type, item.name) for item in self.items)

    def add(self, actor: Actor) -> bool:
        """Take an actor off the scene and into the panel. False if the panel is full."""
        if len(self.items) >= self.slots or not actor.alive:
            return False
        actor.remove()
        self.items.append(actor)
        return True

    def take(self, kind: str) -> Actor | None:
        """Remove and return the first item of this type or name."""
        item = next((item for item in self.items if kind in (item.type, item.name)), None)
        if item:
            self.items.remove(item)
        return item

    def icon(self, slot: int, name: str, picture: Image | None) -> Drawable:
        """A picture in the middle of a slot."""
        middle = (self._pitch + BORDER) // 2
        at = self.panel.x + slot * self._pitch + middle, self.panel.y + middle
        icon = Drawable(name, picture, at)
        icon.anchor, icon.fixed, icon.order = "center", True, OVER_ACTORS
        return icon

    def drawables(self) -> list[Drawable]:
        if not self.visible:
            return []
        contents = self.panel.at, [(item.name, item.picture) for item in self.items]
        if contents != self._contents:
            icons = (self.icon(slot, *item) for slot, item in enumerate(contents[1]))
            self._contents, self._icons = contents, [icon for icon in icons if icon.picture]
        return [self.panel, *self._icons]
