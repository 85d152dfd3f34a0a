"""The backgrounds, read back from the stage's video memory, and the registers of the effects."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from gbasim import Machine
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import affine_matrix
from gbasim.tiles import BLOCK, TILE
from scenarios.backends.gba import effects
from scenarios.backends.gba.layers import (
    AFFINE_SIDES,
    BITMAP_SIZES,
    AffineBackground,
    Background,
    BitmapBackground,
    TextBackground,
)
from scenarios.backends.gba.palettes import SLOTS
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.folder import Notice
from scenarios.exporters.gba.ctext import COMMENT, Numbers, Unit, braces, fields, filled, table
from scenarios.exporters.gba.pictures import PALETTE_ENDINGS, write_palette
from scenarios.exporters.names import Names, remark
from scenarios.world.drawable import Drawable
from scenarios.world.scenery import Layer

MAX_TURN_FRAMES = 36_000  # of a spin, before it repeats; the table has 8 bytes for each
LINE_CHANNELS = 2
_ENDINGS = (
    *("Tiles", "TilesLen", "Map", "MapLen", "Bitmap", "BitmapLen", *PALETTE_ENDINGS),
    *("FirstTile", "MapWidth", "MapHeight", "LargeMap", "Turn", "Layer"),
)
_REGISTER_NAMES = {address: name for name, (address, _) in reg.NAMED.items()}
_PLAYERS_OWN = range(reg.BG0HOFS, reg.WIN0H)


class _Recorder(RegisterCache):
    """Keeps what the stage sets."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.values: dict[int, int] = {}
        self.lines: dict[int, tuple[ArrayLike, int]] = {}  # with their widths

    def set(self, address: int, value: int, width: int = 2) -> None:
        self.values[address] = value

    def set_lines(self, address: int, values: ArrayLike) -> None:
        self.lines[address] = values, 2


