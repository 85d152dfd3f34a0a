"""Importing a picture: how it is cut into images, and how each machine would show it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beamcore.errors import InputError
from beamcore.files import tracking
from cpcsim.hardware import PENS
from scenarios.assets.cutting import Cut
from scenarios.assets.series import locate_art
from scenarios.assets.sheets import Sheet, read_sheet
from scenarios.backends.inspection import rgba, tiled
from scenarios.format.art import SheetTable
from scenarios.runtime.loading import start
from scenarios.runtime.reload import FileWatcher
from scenarios.starters import guess_size
from scenarios.studio import grid_detection, inks
from scenarios.studio.art import bare_scene
from scenarios.studio.document import Document
from scenarios.studio.paths import written_path
from scenarios.studio.scene_edits import unique_name
from scenarios.studio.toml_text import Key

MACHINES = ("gba", "cpc")
# A picture at least this wide, whose images would be larger than this, is probably a background.
BACKGROUND_WIDTH, LARGEST_IMAGE = 240, 128


@dataclass(frozen=True)
class Settings:
    name: str
    #: "sheets", "images" or "layers".
    kind: str = "sheets"
    size: tuple[int, int] | None = None
    transparent: Any = "auto"
    colours: int | None = None
    dither: bool = False
    cpc_mode: int = 1
    margin: int | None = None
    spacing: int | None = None


class Rendition(NamedTuple):
    """The whole picture in RGBA, as the artist drew it or as a machine shows it."""

    pixels: np.ndarray
    colours: int
    size: int = 0
    note: str = ""


class Import:
    """A picture being imported, or one already in the scenario whose settings are edited."""

    def __init__(self, document: Document, path: Path, existing: Key | None = None) -> None:
        self._document, self.path, self.existing = document, path, existing
        self._watched = FileWatcher()
        self._converted_from: object = None
        self._inks: list[int] | None = None  # the locked inks, with this picture's in free pens
        document.make_folder()
        self.whole = self._read("none")
        self.settings = self._read_settings(existing) if existing else self._guess_settings()
        self.count = 0
        #: Where the images lie in the picture, while the settings fit it.
        self.cut: Cut | None = None
        self.original = _rendition(self.opaque[None], 1)
        #: The picture on each machine, or a string that says why it cannot be converted.
        self.renditions: dict[str, Rendition | str] = {}
        #: Whether adding the picture would change the CPC's inks under the other art.
        self.recolours = False
        self.problem = ""

    @classmethod
    def of(cls, document: Document, path: Path) -> "Import":
        """Start an import. If the scenario already uses the file, its table is edited."""
        for key, file in picture_files(document).items():
            if file.resolve() == path.resolve():
                return cls(document, file, key)
        return cls(document, path)

    @property
    def opaque(self) -> np.ndarray:
        """The first frame, with its transparent colour showing."""
        return rgba(self.whole.palette[self.whole.images[0]])

    @property
    def extent(self) -> tuple[int, int]:
        return self.whole.images.shape[2], self.whole.images.shape[1]

    @property
    def cuttable(self) -> bool:
        return self.settings.kind == "sheets" and len(self.whole.images) == 1

    def change(self, **settings: Any) -> None:
        self.settings = replace(self.settings, **settings)

    def update(self) -> None:
        """Convert the picture again if a setting, the scenario or the file has changed."""
        inputs = replace(self.settings, name=""), self._document.text
        if not self._watched.changed() and inputs == self._converted_from:
            return
        self._converted_from, self.problem, self.cut, self.recolours = inputs, "", None, False
        try:
            self.whole = self._read("none")
            table = SheetTable(**self._table())
            sheet = self._read(
                table.transparent, size=table.size, margin=table.margin, spacing=table.spacing
            )
        except InputError as error:
            self.problem = f"{error.cause[0].upper()}{error.cause[1:]}. {error.fix}"
            return
        self.count, self._inks = len(sheet.images), inks.locked(self._document)
        if self._inks and self.existing is None:
            self._inks = inks.with_free_pens_filled(self._inks, sheet, PENS[self.settings.cpc_mode])
        elif self.existing is None:
            self.recolours = inks.displaced_by(self._document, self._edit()[1])
        margin, spacing = table.margin or 0, table.spacing or 0
        _, height, width = sheet.images.shape
        across = (self.extent[0] - margin + spacing) // (width + spacing)
        across = across if len(self.whole.images) == 1 else min(self.count, 8)
        self.original = _rendition(rgba(sheet.palette[sheet.images], sheet.images > 0), across)
        if len(self.whole.images) == 1:  # shown whole, so that the gaps can be seen
            self.cut = Cut((width, height), (across, self.count // across), margin, spacing)
            uncut = self._read(table.transparent, size=self.extent)
            pixels = rgba(uncut.palette[uncut.images[0]], uncut.images[0] > 0)
            self.original = self.original._replace(pixels=pixels)
        self.renditions = {machine: self._fit(machine, across) for machine in MACHINES}

    def accept(self) -> str:
        """Write the picture's table into the scenario, and return its name there."""
        self.update()
        if self.problem:
            raise InputError(self.problem)
        key, changes = self._edit()
        self._document.edit(f"Import {key[1]}", changes)
        self.existing = key
        self.change(name=key[1])
        return key[1]

    def _edit(self) -> tuple[Key, dict[Key, Any]]:
        """The picture's table, and all that accepting it changes in the scenario."""
        key = self.existing or (self.settings.kind, self._free_name(self.settings.name))
        changes = {(*key, name): value for name, value in self._changes().items()}
        if self.settings.cpc_mode != self._document.source.scenario.cpc.mode:
            changes["cpc", "mode"] = self.settings.cpc_mode
        if self._inks and self.existing is None:
            changes |= inks.changes(self._document, self._inks)
        return key, changes

    def _changes(self) -> dict[str, Any]:
        table = self._table()
        if self.existing is None:
            return table
        before, now = self._read_settings(self.existing), self.settings
        keys = ("size", "margin", "spacing", "transparent", "colours", "dither")
        changes = {k: table.get(k) for k in keys if getattr(before, k) != getattr(now, k)}
        if changes.keys() & {"size", "margin", "spacing"}:  # a grid would no longer fit
            changes |= {k: table.get(k) for k in ("size", "margin", "spacing", "grid")}
        return changes

    def _table(self) -> dict[str, Any]:
        settings = self.settings
        is_cut = settings.kind == "sheets" and (settings.size != self.extent or settings.margin)
        size = list(settings.size) if settings.size and is_cut else None
        transparent = None if settings.transparent == "auto" else settings.transparent
        values = {"size": size, "transparent": transparent, "colours": settings.colours}
        values |= {"dither": settings.dither or None}
        if size:
            values |= {"margin": settings.margin, "spacing": settings.spacing}
        return {"file": self._file_value()} | {k: v for k, v in values.items() if v is not None}

    def _file_value(self) -> str:
        """The path from the scenario's folder, or an absolute one if an example's copy needs it."""
        folder, path = self._document.path.parent.resolve(), self.path.resolve()
        outside_example = self._document.bundled and not path.is_relative_to(folder)
        return path.as_posix() if outside_example else written_path(path, folder)

    def _read(self, transparent: Any, **cut: Any) -> Sheet:
        opened: set[Path] = set()
        try:
            with tracking(opened):
                return read_sheet(self.path, transparent=transparent, **cut)
        finally:
            self._watched.add(opened)

    def _fit(self, machine: str, across: int) -> Rendition | str:
        """Convert the picture along with the other sheets, as they share the machine's colours."""
        kind = self.settings.kind
        name = self.existing[1] if self.existing else self._free_name("new")
        try:
            tables = bare_scene(self._document, machine)
            own = {"kind": self._document.get(kind, name, "kind")} if kind == "layers" else {}
            own["flip"] = self._document.get(kind, name, "flip", machine=machine) or "none"
            tables[kind] = {**(tables.get(kind) or {}), name: self._table() | own}
            tables["cpc"]["mode"] = self.settings.cpc_mode
            tables["cpc"] |= {"inks": self._inks} if self._inks else {}
            run = start(self._document.path, "", **tables)
            run.step()
            inspector = run.inspector()
            fitted = inspector.fit_layer() if kind == "layers" else inspector.fit_sheet(name)
        except InputError as error:
            return f"{error.cause}. {error.fix}".rstrip(". ") + "."
        return _rendition(fitted.images, across)._replace(size=fitted.size, note=fitted.note)

    def _free_name(self, name: str) -> str:
        scenario = self._document.source.scenario
        taken = [*scenario.sheets, *scenario.images, *scenario.layers]
        return unique_name(re.sub(r"[^\w-]+", "_", name).strip("_") or "art", taken)

    def _guess_settings(self) -> Settings:
        sheet, mode = self._read("auto"), self._document.source.scenario.cpc.mode
        settings = Settings(self._free_name(self.path.stem.lower()), cpc_mode=mode)
        if len(sheet.images) > 1:
            return settings
        slots, screen = sheet.images[0], Settings(settings.name, "layers", cpc_mode=mode)
        opaque, cut = slots.all(), grid_detection.guess_cut(slots)
        images = cut.images(sheet.images) if cut.spacing else sheet.images
        if opaque and grid_detection.has_plain_border(images):
            paper = images[0, 0, 0]
            settings = replace(settings, transparent=hex_colour(sheet.palette[paper]))
            cut = (
                cut if cut.spacing else grid_detection.guess_cut(np.where(slots == paper, 0, slots))
            )
        elif opaque and not cut.spacing and self.extent[0] >= BACKGROUND_WIDTH:
            return screen
        size = cut.size if cut.size != self.extent else guess_size(sheet)
        if self.extent[0] >= BACKGROUND_WIDTH and max(size or cut.size) > LARGEST_IMAGE:
            return screen
        return replace(settings, size=size, margin=cut.margin or None, spacing=cut.spacing or None)

    def _read_settings(self, key: Key) -> Settings:
        scenario = self._document.source.scenario
        table = getattr(scenario, key[0])[key[1]]
        size, (width, height) = getattr(table, "size", None), self.extent
        margin, spacing = getattr(table, "margin", None), getattr(table, "spacing", None)
        if grid := getattr(table, "grid", None):
            gap = spacing or 0
            lost = 2 * (margin or 0) - gap
            size = (width - lost) // grid[0] - gap, (height - lost) // grid[1] - gap
        clear = table.transparent
        clear = hex_colour(clear) if isinstance(clear, tuple) else clear
        conversion = clear, table.colours, table.dither, scenario.cpc.mode
        return Settings(key[1], key[0], size, *conversion, margin, spacing)


def picture_files(document: Document) -> dict[Key, Path]:
    """The file of each of a scenario's sheets, images and layers that can be found."""
    source, found = document.source, dict[Key, Path]()
    for kind in "sheets", "images", "layers":
        for name, table in getattr(source.scenario, kind).items():
            try:
                found[kind, name] = locate_art(source.path.parent, table.file)
            except InputError:
                continue  # the scene reports the missing file
    return found


def hex_colour(colour: Any) -> str:
    return "#" + bytes(map(int, colour[:3])).hex()


def _rendition(images: np.ndarray, across: int) -> Rendition:
    pixels = tiled(images, min(across, len(images)))
    return Rendition(pixels, len(np.unique(pixels.view(np.uint32)[pixels[..., 3] > 0])))
