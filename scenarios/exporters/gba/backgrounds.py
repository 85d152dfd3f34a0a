"""The backgrounds' tiles, maps and palette as C, and the registers of the effects."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import affine_matrix
from scenarios.backends.gba import effects
from scenarios.backends.gba.bg_vram import BackgroundData
from scenarios.backends.gba.layers import (
    Background,
    BitmapBackground,
    TextBackground,
)
from scenarios.backends.gba.register_cache import RegisterValues
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.folder import Notice
from scenarios.exporters.gba.ctext import COMMENT, CUnit, Numbers, braces, fields, filled, table
from scenarios.exporters.gba.pictures import PALETTE_ENDINGS, write_palette
from scenarios.exporters.names import Names, comment_text
from scenarios.world.scenery import Layer

MAX_TURN_FRAMES = 36_000  # of a spin, before it repeats; the table has 8 bytes for each
LINE_CHANNELS = 2  # the DMA channels that the player has for per-line values
PALETTED_BITMAP_MODE = 4
_ENDINGS = (
    *("Tiles", "TilesLen", "Map", "MapLen", "Bitmap", "BitmapLen", *PALETTE_ENDINGS),
    *("FirstTile", "MapWidth", "MapHeight", "LargeMap", "Turn", "Layer"),
)
_REGISTER_NAMES = {address: name for name, (address, _) in reg.NAMED.items()}


class BackgroundWriter:
    """`set_up` is the C that loads the backgrounds. `layers` names each one's BsLayer."""

    def __init__(
        self,
        scene: GbaScene,
        names: Names,
        art: CUnit,
        unit: CUnit,
        number: Numbers,
        notice: Notice,
    ) -> None:
        self._scene, self._art, self._unit = scene, art, unit
        self._number, self._tell = number, notice
        self.set_up: list[str] = []
        self.omitted: set[str] = set()
        if scene.world.view.map:
            self.omitted.add("maps")
        if any(
            window.follow and window.shape != "actor" for window in scene.world.windows.values()
        ):
            self.omitted.add("windows that follow")
        self.layers: dict[str, str] = {}
        world, backgrounds = scene.world, scene.backgrounds
        # Hidden layers are set up too, as an action can show them.
        numbers, layers = backgrounds.numbers, world.layers.values()
        registers, window_bits, self.masks = effects.windows(world, numbers)
        registers |= effects.blending(world, numbers, layers, world.actors.declared)[0]
        registers |= effects.backdrop(world)
        self.dispcnt = scene.dispcnt | window_bits | reg.OBJ_ON
        backdrop = registers.get(reg.PALETTE)
        self._palette = backgrounds.palettes.to_bytes()
        if isinstance(backdrop, int):
            self._palette = backdrop.to_bytes(2, "little") + self._palette[2:]
        art.header.append(f"\n{COMMENT.format('The palette of the backgrounds and the backdrop')}")
        art.data("backgroundsSharedPal", self._palette, 2)
        self._load(reg.PALETTE, "backgroundsSharedPal")
        rows: list[str] = []
        unit.header.append("")
        controls = backgrounds.controls()
        for name, background in backgrounds.shown.items():
            layer = world.layers.get(name)
            if layer and layer.opacity > 0:
                mosaic = reg.BG_MOSAIC if layer and layer.mosaic else 0
                registers[reg.BG0CNT + 2 * background.number] = controls[name] | mosaic
                stem = names.claim(name, *_ENDINGS)
                art.header.append(
                    f"\n{COMMENT.format(f'{comment_text(name)}, on BG{background.number}')}"
                )
                unit.define(f"{stem}Layer", f"(&sceneLayers[{len(rows)}])")
                self.layers[name] = f"{stem}Layer"
                rows.append(self._layer(stem, layer, background))
        if rows:
            unit.private("const BsLayer first_layers[]", table(rows))
        self._write_registers(registers)

    def _load(self, address: int, array: str) -> None:
        self.set_up.append(f"bs_load(0x{address:08X}, {array}, {array}Len);")

    def _write_array(self, array: str, address: int, data: bytes, width: int) -> None:
        self._art.data(array, data, width)
        self._load(address, array)

    def _layer(self, stem: str, layer: Layer | None, background: Background) -> str:
        world, number = self._scene.world, self._number
        data = background.data(world)
        more: dict[str, object] = {}
        if isinstance(background, BitmapBackground):
            self._write_array(f"{stem}Bitmap", data.allocation.tiles_address, data.tiles, 4)
            if self._scene.backgrounds.mode == PALETTED_BITMAP_MODE:
                write_palette(self._art, stem, self._palette, None)
        elif layer and isinstance(background, TextBackground) and background.streamed:
            self._write_tiles(stem, data)
            more["large"] = self._large(stem, layer, background)
        else:
            self._write_array(f"{stem}Map", data.allocation.map_address, data.map, 2)
            self._define_shape(stem, *data.map_shape)
            self._write_tiles(stem, data)
        if layer and not isinstance(background, TextBackground):
            more |= self._turn(stem, layer)
        x, y = map(number, layer.offset(world.view.scroll) if layer else world.view.camera)
        across, down = map(number, layer.speed if layer else (0, 0))
        bg, hidden = background.number, layer and not layer.visible
        return fields(bg=bg, hidden=hidden, x=x, y=y, speed_x=across, speed_y=down, **more)

    def _write_tiles(self, stem: str, data: BackgroundData) -> None:
        self._write_array(f"{stem}Tiles", data.allocation.tiles_address, data.tiles, 4)
        self._art.define(f"{stem}FirstTile", data.allocation.first_tile)
        banks = data.banks or range(0)
        write_palette(self._art, stem, self._palette, banks.start if banks else None, len(banks))

    def _define_shape(self, stem: str, rows: int, columns: int) -> None:
        self._art.define(f"{stem}MapWidth", columns)
        self._art.define(f"{stem}MapHeight", rows)

    def _large(self, stem: str, layer: Layer, background: TextBackground) -> str:
        (rows, columns), entries = background.shape, background.entries
        self._art.data(f"{stem}Map", entries[:rows, :columns].astype("<u2").tobytes(), 2)
        self._define_shape(stem, rows, columns)
        words = (f"0x{word:04X}" for word in (entries[-1, -1], background.control))
        repeats = (str(bool(each)).lower() for each in layer.repeats)
        values = braces([f"{stem}Map", columns, rows, *repeats, *words])
        self._unit.private(f"const BsLargeMap {stem}LargeMap", values)
        return f"&{stem}LargeMap"

    def _turn(self, stem: str, layer: Layer) -> dict[str, object]:
        """A matrix for each frame until the spin comes round."""
        exact = Fraction(str(layer.spin)) / 360
        turns = exact.limit_denominator(MAX_TURN_FRAMES)
        spin, angle, matrices = layer.spin, layer.angle, []
        if turns != exact:
            spin = float(360 * turns)
            self._tell(f'"{layer.name}" is exported with spin = {spin:.8g}, so that it repeats.')
        for _ in range(turns.denominator):
            matrices.append(braces(affine_matrix(angle, *layer.zoom)))
            angle += spin
        self._unit.private(f"const BsMatrix {stem}Turn[]", filled(matrices))
        x, y = map(self._number, layer.pivot or (WIDTH // 2, HEIGHT // 2))
        return {"turn": f"{stem}Turn", "turn_frames": len(matrices), "pivot_x": x, "pivot_y": y}

    def _write_registers(self, registers: RegisterValues) -> None:
        per_line: dict[int, tuple[ArrayLike, int]] = {}  # by address, with the width
        for address, value in registers.items():
            if isinstance(value, np.ndarray):
                per_line[address] = value, 2
        for name, values in self._scene.world.source.scenario.gba.lines.items():
            if register := self._scene.backend.register(name):
                per_line[register[0]] = values, register[1]
        for address, value in sorted(registers.items()):
            if isinstance(value, int) and value and address in _REGISTER_NAMES:
                comment = COMMENT.format(_REGISTER_NAMES[address])
                self.set_up.append(f"bs_write(0x{address:08X}, 0x{value:04X}); {comment}")
        self.set_up += self._write_lines(per_line)

    def _write_lines(self, per_line: dict[int, tuple[ArrayLike, int]]) -> Iterator[str]:
        for channel, (address, (values, width)) in enumerate(per_line.items()):
            name = _REGISTER_NAMES.get(address, f"0x{address:08X}")
            streamable = address in _REGISTER_NAMES or 0 <= address - reg.PALETTE < reg.PALETTE_SIZE
            if channel >= LINE_CHANNELS or not streamable:
                self._tell(f"{name} on each line is left out: only 2 registers or colours fit.")
                continue
            lines = np.asarray(values, np.int64)
            lines = np.pad(lines, (0, HEIGHT + 1 - len(lines)), "edge").astype(f"<u{width}")
            words = [f"0x{word:04X}" for word in lines.view("<u2").tolist()]
            self._unit.private(f"const u16 lines_{channel}[]", filled(words))
            arguments = f"{channel}, 0x{address & ~1:08X}, lines_{channel}, {width // 2}"
            yield f"bs_lines({arguments});"
