"""A scene's windows, as the GBA's registers."""

import functools
from collections.abc import Iterable, Mapping

import numpy as np

from beamcore.errors import InputError, did_you_mean
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from scenarios.backends.gba.effects import ALL_LAYERS
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.world.drawable import Drawable
from scenarios.world.geometry import centre
from scenarios.world.scenery import Window
from scenarios.world.world import World

_GROUPS = {"all": ALL_LAYERS, "actors": reg.LAYER_OBJ, "effects": reg.WIN_EFFECTS}
_LINE_MIDDLES = np.arange(HEIGHT) + 0.5
_SIDES = np.array([[-1.0], [1.0]])


def check_windows(world: World, groups: Mapping[str, int]) -> None:
    shapes = [name for name, window in world.windows.items() if window.shape != "actor"]
    if len(shapes) > 2:
        cause = f"there are {len(shapes)} rectangles and ellipses, and the GBA has 2 windows"
        raise world.source.error(("windows", shapes[2]), cause, "Move and resize one instead.")
    for name, window in world.windows.items():
        for key in "inside", "outside":
            with world.source.at("windows", name, key):
                layer_bits(getattr(window, key), groups)
        with world.source.at("windows", name, "follow"):
            if window.follow is not None:
                world.names.expect_actor(window.follow)
            elif window.shape == "actor":
                raise InputError("no actor gives it its shape", fix='Add follow = "name".')


def set_windows(
    registers: RegisterCache, world: World, groups: Mapping[str, int]
) -> tuple[int, list[Drawable]]:
    """Returns DISPCNT's window bits, and the actors that shape the OBJ window."""
    enabled = inside = outside = number = 0
    masks: list[Drawable] = []
    for window in world.windows.values():
        if not window.visible:
            continue
        shown = layer_bits(window.inside, groups)
        outside |= layer_bits(window.outside, groups)
        if window.shape == "actor":
            masks += world.actors.tagged(str(window.follow))
            enabled, outside = enabled | reg.OBJ_WIN_ON, outside | shown << 8
        else:
            _set_edges(registers, world, window, number)
            enabled, inside = enabled | reg.WIN0_ON << number, inside | shown << 8 * number
            number += 1
    registers.set(reg.WININ, inside)
    registers.set(reg.WINOUT, outside)
    return enabled, masks


def layer_groups(world: World, numbers: Mapping[str, int]) -> dict[str, int]:
    """The bits of WININ for each name that a window may show, given each plane's BG."""
    groups = _GROUPS | dict.fromkeys(world.layers, 0)  # a hidden layer may have no BG
    for name, number in numbers.items():
        group = name if name in world.layers else "map"
        groups[group] = groups.get(group, 0) | 1 << number
    return groups


def layer_bits(names: Iterable[str] | None, groups: Mapping[str, int]) -> int:
    bits = 0
    for name in ("all", "effects") if names is None else names:
        if name not in groups:
            raise InputError(f'there is no layer "{name}"', fix=did_you_mean(name, groups))
        bits |= groups[name]
    return bits


def _set_edges(registers: RegisterCache, world: World, window: Window, number: int) -> None:
    x, y = map(float, window.at)
    if window.follow and (followed := world.actors.tagged(window.follow)):
        (middle_x, middle_y), scroll = centre(followed[0].rectangle()), world.view.scroll
        x, y = x + middle_x - scroll[0], y + middle_y - scroll[1]
    across, down = float(max(0, window.size[0])) / 2, float(max(0, window.size[1])) / 2
    registers.set(reg.WIN0V + 2 * number, _span(y, down, HEIGHT))
    if window.shape == "ellipse" and down:
        # The edges change in H-blank, when the pixel counter is already past 240.
        registers.set_lines(reg.WIN0H + 2 * number, _ellipse(x, y, across, down))
    else:
        registers.set(reg.WIN0H + 2 * number, _span(x, across, WIDTH))


@functools.lru_cache(8)
def _span(middle: float, half: float, limit: int) -> int:
    return int(_spans(middle, half, limit)[0])


@functools.lru_cache(4)
def _ellipse(x: float, y: float, across: float, down: float) -> np.ndarray:
    rise = (_LINE_MIDDLES - y) / down
    return _spans(x, across * np.sqrt(np.maximum(0.0, 1.0 - rise * rise)), WIDTH)


def _spans(middle: float, halves: float | np.ndarray, limit: int) -> np.ndarray:
    """For each half width, a window's first and last edge as its register holds them."""
    ends = (middle + _SIDES * halves + 0.5).round(9)  # without rounding error
    edges = np.minimum(np.maximum(ends, 0.0), limit).astype(np.int64)
    return edges[0] << 8 | edges[1]
