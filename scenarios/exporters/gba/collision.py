"""A map's collision grid, and the tables that walking needs, as data for C."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from scenarios.maps.collision import NONE, CollisionGrid, Column, Profile
from scenarios.maps.grid import Cell
from scenarios.maps.paths import DIAGONAL, STEPS, STRAIGHT
from scenarios.maps.tilemap import TileMap

BLOCKED = 0x8000  # in a cell, over the number of its profile


@dataclass
class CollisionData:
    cells: np.ndarray  # (rows, columns)
    profiles: np.ndarray  # (count, cell width, 3); the first is open
    flat_profiles: int  # these come first, and have all their columns alike


def collision_data(tilemap: TileMap, side_view: bool) -> CollisionData:
    """Only a side view has profiles besides the open one."""
    left, top, columns, rows = tilemap.bounds
    cells = [(x, y) for y in range(top, top + rows) for x in range(left, left + columns)]
    grid = CollisionGrid(tilemap)
    shapes: list[Profile] = [grid.profile(cell) if side_view else () for cell in cells]
    distinct = sorted(dict.fromkeys([(), *shapes]), key=lambda profile: len(set(profile)))
    numbers = {profile: number for number, profile in enumerate(distinct)}
    words = [
        numbers[profile] | (0 if tilemap.enterable(cell) else BLOCKED)
        for cell, profile in zip(cells, shapes, strict=True)
    ]
    nothing = (Column(NONE, NONE, NONE),) * tilemap.grid.width
    return CollisionData(
        np.array(words, "<u2").reshape(rows, columns),
        np.array([profile or nothing for profile in distinct], "<i2"),
        sum(len(set(profile)) <= 1 for profile in distinct),
    )


def cell_runs(cells: Iterable[Cell]) -> list[tuple[int, int, int]]:
    """The row, and the first and last columns, of each run of neighbours."""
    ordered = enumerate(sorted({(y, x) for x, y in cells}))
    groups = groupby(ordered, lambda item: (item[1][0], item[1][1] - item[0]))
    runs = ([cell for _, cell in group] for _, group in groups)
    return [(*run[0], run[-1][1]) for run in runs]


def walking_area(tilemap: TileMap) -> tuple[int, int, int, int]:
    """The box around the map's cells in the grid's axes, and one more cell all round."""
    left, top, columns, rows = tilemap.bounds
    # On a staggered map the furthest cell can be the one next to a corner.
    xs = left, left + 1, left + columns - 2, left + columns - 1
    ys = top, top + 1, top + rows - 2, top + rows - 1
    axes = np.array([tilemap.grid.to_axes((x, y)) for x in xs for y in ys])
    (a, b), (width, height) = (axes.min(0) - 1).tolist(), (np.ptp(axes, axis=0) + 3).tolist()
    return a, b, width, height


class StepTables:
    """For each cell of `walking_area`, a bit for each of `STEPS`."""

    def __init__(self, tilemap: TileMap) -> None:
        self._grid = grid = tilemap.grid
        self.area = left, top, width, height = walking_area(tilemap)
        is_open = np.zeros((width + 2, height + 2), bool)
        for a, b in np.ndindex(width, height):
            is_open[a + 1, b + 1] = tilemap.enterable(grid.from_axes((left + a, top + b)))
        self.open_cells = int(is_open.sum())

        def beside(da: int, db: int) -> np.ndarray:
            return is_open[1 + da :, 1 + db :][:width, :height]

        #: The steps that can be taken, which cut no corner.
        self.possible = np.zeros((width, height), np.uint8)
        for bit, (da, db) in enumerate(STEPS):
            allowed = (
                beside(da, db) & beside(da, 0) & beside(0, db) if da and db else beside(da, db)
            )
            self.possible[allowed] |= 1 << bit

    def shortest(self, goal: Cell) -> np.ndarray:
        """The steps that are on a shortest way to a cell, by Dijkstra's search back from it.

        A* finds the same path among these as among all: a step that is on no shortest way gives no
        cell of such a way its parent, and does not change the order in which those are visited.
        """
        left, top, width, height = self.area
        a, b = self._grid.to_axes(goal)
        steps = np.zeros_like(self.possible)
        costs = {(a - left, b - top): 0}
        queue = [(0, a - left, b - top)]
        while queue:
            cost, a, b = heapq.heappop(queue)
            if cost > costs[a, b]:
                continue
            for bit, (da, db) in enumerate(STEPS):
                x, y = before = a - da, b - db
                if not (0 <= x < width and 0 <= y < height and self.possible[before] >> bit & 1):
                    continue
                total = cost + (DIAGONAL if da and db else STRAIGHT)
                if total < costs.get(before, total + 1):
                    costs[before], steps[before] = total, 0
                    heapq.heappush(queue, (total, x, y))
                if total == costs[before]:
                    steps[before] |= 1 << bit
        return steps
