"""The CPC for the studio: its CRTC, inks and screen, and where a pixel comes from."""

import numpy as np

from cpcsim import hardware as hw
from cpcsim import layout
from cpcsim.colours import FIRMWARE_RGB, HARDWARE_RGB, HARDWARE_TO_FIRMWARE
from cpcsim.hardware import PENS
from cpcsim.video import crtc, monitor
from scenarios.backends.cpc import inspection_8bp as library
from scenarios.backends.cpc.backend import DISPLAY_WIDTH, CpcBackend
from scenarios.backends.cpc.scene import CpcScene
from scenarios.backends.inspection import (
    Chart,
    ConvertedArt,
    Inspector,
    Origin,
    Page,
    Row,
    Section,
    Swatches,
    Table,
    rgba,
)

CYCLE_WIDTH = monitor.CHARACTER_PIXELS // 2  # in the monitor's square pixels
_IGNORED = (8, 10, 11, 14, 15)  # registers with no effect on a CPC's picture
COLOUR_NAMES = (
    *("black", "blue", "bright blue", "red", "magenta", "mauve", "bright red", "purple"),
    *("bright magenta", "green", "cyan", "sky blue", "yellow", "white", "pastel blue", "orange"),
    *("pink", "pastel magenta", "bright green", "sea green", "bright cyan", "lime"),
    *("pastel green", "pastel cyan", "bright yellow", "pastel yellow", "bright white"),
)


