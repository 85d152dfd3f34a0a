"""A document's sheets and animations, as the scene reads them, cached until they change."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from beamcore.errors import InputError
from beamcore.files import tracking
from scenarios.backends.inspection import rgba
from scenarios.format.reader import Source
from scenarios.format.scene import ActorTable
from scenarios.notices import Notices, unlogged
from scenarios.runtime.reload import FileWatcher
from scenarios.studio.document import Document
from scenarios.world.actor_state import MIRROR_X, MIRROR_Y
from scenarios.world.animations import Animation, Animations
from scenarios.world.art import Image
from scenarios.world.catalogue import Catalogue

# With a frame of a millisecond, a step's ticks give its time in either unit.
_FRAME_SECONDS = Fraction(1, 1000)
TICKS_PER_UNIT = 1_000_000
CPC_PIXEL_WIDTHS = (2, 1, 0.5)  # by mode
_CPC_DISPLAY_KEYS = ("mode", "timing", "printing", "inks", "border")


class Art:
    """The art being edited. After an error it keeps the last good art, and sets `problem`."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._watched = FileWatcher()
        self._version: object = None
        self._tables: object = None
        self._catalogue: Catalogue | None = None
        self.images: dict[str, list[Image]] = {}
        self.timed: set[str] = set()  # the sheets whose files give times
        self.tags: dict[str, str] = {}  # the sheet of each animation that art files define
        self.animations: dict[str, Animation] = {}
        #: The width of a pixel of the scenario's screen, if its height is 1.
        self.pixel_width: float = 1
        self.problem = ""

    def update(self) -> None:
        if self._watched.changed():
            self._version = self._tables = None
        version = self._document.text, self._document.viewed_machine
        if self._version == version:
            return
        self._version, self.problem = version, ""
        opened: set[Path] = set()
        try:
            with tracking(opened):
                self._read(self._document.source)
        except InputError as error:
            self.problem = str(error)
        self._watched.add(opened)

    def find(self, name: str | None, sheet: str | None = None) -> Animation | None:
        """An animation by the name that a table gives it. A tag is taken from `sheet` first."""
        names = name, f"{sheet}:{name}", f"{self.tags.get(name or '')}:{name}"
        return next((self.animations[each] for each in names if each in self.animations), None)

    def first_image(self, actor: ActorTable) -> Image | None:
        """The image that an actor starts on."""
        if (animation := self.find(actor.play, actor.sheet)) is None:
            if self._catalogue and (actor.sheet is not None or actor.image is not None):
                return self._catalogue.image(actor.image or 0, actor.sheet)
            gait = actor.gaits.get("idle") or next(iter(actor.gaits.values()), None)
            animation = self.find(gait)
        return animation.steps[0].image if animation else None

    def _read(self, source: Source) -> None:
        tables = source.path, source.scenario.sheets, source.scenario.images
        if self._catalogue is None or tables != self._tables:
            with unlogged():  # the scene gives the notices
                self._catalogue, self._tables = Catalogue(source, Notices()), tables
        catalogue = self._catalogue
        self.animations = Animations(source, catalogue, _FRAME_SECONDS).named
        self.images, scenario = catalogue.images, source.scenario
        self.pixel_width = CPC_PIXEL_WIDTHS[scenario.cpc.mode] if scenario.machine == "cpc" else 1
        self.timed = {name for name, sheet in catalogue.sheets.items() if sheet.ms}
        self.tags = {name: name for name in self.timed}
        for name, sheet in catalogue.sheets.items():
            self.tags |= {word: name for tag in sheet.tags for word in (tag, f"{name}:{tag}")}


def pixels_of(image: Image, mirror: int = 0) -> np.ndarray:
    """An image as the artist drew it, in RGBA. The array is cached, so its texture is too."""
    if ("rgba", mirror) not in image.fitted:
        down, across = (-1 if mirror & bit else 1 for bit in (MIRROR_Y, MIRROR_X))
        slots = image.pixels[::down, ::across]
        image.fitted["rgba", mirror] = rgba(image.palette.colours[slots], slots > 0)
    return image.fitted["rgba", mirror]


def silhouette(image: Image, mirror: int = 0) -> np.ndarray:
    """The image in pale greys, to be tinted."""
    if ("pale", mirror) not in image.fitted:
        pixels = pixels_of(image, mirror).copy()
        pixels[..., :3] = 160 + pixels[..., :3].mean(axis=-1, keepdims=True) * 95 // 255
        image.fitted["pale", mirror] = pixels
    return image.fitted["pale", mirror]


def bare_scene(document: Document, machine: str) -> dict[str, Any]:
    """The tables that decide how a scenario's art looks on a machine, with nothing on the scene."""
    tables = {key: document.get(key, machine=machine) for key in ("backdrop", "sheets", "images")}
    cpc = document.get("cpc", machine=machine) or {}
    return {**tables, "machine": machine, "cpc": {k: cpc[k] for k in _CPC_DISPLAY_KEYS if k in cpc}}
