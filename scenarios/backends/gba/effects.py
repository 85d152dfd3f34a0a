"""Fades, translucency, mosaic, windows and the backdrop, as the GBA's registers."""

import functools
from collections.abc import Iterable, Mapping
from math import floor

import numpy as np

from beamcore.errors import InputError, did_you_mean
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.tiles import to_colours
from scenarios.backends.base import gradient
from scenarios.backends.gba.register_cache import RegisterValues
from scenarios.world.art import Colour
from scenarios.world.drawable import Drawable
from scenarios.world.geometry import centre, snap_to_pixel
from scenarios.world.scenery import Window
from scenarios.world.world import World

FULL = 16  # the largest blend coefficient, and the largest mosaic block
ALL_LAYERS = 0x1F
_GROUPS = {"all": ALL_LAYERS, "actors": reg.LAYER_OBJ, "effects": reg.WIN_EFFECTS}


def backdrop(world: World) -> RegisterValues:
    if (colours := world.screen.gradient) is None:
        return {}
    lines = lines_of(colours)
    return {reg.PALETTE: int(lines[0]) if len(colours) == 1 else lines}


@functools.lru_cache(4)
def lines_of(colours: tuple[Colour, ...]) -> np.ndarray:
    return to_colours(gradient(colours, HEIGHT))


def mosaic(world: World, drawables: Iterable[Drawable]) -> tuple[RegisterValues, bool]:
    """MOSAIC, and whether it applies to everything, as no layer or sprite selects it."""
    if (size := min(FULL, round(world.screen.mosaic)) - 1) <= 0:
        return {reg.MOSAIC: 0}, False
    everything = not any(each.mosaic for each in (*drawables, *world.layers.values()))
    return {reg.MOSAIC: size * 0x1111}, everything


def opacities(drawables: Iterable[Drawable]) -> list[int]:
    """Those of the translucent ones, in sixteenths."""
    return [sixteenths(drawable.opacity) for drawable in drawables if 0 < drawable.opacity < 1]


def blending(
    world: World, numbers: Mapping[str, int], sprite_levels: list[int]
) -> tuple[RegisterValues, int]:
    """The blend registers, and how many fades and opacities are wanted. A GBA has only one."""
    translucent = [it for it in world.layers.values() if it.visible and 0 < it.opacity < 1]
    if not (translucent or sprite_levels) and world.screen.fade == 0:
        return {reg.BLDCNT: 0, reg.BLDY: 0}, 0
    levels = [sixteenths(layer.opacity) for layer in translucent] + sprite_levels
    everything = ALL_LAYERS | reg.LAYER_BACKDROP
    fade = sixteenths(world.screen.fade)
    values: RegisterValues = {reg.BLDCNT: 0, reg.BLDY: fade}
    if fade:
        effect = reg.BLEND_BRIGHTEN if world.screen.fade_to == "white" else reg.BLEND_DARKEN
        values[reg.BLDCNT] = effect | everything
        if levels:
            world.notices.add("During a fade the GBA has no translucency: all is opaque.")
    elif levels:
        first = sum(1 << numbers[layer.name] for layer in translucent if layer.name in numbers)
        values[reg.BLDCNT] = reg.BLEND_ALPHA | first | everything << reg.BLEND_SECOND_SHIFT
        values[reg.BLDALPHA] = levels[0] | FULL - levels[0] << 8
        if len(set(levels)) > 1:
            world.notices.add("The GBA has one opacity at a time: all take that of the first.")
    return values, bool(fade) + len(set(levels))


def sixteenths(share: float) -> int:
    return max(0, min(FULL, floor(snap_to_pixel(share * FULL + 0.5))))


def check_windows(world: World, numbers: Mapping[str, int]) -> None:
    shapes = [name for name, window in world.windows.items() if window.shape != "actor"]
    if len(shapes) > 2:
        cause = f"there are {len(shapes)} rectangles and ellipses, and the GBA has 2 windows"
        raise world.source.error(("windows", shapes[2]), cause, "Move and resize one instead.")
    for name, window in world.windows.items():
        for key in "inside", "outside":
            with world.source.at("windows", name, key):
                layer_bits(getattr(window, key), world, numbers)
        with world.source.at("windows", name, "follow"):
            if window.follow is not None:
                world.names.expect_actor(window.follow)
            elif window.shape == "actor":
                raise InputError("no actor gives it its shape", fix='Add follow = "name".')


def windows(world: World, numbers: Mapping[str, int]) -> tuple[RegisterValues, int, list[Drawable]]:
    """The window registers, DISPCNT's window bits, and the actors that shape the OBJ window."""
    values: RegisterValues = {}
    enabled = inside = outside = number = 0
    masks: list[Drawable] = []
    for window in world.windows.values():
        if not window.visible:
            continue
        shown = layer_bits(window.inside, world, numbers)
        outside |= layer_bits(window.outside, world, numbers)
        if window.shape == "actor":
            masks += world.actors.tagged(str(window.follow))
            enabled, outside = enabled | reg.OBJ_WIN_ON, outside | shown << 8
        else:
            values |= _edges(world, window, number)
            enabled, inside = enabled | reg.WIN0_ON << number, inside | shown << 8 * number
            number += 1
    return values | {reg.WININ: inside, reg.WINOUT: outside}, enabled, masks


def layer_bits(names: Iterable[str] | None, world: World, numbers: Mapping[str, int]) -> int:
    known = _GROUPS | dict.fromkeys(world.layers, 0)  # a hidden layer may have no BG
    for name, number in numbers.items():
        group = name if name in world.layers else "map"
        known[group] = known.get(group, 0) | 1 << number
    bits = 0
    for name in ("all", "effects") if names is None else names:
        if name not in known:
            raise InputError(f'there is no layer "{name}"', fix=did_you_mean(name, known))
        bits |= known[name]
    return bits


def _edges(world: World, window: Window, number: int) -> RegisterValues:
    x, y = window.at
    if window.follow and (followed := world.actors.tagged(window.follow)):
        (middle_x, middle_y), scroll = centre(followed[0].rectangle()), world.view.scroll
        x, y = x + middle_x - scroll[0], y + middle_y - scroll[1]
    across, down = max(0, window.size[0]) / 2, max(0, window.size[1]) / 2
    half_width: float | np.ndarray = across
    if window.shape == "ellipse" and down:
        # The edges change in H-blank, when the pixel counter is already past 240.
        rise = (np.arange(HEIGHT) + 0.5 - y) / down
        half_width = across * np.sqrt(np.maximum(0, 1 - rise * rise))
    return {
        reg.WIN0V + 2 * number: _span(y, down, HEIGHT),
        reg.WIN0H + 2 * number: _span(x, half_width, WIDTH),
    }


def _span(middle: float, half: float | np.ndarray, limit: int) -> int | np.ndarray:
    """A window's first and last edge, as its register holds them."""
    ends = np.round([middle - half + 0.5, middle + half + 0.5], 9)  # without rounding error
    start, end = np.clip(np.floor(ends), 0, limit).astype(int)
    edges = start << 8 | end
    return edges if edges.ndim else int(edges)
