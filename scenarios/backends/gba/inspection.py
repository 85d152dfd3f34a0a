"""The GBA for the studio: its registers, palettes and OAM, and where a pixel comes from."""

from functools import cached_property

import numpy as np

from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_LINE, HEIGHT, LINES, WIDTH
from gbasim.debug.explain import Register, Source, Sprite, describe_registers, explain_pixel
from gbasim.ppu.merge import MERGE_CYCLE
from gbasim.tiles import to_rgb
from scenarios.backends.gba.backend import GbaBackend
from scenarios.backends.gba.inspection_vram import Vram
from scenarios.backends.gba.scene import GbaScene
from scenarios.backends.inspection import (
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

DOT_CYCLES = 4
_EFFECTS = {"alpha": "blended with the layer below", "brighten": "brightened", "darken": "darkened"}


class GbaInspector(Inspector):
    first_line = HEIGHT

    def __init__(self, backend: GbaBackend, scene: GbaScene | None) -> None:
        super().__init__(backend)
        self._scene = scene

    @cached_property
    def _vram(self) -> Vram:
        numbers = self._scene.backgrounds.numbers if self._scene else {}
        names = {f"BG{number}": name for name, number in numbers.items()}
        return Vram(self.backend.machine, names)

    def pages(self) -> dict[str, Page]:
        return {
            "Registers": Page("The video registers, with their fields decoded", self._registers),
            "Palettes": Page("The 512 colours of palette RAM", self._palettes),
            "Tiles": Page(
                "VRAM, each tile in the colours it is used with", lambda: self._vram.tiles()
            ),
            "Maps": Page("Each background whole, and what is on screen", lambda: self._vram.maps()),
            "OAM": Page("The hardware's sprites", self._sprites),
        }

    def beam_at(self, x: float, y: float) -> tuple[int, int]:
        return int(y), MERGE_CYCLE + DOT_CYCLES * int(x) + 1

    def beam_point(self, line: int, cycle: int) -> tuple[float, float]:
        dots = -((MERGE_CYCLE - min(cycle, CYCLES_PER_LINE)) // DOT_CYCLES)
        return dots, line if line < HEIGHT else line - LINES

    def explain(self, x: float, y: float) -> Origin:
        at = min(int(x), WIDTH - 1), min(int(y), HEIGHT - 1)
        pixel = explain_pixel(self.backend.machine, *at)
        top = pixel.top
        facts = {
            "Layer": top.layer + (f", priority {top.priority}" if top.priority is not None else ""),
            "Sprite": None if top.oam_entry is None else f"OAM entry {top.oam_entry}",
            "Tile": None if top.tile is None else f"{top.tile}, byte {top.address:#010x}",
            "Map entry": top.map_address and f"{top.map_address:#010x}",
            "Palette": None if top.palette_entry is None else _entry(top.palette_entry),
            "Colour": _colour(pixel.colour),
            "Effect": _EFFECTS.get(pixel.effect),
            "Window": pixel.window,
            "Below it": ", ".join(map(self._owner, pixel.layers[1:])),
        }
        return Origin(at, self._owner(top), [(k, str(v)) for k, v in facts.items() if v])

    def _owner(self, source: Source) -> str:
        if source.oam_entry is not None:
            return self._drawable(source.oam_entry) or f"sprite {source.oam_entry}"
        return self._vram.names.get(source.layer, source.layer)

    def _drawable(self, entry: int) -> str:
        owners = self._scene.sprites.owners if self._scene else []
        drawable = owners[entry] if entry < len(owners) else None
        return drawable.name if drawable else ""

    def _registers(self) -> list[Section]:
        registers = describe_registers(self.backend.machine)
        display = registers[0].fields
        rows = [_register(register, _in_use(register, display)) for register in registers]
        rows.sort(key=lambda row: row.tone == "idle")
        return [Table("", ("Register", "Value", "Fields"), rows)]

    def _palettes(self) -> list[Section]:
        words = self._vram.colours.tolist()
        colours = [
            (tuple(rgb), f"{_entry(entry)}\n{_colour(words[entry])}")
            for entry, rgb in enumerate(to_rgb(words).tolist())
        ]
        return [Swatches("Backgrounds", colours[:256], 16), Swatches("Sprites", colours[256:], 16)]

    def _sprites(self) -> list[Section]:
        rows = [self._sprite(sprite) for sprite in self._vram.sprites]
        columns = ("Entry", "Actor", "x, y", "Size", "Tile", "Colours")
        return [Table(f"{len(rows)} of 128 entries show", columns, rows)]

    def _sprite(self, sprite: Sprite) -> Row:
        colours = "256" if sprite.palette is None else f"bank {sprite.palette}"
        cells = (
            sprite.entry,
            self._drawable(sprite.entry),
            f"{sprite.x}, {sprite.y}",
            f"{sprite.width}x{sprite.height}",
        )
        details = {
            "attributes": " ".join(f"{word:04X}" for word in sprite.attributes),
            "priority": sprite.priority,
            "mode": sprite.mode,
            "flip": ("x" if sprite.flip_x else "") + ("y" if sprite.flip_y else "") or "none",
            "mosaic": sprite.mosaic,
            "matrix": sprite.matrix and f"{sprite.matrix_number}: {sprite.matrix}",
            "double size": sprite.double_size,
        }
        return Row(
            tuple(map(str, (*cells, sprite.tile, colours))),
            [(name, _format_value(value)) for name, value in details.items() if value is not None],
            [self._vram.sprite(sprite)],
            (sprite.x, sprite.y, *sprite.box),
            "current" if 0 <= self.backend.machine.line - sprite.y < sprite.box[1] else "",
        )

    def fit_sheet(self, name: str) -> ConvertedArt:
        assert self._scene
        sprites, images = self._scene.sprites, self._scene.world.catalogue.images[name]
        pieces = [sprites.pieces(image, None) for image in images]
        slots = np.stack(
            [sprites.palettes.indices(image.pixels, image.palette) for image in images]
        )
        colours = to_rgb(np.maximum(0, sprites.palettes.colours))
        sizes = [sum(len(piece.data) for piece in parts) for parts in pieces]
        most, bank = max(map(len, pieces)), sprites.palettes.fit(images[0].palette).bank
        shape = f"{pieces[0][0].width}x{pieces[0][0].height} sprite" if most == 1 else ""
        note = (
            f"{'256-colour' if bank is None else '16-colour'} tiles. An image is "
            f"{f'one {shape}' if shape else f'{most} sprites'}, and takes {max(sizes):,} "
            "of the sprites' 32,768 bytes of VRAM."
        )
        opaque = np.stack([image.pixels > 0 for image in images])
        return ConvertedArt(rgba(colours[slots], opaque), sum(sizes), note)

    def fit_layer(self) -> ConvertedArt:
        assert self._scene
        backgrounds = self._scene.backgrounds
        note = f"The screen in mode {backgrounds.mode}. Backgrounds have 65,536 bytes of VRAM."
        return ConvertedArt(rgba(self.backend.picture())[None], backgrounds.vram.used, note)


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _entry(entry: int) -> str:
    half, number = divmod(entry, 256)
    return (
        f"{'sprite' if half else 'background'} colour {number} (bank {number // 16}, {number % 16})"
    )


def _colour(word: int) -> str:
    return f"{word:#06x}: red {word & 31}, green {word >> 5 & 31}, blue {word >> 10 & 31}"


def _in_use(register: Register, display: dict[str, bool | int | float | str]) -> bool:
    name, mode = register.name, display["mode"]
    if name.startswith("BG"):
        affine = mode != 0 and name[2] in "23"
        applies = name.endswith("CNT") or name.endswith("OFS") != affine
        return bool(display[name[:3]]) and applies
    if name in ("WININ", "WINOUT"):
        return any(display[window] for window in ("WIN0", "WIN1", "OBJ window"))
    if name.startswith("WIN"):
        return bool(display[name[:4]])
    return bool(register.value) or register.address in (reg.DISPCNT, reg.DISPSTAT, reg.VCOUNT)


def _register(register: Register, in_use: bool) -> Row:
    fields = register.fields.items()
    groups: dict[str, list[str]] = {}
    for name, value in fields:
        group, _, short = name.rpartition(": ")
        if value is not False:
            groups.setdefault(group, []).append(
                short if value is True else f"{short} {_format_value(value)}"
            )
    brief = [(f"{group}: " if group else "") + ", ".join(words) for group, words in groups.items()]
    return Row(
        (register.name, f"{register.value:0{2 * register.width}X}", "; ".join(brief)),
        [("address", f"{register.address:#010x}"), *((k, _format_value(v)) for k, v in fields)],
        tone="" if in_use else "idle",
    )
