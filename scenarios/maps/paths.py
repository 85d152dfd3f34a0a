"""The shortest walk between two cells, by A*."""

import heapq
from collections.abc import Callable
from functools import cache

from scenarios.maps.grid import Cell, Grid

MAX_PATH_CELLS = 65_536  # the most that one search visits

STRAIGHT, DIAGONAL = 70, 99  # 99/70 is close to the square root of 2
_EDGES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_CORNERS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
STEPS = _EDGES + _CORNERS


def find_path(
    grid: Grid,
    enterable: Callable[[Cell], bool],
    start: Cell,
    goal: Cell,
    diagonal: bool,
    nearest: bool,
) -> list[Cell] | None:
    """The cells after `start`, up to `goal`; or, with `nearest`, as close to it as can be."""
    start, goal = grid.to_axes(start), grid.to_axes(goal)
    is_open = cache(lambda a, b: enterable(grid.from_axes((a, b))))
    if start != goal and not nearest and not is_open(*goal):
        return None
    saving = 2 * STRAIGHT - DIAGONAL if diagonal else 0

    def estimate(a: int, b: int) -> int:
        across, down = abs(a - goal[0]), abs(b - goal[1])
        return STRAIGHT * (across + down) - saving * min(across, down)

    costs = {start: 0}
    parents: dict[Cell, Cell] = {}
    queue = [(estimate(*start), estimate(*start), start)]
    closest = estimate(*start), start
    while queue and len(costs) <= MAX_PATH_CELLS:
        total, left, here = heapq.heappop(queue)
        if total - left > costs[here]:
            continue
        if left < closest[0]:
            closest = left, here
        if here == goal:
            break
        a, b = here
        for da, db in STEPS if diagonal else _EDGES:
            there = a + da, b + db
            cost = total - left + (DIAGONAL if da and db else STRAIGHT)
            if cost >= costs.get(there, cost + 1) or not is_open(*there):
                continue
            if da and db and not (is_open(a + da, b) and is_open(a, b + db)):
                continue
            costs[there], parents[there] = cost, here
            ahead = estimate(*there)
            heapq.heappush(queue, (cost + ahead, ahead, there))

    here = closest[1]
    if here != goal and not nearest:
        return None
    steps = []
    while here != start:
        steps.append(grid.from_axes(here))
        here = parents[here]
    return steps[::-1]
