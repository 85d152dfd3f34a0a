"""Fades, translucency, mosaic and the backdrop, as the GBA's registers."""

import functools
from collections.abc import Iterable, Mapping
from math import floor

import numpy as np

from gbasim import registers as reg
from gbasim.clock import HEIGHT
from gbasim.tiles import to_colours
from scenarios.backends.base import gradient
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.world.art import Colour
from scenarios.world.drawable import Drawable
from scenarios.world.geometry import snap_to_pixel
from scenarios.world.world import World

FULL = 16  # the largest blend coefficient, and the largest mosaic block
ALL_LAYERS = 0x1F
_EVERYTHING = ALL_LAYERS | reg.LAYER_BACKDROP


def set_backdrop(registers: RegisterCache, colours: tuple[Colour, ...]) -> None:
    if len(colours) == 1:
        registers.set(reg.PALETTE, _colour_of(colours[0]))
    else:
        registers.set_lines(reg.PALETTE, lines_of(colours))


@functools.lru_cache(4)
def _colour_of(colour: Colour) -> int:
    return int(to_colours([colour])[0])


@functools.lru_cache(4)
def lines_of(colours: tuple[Colour, ...]) -> np.ndarray:
    return to_colours(gradient(colours, HEIGHT)).astype(np.int64)


def mosaic(world: World, drawables: Iterable[Drawable]) -> tuple[int, bool]:
    """MOSAIC, and whether it applies to everything, as no layer or sprite selects it."""
    if (size := round(world.screen.mosaic)) <= 1:
        return 0, False
    everything = not any(each.mosaic for each in (*drawables, *world.layers.values()))
    return (min(FULL, size) - 1) * 0x1111, everything


def opacities(drawables: Iterable[Drawable]) -> list[int]:
    """Those of the translucent ones, in sixteenths."""
    return [sixteenths(drawable.opacity) for drawable in drawables if 0 < drawable.opacity < 1]


def set_blending(
    registers: RegisterCache, world: World, numbers: Mapping[str, int], sprite_levels: list[int]
) -> int:
    """Returns how many fades and opacities are wanted. A GBA has only one."""
    levels, first = [], 0
    for layer in world.layers.values():
        if layer.visible and 0 < layer.opacity < 1:
            levels.append(sixteenths(layer.opacity))
            first |= 1 << numbers[layer.name] if layer.name in numbers else 0
    levels += sprite_levels
    control, fade = 0, 0 if world.screen.fade == 0 else sixteenths(world.screen.fade)
    if fade:
        control = reg.BLEND_BRIGHTEN if world.screen.fade_to == "white" else reg.BLEND_DARKEN
        control |= _EVERYTHING
    elif levels:
        control = reg.BLEND_ALPHA | first | _EVERYTHING << reg.BLEND_SECOND_SHIFT
    registers.set(reg.BLDCNT, control)
    registers.set(reg.BLDY, fade)
    if not levels:
        return int(fade > 0)
    if fade:
        world.notices.add("During a fade the GBA has no translucency: all is opaque.")
        return 1 + len(set(levels))
    registers.set(reg.BLDALPHA, levels[0] | FULL - levels[0] << 8)
    if (wanted := len(set(levels))) > 1:
        world.notices.add("The GBA has one opacity at a time: all take that of the first.")
    return wanted


def sixteenths(share: float) -> int:
    return max(0, min(FULL, floor(snap_to_pixel(share * FULL + 0.5))))
