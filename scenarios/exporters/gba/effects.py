"""The backdrop, the windows, the camera and the registers that change on each line, as C."""

import numpy as np
from numpy.typing import ArrayLike

from gbasim import registers as reg
from gbasim.clock import HEIGHT
from scenarios.backends.gba import effects
from scenarios.backends.gba.windows import layer_bits
from scenarios.exporters.gba.ctext import braces, fields, filled, vector
from scenarios.exporters.gba.output import Output
from scenarios.world.art import Colour
from scenarios.world.scenery import Screen

# The channels of `bs_lines`. The last cannot read the cartridge, so only an ellipse can use it.
_GRADIENT_CHANNEL, _SPARE_CHANNEL, _RAM_CHANNEL = range(3)
_SHAPES = {"rectangle": "BS_RECTANGLE", "ellipse": "BS_ELLIPSE", "actor": "BS_ACTOR_SHAPE"}
_REGISTERS = {address for address, _ in reg.NAMED.values()}


class EffectWriter:
    """`windows` has a pointer to each window, in C."""

    def __init__(self, output: Output) -> None:
        self._output, self._world = output, output.world
        self._backdrops: dict[tuple[Colour, ...], str] = {}
        self.windows: dict[str, str] = {}
        self._channels = [_GRADIENT_CHANNEL, _SPARE_CHANNEL, _RAM_CHANNEL]
        screen = self._world.screen
        later = self._world.context.plan.values_set("screen", "", "backdrop")
        if any(len(_colours(value)) > 1 for value in (screen.backdrop, *later)):
            self._channels.remove(_GRADIENT_CHANNEL)
        output.unit.private("const BsScreen screen_at_start", fields(mosaic="BS_ONE"))
        output.set_up.append("bs_screen = screen_at_start;")
        output.set_up += self.set_backdrop(screen.gradient) if screen.gradient else []
        self._write_windows()
        write_camera(output)
        self._write_lines()

    def set_backdrop(self, value: tuple[Colour, ...]) -> list[str]:
        colours = _colours(value)
        if colours not in self._backdrops:
            self._backdrops[colours] = name = f"backdrop_{len(self._backdrops)}"
            lines = effects.lines_of(colours)
            words = _line_words(lines, 2) if len(colours) > 1 else [f"0x{lines[0]:04X}"]
            self._output.unit.private(f"const u16 {name}[]", filled(words))
        return [
            f"bs_screen.backdrop = {self._backdrops[colours]};",
            f"bs_screen.gradient = {str(len(colours) > 1).lower()};",
        ]

    def _write_windows(self) -> None:
        output, groups, rows = self._output, self._output.scene.backgrounds.groups, list[str]()
        for name, window in self._world.windows.items():
            self.windows[name] = f"{output.names.claim(name, 'Window')}Window"
            output.unit.define(self.windows[name], f"(&sceneWindows[{len(rows)}])")
            values = fields(
                shape=_SHAPES[window.shape],
                hidden=not window.visible,
                at=vector(window.at),
                size=vector(window.size),
                follow=output.tag(window.follow),
                inside=f"0x{layer_bits(window.inside, groups):02X}",
                outside=f"0x{layer_bits(window.outside, groups):02X}",
                channel=window.shape == "ellipse" and self._channels.pop(),
            )
            rows.append(values)
        output.scene_fields["windows"] = output.state("BsWindow", "sceneWindows", rows)
        output.scene_fields["window_count"] = len(rows)

    def _write_lines(self) -> None:
        output = self._output
        free = [channel for channel in self._channels if channel != _RAM_CHANNEL]
        for name, values in self._world.source.scenario.gba.lines.items():
            if (register := output.scene.backend.register(name)) is None:
                continue
            address, width = register
            if not (address in _REGISTERS or 0 <= address - reg.PALETTE < reg.PALETTE_SIZE):
                output.omit(("gba", "lines", name))
            elif not free:
                output.omit(("gba", "lines", name), f"{name}, as no DMA channel is free")
            else:
                channel = free.pop(0)
                output.unit.private(
                    f"const u16 lines_{channel}[]", filled(_line_words(values, width))
                )
                arguments = f"{channel}, 0x{address & ~1:08X}, lines_{channel}, {width // 2}"
                output.set_up.append(f"bs_lines({arguments});")


def _colours(backdrop: tuple[Colour, ...]) -> tuple[Colour, ...]:
    screen = Screen()
    screen.backdrop = backdrop
    return screen.backdrop


def _line_words(values: ArrayLike, width: int) -> list[str]:
    """A value for each line and one more, which the last H-blank's DMA reads."""
    lines = np.asarray(values, np.int64)
    lines = np.pad(lines, (0, HEIGHT + 1 - len(lines)), "edge").astype(f"<u{width}")
    return [f"0x{word:04X}" for word in lines.view("<u2").tolist()]


def write_camera(output: Output) -> None:
    view, limits = output.world.view, dict[str, object]()
    if view.map:
        left, top, right, bottom = view.limits()
        limits = {"least": braces([left, top]), "most": braces([right, bottom])}
    follow = output.tag(view.follow)
    values = fields(scroll=braces(view.scroll), follow=follow, offset=braces(view.offset), **limits)
    output.unit.private(f"const BsCamera camera_at_start{output.suffix}", values)
    output.set_up.append(f"bs_camera = camera_at_start{output.suffix};")
