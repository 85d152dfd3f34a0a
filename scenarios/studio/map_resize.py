"""Resizing a map that the scenario holds, so that what stands on it stays where it was."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from beamcore.errors import InputError
from scenarios.maps.grid import Cell, Grid, Point
from scenarios.notices import unlogged
from scenarios.runtime.loading import start
from scenarios.studio.map_edits import EMPTY, MAX_SIDE, InlineMap, commit, written
from scenarios.studio.map_text import Rows
from scenarios.studio.references import ENTRY_LISTS, Tables, roots
from scenarios.studio.toml_text import Key, look_up, put

_CELL_FIELDS = "cell", "place", "walk", "enters"


class Resizing(NamedTuple):
    """A new size, and how far the old cells move."""

    size: tuple[int, int]
    shift: Cell

    def moved(self, cell: Cell) -> Cell:
        return cell[0] + self.shift[0], cell[1] + self.shift[1]

    def nearest(self, cell: Cell) -> Cell:
        """Where a cell goes, or else the nearest that is left."""
        x, y = self.moved(cell)
        return max(0, min(x, self.size[0] - 1)), max(0, min(y, self.size[1] - 1))

    def keeps(self, cell: Cell) -> bool:
        return self.nearest(cell) == self.moved(cell)

    def rows(self, old: Rows) -> Rows:
        new = [[EMPTY] * self.size[0] for _ in range(self.size[1])]
        for cell in filter(self.keeps, itertools.product(range(len(old[0])), range(len(old)))):
            x, y = self.moved(cell)
            new[y][x] = old[cell[1]][cell[0]]
        return new

    def picture_shift(self, grid: Grid, old_size: tuple[int, int]) -> Point:
        """How far the old cells move in the map's picture, in pixels."""
        before, after = grid.extent((0, 0, *old_size)), grid.extent((0, 0, *self.size))
        x, y = grid.corner(self.shift)
        return x + before[0] - after[0], y + before[1] - after[1]


def resize(inline: InlineMap, size: tuple[int, int], anchor: tuple[int, int] = (0, 0)) -> list[str]:
    """Resize every layer. Returns the tables whose cells were cut off, and moved to the edge.

    `anchor` is the part that stays, on each axis: 0 for the start, 1 the middle, and 2 the end.
    """
    if not all(
        1 <= side <= max(MAX_SIDE, old) for side, old in zip(size, inline.size, strict=True)
    ):
        cause = f"the map cannot be {size[0]}x{size[1]} cells"
        raise InputError(cause, fix=f"Each must be from 1 to {MAX_SIDE}. Use Tiled for more.")
    if size == inline.size:
        return []
    x, y = (int((size[axis] - inline.size[axis]) * anchor[axis] / 2) for axis in (0, 1))
    if inline.table.orientation == "staggered":
        y -= y % 2  # or else every row would lean the other way
    resizing, document = Resizing(size, (x, y)), inline.document
    text, tables, cut_off = document.toml, written(document), []
    for key, part in inline.parts().items():
        for layer, rows in part.get("layers", {}).items():
            if (len(rows[0]), len(rows)) != inline.size:
                cause = "the map has another size on the other machine"
                raise InputError(cause, fix="Resize both in the file.")
            text = put(text, (*key, "layers", layer), resizing.rows(rows))
        if "blocked" in part:
            blocked = [list(resizing.moved(at)) for at in part["blocked"] if resizing.keeps(at)]
            text = put(text, (*key, "blocked"), blocked)
    for key, table in _tables_on(inline, tables):
        for field in _CELL_FIELDS:
            if isinstance(cell := table.get(field), list):
                # A cell that was off the map on purpose keeps its distance.
                at = cell[0], cell[1]
                new = resizing.nearest(at) if inline.inside([at]) else resizing.moved(at)
                text = put(text, (*key, field), list(new))
                if new != resizing.moved(at):
                    cut_off.append(".".join(part for part in key if isinstance(part, str)))
        if isinstance(camera := table.get("camera"), list):
            dx, dy = resizing.picture_shift(inline.grid, inline.size)
            text = put(text, (*key, "camera"), [camera[0] + dx, camera[1] + dy])
    commit(document, "Resize map", _with_camera_kept(inline, text, resizing))
    return list(dict.fromkeys(cut_off))


def _tables_on(inline: InlineMap, tables: Tables) -> Iterator[tuple[Key, Tables]]:
    """The actors and entries that are about this map: the first, unless they name another."""
    scenario = inline.document.source.scenario
    first = "map" if scenario.map else next(iter(scenario.maps))
    for key, table in _placed_tables(tables):
        if table.get("map", first) == inline.key[-1]:
            yield key, table


def _placed_tables(tables: Tables) -> Iterator[tuple[Key, Tables]]:
    for (root, own), kind in itertools.product(
        roots(tables).items(), ("actors", "templates", *ENTRY_LISTS)
    ):
        group: Any = own.get(kind, [])
        for name, table in group.items() if isinstance(group, dict) else enumerate(group):
            if isinstance(table, dict):
                yield (*root, kind, name), table


def _with_camera_kept(inline: InlineMap, text: str, resizing: Resizing) -> str:
    """Places in pixels count from the screen, so the camera must stay on the same cells."""
    document = inline.document
    tables = written(document)
    in_pixels = any(
        ("at" in table and not table.get("fixed") and not {"text", "window"} & table.keys())
        or "within" in table
        or "click" in table
        for _, table in _placed_tables(tables)
    )
    if not (in_pixels or any("camera" in part for part in inline.parts().values())):
        return text  # it stays centred
    shared: list[int] | None = None
    for machine in sorted(document.machines, key=lambda name: name != document.own_machine):
        try:
            with unlogged():
                run = start(document.path, document.plain, machine=machine)
        except InputError:
            continue  # it did not load there before either
        name = inline.key[-1]
        view = dict(zip(run.world.view.maps, run.world.view.each_map(), strict=True)).get(name)
        if view is None:
            continue
        dx, dy = resizing.picture_shift(view.require().grid, inline.size)
        camera, own = [view.offset[0] + dx, view.offset[1] + dy], ("on", machine, *inline.key)
        has_shared = look_up(tables, inline.key) is not None
        if has_shared and not look_up(tables, (*own, "camera")) and shared in (None, camera):
            text, shared = put(text, (*inline.key, "camera"), camera), camera
        else:
            text = put(text, (*own, "camera"), camera)
    return text