class Backgrounds:
    """`set_up` is the C that loads them. `layers` names each one's BsLayer."""

    def __init__(
        self, stage: GbaScene, names: Names, art: Unit, scene: Unit, number: Numbers, tell: Notice
    ) -> None:
        self._stage, self._art, self._scene = stage, art, scene
        self._number, self._tell = number, tell
        self.set_up: list[str] = []
        self.layers: dict[str, str] = {}
        self.masks: list[Drawable] = []
        self.dispcnt = stage.backend.machine.read(reg.DISPCNT) & (reg.BG0_ON - 1) | reg.OBJ_ON
        hidden = {name for name, it in stage.world.layers.items() if not it.visible}
        bus = self._record()
        self._palette = stage.backend.machine.peek(reg.PALETTE, 2 * SLOTS)
        art.header.append(f"\n{COMMENT.format('The palette of the backgrounds and the backdrop')}")
        art.data("backgroundsSharedPal", self._palette, 2)
        self._load(reg.PALETTE, "backgroundsSharedPal")
        rows: list[str] = []
        scene.header.append("")
        for name, background in stage.backgrounds.shown.items():
            if reg.BG0CNT + 2 * background.number in bus.values:  # else it has no opacity
                stem = names.claim(name, *_ENDINGS)
                art.header.append(
                    f"\n{COMMENT.format(f'{remark(name)}, on BG{background.number}')}"
                )
                scene.define(f"{stem}Layer", f"(&sceneLayers[{len(rows)}])")
                self.layers[name] = f"{stem}Layer"
                rows.append(self._layer(stem, name, background, name in hidden))
        if rows:
            scene.private("const BsLayer first_layers[]", table(rows))
        self._write_registers(bus)

    def _record(self) -> _Recorder:
        """The registers as they are when all that can come to show does."""
        world, backgrounds = self._stage.world, self._stage.backgrounds
        bus, drawables = (
            _Recorder(self._stage.backend.machine),
            list[Drawable](world.actors.declared),
        )
        for layer in world.layers.values():
            layer.visible = True
        backgrounds.present(bus, False)
        windows, self.masks = effects.set_windows(bus, world, backgrounds.numbers)
        self.dispcnt |= windows
        effects.set_blending(bus, world, backgrounds.numbers, drawables)
        effects.set_backdrop(bus, world)
        for name, values in world.source.scenario.gba.lines.items():
            if register := self._stage.backend.register(name):
                bus.lines[register[0]] = values, register[1]
        return bus

    def _load(self, address: int, array: str) -> None:
        self.set_up.append(f"bs_load(0x{address:08X}, {array}, {array}Len);")

    def _copy(self, array: str, address: int, size: int, width: int) -> None:
        self._art.data(array, self._stage.backend.machine.peek(address, size), width)
        self._load(address, array)

    def _layer(self, stem: str, name: str, background: Background, hidden: bool) -> str:
        world, mode = self._stage.world, self._stage.backgrounds.mode
        layer, number = world.layers.get(name), self._number
        more: dict[str, object] = {}
        if isinstance(background, BitmapBackground):
            width, height = BITMAP_SIZES[mode]
            self._copy(f"{stem}Bitmap", reg.VRAM, width * height * (1 if mode == 4 else 2), 4)
            if mode == 4:
                write_palette(self._art, stem, self._palette, None)
        elif isinstance(background, AffineBackground):
            self._affine(stem, background.control)
        elif layer and isinstance(background, TextBackground) and _is_large(layer, background):
            more["large"] = self._large(stem, layer, background)
        else:
            self._text(stem, background.control)
        if layer and not isinstance(background, TextBackground):
            more |= self._turn(stem, layer)
        x, y = map(number, layer.offset(world.view.scroll) if layer else world.view.camera)
        across, down = map(number, layer.speed if layer else (0, 0))
        bg = background.number
        return fields(bg=bg, hidden=hidden, x=x, y=y, speed_x=across, speed_y=down, **more)

    def _tiles(self, stem: str, control: int, numbers: np.ndarray, bank: int | None) -> None:
        """The tiles that a map uses, which lie together in VRAM."""
        first, tile_bytes = int(numbers.min()), TILE * TILE // (1 if bank is None else 2)
        base = reg.VRAM + (control >> reg.BG_CHAR_BASE_SHIFT & 3) * reg.CHAR_BLOCK_SIZE
        size = (int(numbers.max()) - first + 1) * tile_bytes
        self._copy(f"{stem}Tiles", base + first * tile_bytes, size, 4)
        self._art.define(f"{stem}FirstTile", first)
        write_palette(self._art, stem, self._palette, bank)

    def _text_tiles(self, stem: str, control: int, entries: np.ndarray) -> None:
        bank = None if control & reg.BG_256_COLORS else int(entries.max()) >> reg.MAP_PALETTE_SHIFT
        self._tiles(stem, control, entries & reg.MAP_TILE_MASK, bank)

    def _map(self, stem: str, control: int, shape: tuple[int, int], entry: str) -> np.ndarray:
        address = reg.VRAM + (control >> reg.BG_SCREEN_BASE_SHIFT & 31) * reg.SCREEN_BLOCK_SIZE
        size = shape[0] * shape[1] * np.dtype(entry).itemsize
        self._copy(f"{stem}Map", address, size, 2)
        self._define_shape(stem, *shape)
        return np.frombuffer(self._stage.backend.machine.peek(address, size), entry)

    def _define_shape(self, stem: str, rows: int, columns: int) -> None:
        self._art.define(f"{stem}MapWidth", columns)
        self._art.define(f"{stem}MapHeight", rows)

    def _affine(self, stem: str, control: int) -> None:
        side = AFFINE_SIDES[control >> reg.BG_SIZE_SHIFT] // TILE
        self._tiles(stem, control, self._map(stem, control, (side, side), "u1"), None)

    def _text(self, stem: str, control: int) -> None:
        tall, wide = divmod(control >> reg.BG_SIZE_SHIFT, 2)
        entries = self._map(stem, control, (BLOCK << tall, BLOCK << wide), "<u2")
        self._text_tiles(stem, control, entries)

    def _large(self, stem: str, layer: Layer, background: TextBackground) -> str:
        (rows, columns), entries = background.shape, background.entries
        self._text_tiles(stem, background.control, entries)
        self._art.data(f"{stem}Map", entries[:rows, :columns].astype("<u2").tobytes(), 2)
        self._define_shape(stem, rows, columns)
        words = (f"0x{word:04X}" for word in (entries[-1, -1], background.control))
        values = braces([f"{stem}Map", columns, rows, str(layer.repeat).lower(), *words])
        self._scene.private(f"const BsLargeMap {stem}LargeMap", values)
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
        self._scene.private(f"const BsMatrix {stem}Turn[]", filled(matrices))
        x, y = map(self._number, layer.pivot or (WIDTH // 2, HEIGHT // 2))
        return {"turn": f"{stem}Turn", "turn_frames": len(matrices), "pivot_x": x, "pivot_y": y}

    def _write_registers(self, bus: _Recorder) -> None:
        for address, value in sorted(bus.values.items()):
            if value and address in _REGISTER_NAMES and address not in _PLAYERS_OWN:
                remark = COMMENT.format(_REGISTER_NAMES[address])
                self.set_up.append(f"bs_write(0x{address:08X}, 0x{value:04X}); {remark}")
        self.set_up += self._write_lines(bus)

    def _write_lines(self, bus: _Recorder) -> Iterator[str]:
        for channel, (address, (values, width)) in enumerate(bus.lines.items()):
            name = _REGISTER_NAMES.get(address, f"0x{address:08X}")
            streamable = address in _REGISTER_NAMES or 0 <= address - reg.PALETTE < reg.PALETTE_SIZE
            if channel >= LINE_CHANNELS or not streamable:
                self._tell(f"{name} on each line is left out: only 2 registers or colours fit.")
                continue
            lines = np.asarray(values, np.int64)
            lines = np.pad(lines, (0, HEIGHT + 1 - len(lines)), "edge").astype(f"<u{width}")
            words = [f"0x{word:04X}" for word in lines.view("<u2").tolist()]
            self._scene.private(f"const u16 lines_{channel}[]", filled(words))
            arguments = f"{channel}, 0x{address & ~1:08X}, lines_{channel}, {width // 2}"
            yield f"bs_lines({arguments});"


def _is_large(layer: Layer, background: TextBackground) -> bool:
    sides = zip(background.sides, background.shape, strict=True)
    return not layer.repeat or any(side % count for side, count in sides)