class CpcInspector(Inspector):
    backend: CpcBackend

    def __init__(self, backend: CpcBackend, scene: CpcScene | None) -> None:
        super().__init__(backend)
        self._machine, self._scene = backend.machine, scene
        left, top = backend.display_corner()
        self.corner = left // 2, top
        self.pixel_width = DISPLAY_WIDTH / 2 / backend.size[0]
        self.first_line = -(monitor.TOP + top) % self.backend.timing.lines

    def pages(self) -> dict[str, Page]:
        backend, scene = self.backend, self._scene
        return {
            "CRTC": Page("The video chips' registers and counters", self._chips),
            "Inks": Page("The pens' colours, and the screen's memory in them", self._inks),
            "Sprites": Page("8BP's sprite table", lambda: library.sprites(backend, scene, self)),
            "Sequences": Page(
                "8BP's animation sequences", lambda: library.sequences(backend, scene)
            ),
        }

    def beam_at(self, x: float, y: float) -> tuple[int, int]:
        left, top = self.corner
        cycles = (int(y) - top) * hw.LINE_CYCLES + int(x - left + hw.FRAME_WIDTH) // CYCLE_WIDTH
        cycles += 1 - hw.FRAME_WIDTH // CYCLE_WIDTH
        return divmod(cycles % hw.FRAME_CYCLES, hw.LINE_CYCLES)

    def beam_point(self, line: int, cycle: int) -> tuple[float, float]:
        # The monitor's line starts in the left border, some cycles before the CRTC's.
        lines, x = divmod(cycle * CYCLE_WIDTH + self.corner[0], hw.LINE_CYCLES * CYCLE_WIDTH)
        return x, (line - self.first_line) % self.backend.timing.lines + lines - monitor.TOP

    def explain(self, x: float, y: float) -> Origin:
        state, at = self._machine.chip_state(), self.backend.from_monitor(x, y)
        if not (state["h_display"] and state["v_display"]):
            return Origin(at, "the border", [("Ink", _ink(self._machine.pens[hw.BORDER]))])
        half, across = divmod((x - self.corner[0]) % CYCLE_WIDTH / (CYCLE_WIDTH / 2), 1)
        address = int(_address(int(state["address"]) - 1, int(state["scanline"]))) + int(half)
        mode, byte = int(state["mode"]), self._machine.ram[address : address + 1]
        pens = hw.unpack_pixels(byte, mode)
        pixel, column = int(across * len(pens)), int(x - self.corner[0]) * 2 // CYCLE_WIDTH
        at = column * len(pens) + pixel, at[1]  # a program may have changed the mode
        facts = [
            ("Byte", f"&{byte[0]:02X} at &{address:04X}"),
            ("Pixel", f"{pixel + 1} of its {len(pens)}, in mode {mode}"),
            ("Pen", str(pens[pixel])),
            ("Ink", _ink(self._machine.pens[pens[pixel]])),
        ]
        if sprite := library.sprite_at(self.backend, self._scene, column, at[1]):
            facts.insert(0, ("Sprite", sprite))
        return Origin(at, self._owner(column, at[1], pixel) or sprite or "the screen", facts)

    def _owner(self, column: int, line: int, pixel: int) -> str:
        """The name of the frontmost drawable that the scene drew there."""
        if self._scene is None:
            return ""
        for stamp in reversed(self._scene.painter.stamps):
            mask, y, x = stamp.stencil.keep, line - stamp.line, column - stamp.column
            if 0 <= y < mask.shape[0] and 0 <= x < mask.shape[1]:
                transparent = hw.unpack_pixels(mask[y, x : x + 1], self._scene.pens.mode)
                if not transparent[min(pixel, len(transparent) - 1)]:
                    return stamp.drawable.name
        return ""

    def _chips(self) -> list[Section]:
        machine, state = self._machine, self._machine.chip_state()
        rows = [
            Row((f"R{number}", str(value), meaning), tone="idle" if number in _IGNORED else "")
            for number, (value, meaning) in enumerate(
                zip(machine.crtc, _meanings(machine.crtc), strict=True)
            )
        ]
        mode = state["mode"]
        counters = {
            "Mode": mode if mode == machine.mode else f"{mode}, then {machine.mode}",
            "Character": state["character"],
            "Row": f"{state['row']}, line {state['scanline']} of it",
            "Address": f"&{_address(int(state['address']), int(state['scanline'])):04X}",
            "Vertical sync": "on" if machine.vsync else "off",
            "Interrupt": f"{state['interrupt_lines']} of 52 lines counted",
        }
        now = [Row((name, str(value))) for name, value in counters.items()]
        return [
            Table("At the beam", ("", ""), now),
            Table("Registers", ("", "Value", "Meaning"), rows),
        ]

    def _inks(self) -> list[Section]:
        machine = self._machine
        names = [*(f"Pen {pen}" for pen in range(hw.BORDER)), "Border"]
        swatches = [
            (tuple(HARDWARE_RGB[colour].tolist()), f"{name}: ink {_ink(colour)}")
            for name, colour in zip(names, machine.pens, strict=True)
        ]
        count = (*PENS, PENS[1])[machine.mode]
        shown = [*range(count), hw.BORDER]
        rows = [Row((names[pen], _ink(machine.pens[pen]))) for pen in shown]
        return [
            Swatches(
                f"Mode {machine.mode}'s pens, and the border", [swatches[n] for n in shown], 17
            ),
            Table("", ("", "Ink"), rows),
            self._memory(),
        ]

    def _memory(self) -> Chart:
        """The screen's bytes as they are now, which the beam may not have shown yet."""
        registers, mode = self._machine.crtc, self._machine.mode
        lines, columns = np.ogrid[: hw.SCREEN_LINES, : hw.SCREEN_COLUMNS]
        characters = _start(registers) + lines // 8 * registers[crtc.H_DISPLAYED] + columns // 2
        addresses = _address(characters, lines % 8) + columns % 2
        pens = hw.unpack_pixels(self._machine.ram[addresses], mode)
        pens = pens[:, np.arange(DISPLAY_WIDTH // 2) * 2 * pens.shape[1] // DISPLAY_WIDTH]

        def describe(x: int, y: int) -> str:
            return f"&{addresses[y, 2 * x // CYCLE_WIDTH]:04X}, pen {pens[y, x]}"

        colours = HARDWARE_RGB[np.array(self._machine.pens)[pens]]
        return Chart("Screen memory", rgba(colours), describe)

    def fit_sheet(self, name: str) -> ConvertedArt:
        assert self._scene
        pens, images = self._scene.pens, self._scene.world.catalogue.images[name]
        data = np.stack([pens.stencil(image).data for image in images])
        shown = hw.unpack_pixels(data, pens.mode)[..., : images[0].width]
        opaque = np.stack([image.pixels > 0 for image in images])
        size = data.size + 2 * len(images)  # each starts with its width and height
        note = (
            f"An image is {data.shape[2]} bytes by {data.shape[1]} lines. The whole sheet takes "
            f"{size / layout.DATA_AREA_BYTES:.0%} of 8BP's {layout.DATA_AREA_BYTES:,} bytes."
        )
        return ConvertedArt(rgba(FIRMWARE_RGB[np.array(pens.inks)[shown]], opaque), size, note)

    def fit_layer(self) -> ConvertedArt:
        note = f"The screen in mode {self._machine.mode}."
        return ConvertedArt(
            rgba(self.backend.picture())[None], hw.SCREEN_COLUMNS * hw.SCREEN_LINES, note
        )


def _ink(hardware: int) -> str:
    ink = HARDWARE_TO_FIRMWARE[hardware]
    return f"{ink}, {COLOUR_NAMES[ink]} (&{hw.SET_COLOUR + hardware:02X})"


def _start(registers: tuple[int, ...]) -> int:
    return registers[crtc.START_HIGH] << 8 | registers[crtc.START_LOW]


def _address(character: np.ndarray | int, scanline: np.ndarray | int) -> np.ndarray | int:
    """Where in RAM the Gate Array finds the first byte of one of the CRTC's characters."""
    return (character & 0x3000) << 2 | (scanline & 7) << 11 | (character & 0x3FF) << 1


def _meanings(r: tuple[int, ...]) -> list[str]:
    return [
        f"a line takes {r[0] + 1} µs",
        f"{2 * r[1]} bytes shown across",
        f"H-sync at character {r[2]}",
        f"H-sync lasts {r[3] & 15} µs",
        f"{r[4] + 1} rows in a frame",
        f"and {r[5]} more lines",
        f"{r[6]} rows shown",
        f"V-sync at row {r[7]}",
        "interlace",
        f"{r[9] + 1} lines in a row",
        *("cursor start", "cursor end"),
        f"screen at &{_address(_start(r), 0):04X}",
        "its low byte",
        *("cursor address", "its low byte"),
    ]
