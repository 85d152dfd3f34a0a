"""Explaining a pixel: the layers, tiles and palette entries that it comes from.

A pixel is traced through the present memory and registers, as if they held for the whole frame. So
to explain a raster effect, stop the machine on that pixel's line. Green swap is left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.clock import HEIGHT, LINES, WIDTH
from gbasim.debug.describe import (
    BACKGROUNDS,
    Register,
    Sprite,
    describe_registers,
    describe_sprites,
)
from gbasim.machine import Machine
from gbasim.oam import ONE, TILE_BYTES
from gbasim.ppu import state as st

__all__ = [
    "Pixel",
    "Register",
    "Source",
    "Sprite",
    "describe_registers",
    "describe_sprites",
    "explain_pixel",
]

_WHITE = 0x7FFF
_PAGE_SIZE = 0xA000  # of the bitmaps of modes 4 and 5
_UNITY = 16  # the coefficient that stands for 1
# By mode, what each background is: text, affine, bitmap or missing.
_KINDS = ("tttt", "tta-", "--aa", "--b-", "--b-", "--b-", "----", "----")


@dataclass(frozen=True)
class Source:
    """A layer's opaque pixel. Fields that do not apply to the layer are None."""

    #: "BG0" to "BG3", "OBJ", "backdrop" or "forced blank".
    layer: str
    colour: int
    #: 0 to 511; the sprites' colours start at 256.
    palette_entry: int | None = None
    priority: int | None = None
    oam_entry: int | None = None
    #: The tile's number, as a map or OAM counts them.
    tile: int | None = None
    #: The addresses of the pixel's byte, and of the map entry that names its tile.
    address: int | None = None
    map_address: int | None = None

    def __str__(self) -> str:
        name = self.layer if self.oam_entry is None else f"OAM entry {self.oam_entry}"
        details = {
            "priority": self.priority,
            "tile": self.tile,
            "palette entry": self.palette_entry,
        }
        return ", ".join([name, *(f"{what} {n}" for what, n in details.items() if n is not None)])


@dataclass(frozen=True)
class Pixel:
    """The layers, window and effect that make a pixel of the picture."""

    colour: int
    #: Each layer that shows something here, from the top one down to the backdrop.
    layers: tuple[Source, ...]
    #: "WIN0", "WIN1", "OBJ window" or "outside"; None if no window is on.
    window: str | None = None
    #: "alpha" (with the second of `layers`), "brighten", "darken" or "none".
    effect: str = "none"

    @property
    def top(self) -> Source:
        """The layer in front."""
        return self.layers[0]

    def __str__(self) -> str:
        effects = {"brighten": "brightened", "darken": "darkened"}
        effect = f"blended with {self.layers[1]}" if self.effect == "alpha" else None
        window = self.window and (
            "outside the windows" if self.window == "outside" else "in " + self.window
        )
        return "; ".join(filter(None, (str(self.top), effects.get(self.effect, effect), window)))


@dataclass(frozen=True)
class _SpritePixel:
    source: Source | None = None
    priority: int = 0
    mosaic: bool = False
    in_window: bool = False


def explain_pixel(machine: Machine, x: int, y: int) -> Pixel:
    """The layers, OAM entry, tiles and palette entries that make a pixel of the screen."""
    if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
        fix = f"Use an x below {WIDTH} and a y below {HEIGHT}."
        raise InputError(f"the pixel ({x}, {y}) is off the screen", fix=fix)
    return _Line(machine, int(y)).explain(int(x))


class _Line:
    """A line of the picture, worked out on request."""

    def __init__(self, machine: Machine, y: int) -> None:
        self.y = y
        self.io: dict[str, Any] = {each.name: each.fields for each in describe_registers(machine)}
        self.display, self.mosaic = self.io["DISPCNT"], self.io["MOSAIC"]
        self.vram = machine.peek(reg.VRAM, reg.VRAM_SIZE)
        self.palette = machine.peek(reg.PALETTE, reg.PALETTE_SIZE)
        self.oam = describe_sprites(machine)
        self.sprites = list(self._drawn_sprites()) if self.display["OBJ"] else []
        # Mid-frame writes move the affine points in ways that the registers do not tell.
        self.points = machine.reference_points() if 0 < y == machine.line else None

    def explain(self, x: int) -> Pixel:
        if self.display["forced blank"]:
            return Pixel(_WHITE, (Source("forced blank", _WHITE),))
        window = self._window(x)
        controls = self.io["WININ"] | self.io["WINOUT"]

        def allowed(what: str) -> bool:
            return window is None or controls[f"{window}: {what}"]

        found = [self._sprite_after_mosaic(x), *(self._background(bg, x) for bg in range(4))]
        shown = [source for source in found if source and allowed(source.layer)]
        layers = (
            *sorted(shown, key=lambda source: source.priority or 0),
            self._source("backdrop", 0),
        )
        top, second, blending = layers[0], layers[min(1, len(layers) - 1)], self.io["BLDCNT"]
        effect = (
            blending["effect"] if blending[f"first: {top.layer}"] and allowed("effects") else "none"
        )
        semi = top.oam_entry is not None and self.oam[top.oam_entry].mode == "semi-transparent"
        if blending[f"second: {second.layer}"] and semi:
            effect = "alpha"
        elif effect == "alpha" and not blending[f"second: {second.layer}"]:
            effect = "none"
        if effect == "alpha" and len(layers) == 1:  # the backdrop blends with itself
            layers = (top, top)
        return Pixel(self._mixed(effect, top.colour, second.colour), layers, window, effect)

    def _mixed(self, effect: str, top: int, second: int) -> int:
        eva, evb = (min(weight, _UNITY) for weight in self.io["BLDALPHA"].values())
        evy = min(self.io["BLDY"]["EVY"], _UNITY)
        weight, other, other_weight = {
            "none": (_UNITY, 0, 0),
            "alpha": (eva, second, evb),
            "brighten": (_UNITY - evy, 0xFFFF, evy),
            "darken": (_UNITY - evy, 0, evy),
        }[effect]
        red, green, blue = (
            (a * weight + b * other_weight + 8) >> 4
            for a, b in zip(_channels(top), _channels(other), strict=True)
        )
        return min(red, 31) | min(green >> 1, 31) << 5 | min(blue, 31) << 10

    def _source(self, layer: str, palette_entry: int, **details: int) -> Source:
        return Source(layer, _halfword(self.palette, 2 * palette_entry), palette_entry, **details)

    def _window(self, x: int) -> str | None:
        for name in ("WIN0", "WIN1"):
            across, down = self.io[f"{name}H"], self.io[f"{name}V"]
            top, bottom = down["top"], down["bottom"]
            on_line = top < LINES and (bottom >= LINES or _between(top, self.y, bottom))
            if self.display[name] and on_line and _between(across["left"], x, across["right"]):
                return name
        obj_window = self.display["OBJ window"] and self.display["OBJ"]
        if obj_window and self._sprite_pixel(x).in_window:
            return "OBJ window"
        return "outside" if obj_window or self.display["WIN0"] or self.display["WIN1"] else None

    def _background(self, bg: int, x: int) -> Source | None:
        name, kind, y = BACKGROUNDS[bg], _KINDS[self.display["mode"]][bg], self.y
        if kind == "-" or not self.display[name]:
            return None
        control = self.io[f"{name}CNT"]
        if control["mosaic"]:
            x, y = x - x % self.mosaic["BG width"], y - y % self.mosaic["BG height"]
        if kind == "t":
            source = self._text(
                name, x + self.io[f"{name}HOFS"]["x"], y + self.io[f"{name}VOFS"]["y"]
            )
        else:
            pa, pb, pc, pd, u, v = (
                round(ONE * value)
                for part in ("PA", "PB", "PC", "PD", "X", "Y")
                for value in self.io[name + part].values()
            )
            u, v = self.points[2 * (bg - 2) :][:2] if self.points else (u + pb * y, v + pd * y)
            u, v = (u + pa * x) >> 8, (v + pc * x) >> 8
            source = self._affine(name, u, v) if kind == "a" else self._bitmap(u, v)
        return source and replace(source, priority=control["priority"])

    def _text(self, name: str, u: int, v: int) -> Source | None:
        control = self.io[f"{name}CNT"]
        across, down = 1 + control["size"] % 2, 1 + control["size"] // 2
        block = control["screen block"] + u // 256 % across + v // 256 % down * across
        cell = block * reg.SCREEN_BLOCK_SIZE + 2 * (v % 256 // 8 * 32 + u % 256 // 8)
        entry = _halfword(self.vram, cell) if cell < st.TILE_VRAM_SIZE else 0
        u, v = ~u if entry & reg.MAP_HFLIP else u, ~v if entry & reg.MAP_VFLIP else v
        bank = None if control["colours"] == 256 else entry >> reg.MAP_PALETTE_SHIFT
        return self._map_pixel(name, cell, entry & reg.MAP_TILE_MASK, u, v, bank)

    def _affine(self, name: str, u: int, v: int) -> Source | None:
        control = self.io[f"{name}CNT"]
        size = 128 << control["size"]
        if not (control["wrap"] or (0 <= u < size and 0 <= v < size)):
            return None
        cell = control["screen block"] * reg.SCREEN_BLOCK_SIZE
        cell += v % size // 8 * (size // 8) + u % size // 8
        tile = self.vram[cell] if cell < st.TILE_VRAM_SIZE else 0
        return self._map_pixel(name, cell, tile, u, v, None)

    def _map_pixel(
        self, name: str, cell: int, tile: int, u: int, v: int, bank: int | None
    ) -> Source | None:
        offset = self.io[f"{name}CNT"]["character block"] * reg.CHAR_BLOCK_SIZE
        offset += (64 * tile + v % 8 * 8 + u % 8) >> (bank is not None)
        if offset >= st.TILE_VRAM_SIZE or not (number := self._texel(offset, u, bank)):
            return None
        return self._source(
            name, number, tile=tile, address=reg.VRAM + offset, map_address=reg.VRAM + cell
        )

    def _texel(self, offset: int, u: int, bank: int | None) -> int:
        if bank is None:
            return self.vram[offset]
        number = (self.vram[offset] >> 4 * (u % 2)) & 15
        return number and number + 16 * bank

    def _bitmap(self, u: int, v: int) -> Source | None:
        mode = self.display["mode"]
        width, height = (160, 128) if mode == 5 else (WIDTH, HEIGHT)
        if not (0 <= u < width and 0 <= v < height):
            return None
        page = 0 if mode == 3 else self.display["page"]
        offset = _PAGE_SIZE * page + (v * width + u) * (1 if mode == 4 else 2)
        if mode != 4:
            return Source("BG2", _halfword(self.vram, offset), address=reg.VRAM + offset)
        number = self.vram[offset]
        return self._source("BG2", number, address=reg.VRAM + offset) if number else None

    def _drawn_sprites(self) -> Iterator[tuple[Sprite, int]]:
        """The sprites on this line, each with the x at which it ends or its time runs out."""
        slots = st.HBLANK_FREE_SLOTS if self.display["H-blank free"] else st.SPRITE_SLOTS
        for sprite in self.oam:
            (width, height), affine = sprite.box, sprite.matrix is not None
            slots -= 1
            off = sprite.hidden or sprite.mode == "prohibited" or sprite.x + width <= 0
            if off or not 0 <= self.y - sprite.y < height:
                continue
            slots -= 5 if affine else 1
            start = max(sprite.x, 0 if affine else -(sprite.x % 2))
            yield sprite, min(sprite.x + width, start + (slots - 1 if affine else 2 * slots))
            pixels = sprite.x + width - start
            slots -= max(0, pixels - 1 if affine else pixels // 2 - 2)

    def _sprite_after_mosaic(self, x: int) -> Source | None:
        held = _SpritePixel()
        for new in map(self._sprite_pixel, range(x - x % self.mosaic["OBJ width"], x + 1)):
            if not (new.mosaic and held.mosaic) or new.priority < held.priority:
                held = new
        return held.source and replace(held.source, priority=held.priority)

    def _sprite_pixel(self, x: int) -> _SpritePixel:
        pixel = _SpritePixel()
        for sprite, end in self.sprites:
            window = sprite.mode == "window"
            mosaic = sprite.mosaic and not window
            row = max(0, self.y - sprite.y - mosaic * (self.y % self.mosaic["OBJ height"]))
            u, v = _texture_point(sprite, x - sprite.x, row)
            if not (sprite.x <= x < end and 0 <= u < sprite.width and 0 <= v < sprite.height):
                continue
            source = self._sprite_source(sprite, u, v)
            if source and window:
                pixel = replace(pixel, in_window=True)
            elif pixel.source is None or sprite.priority < pixel.priority:
                pixel = _SpritePixel(
                    source or pixel.source, sprite.priority, mosaic, pixel.in_window
                )
        return pixel

    def _sprite_source(self, sprite: Sprite, u: int, v: int) -> Source | None:
        step = 2 if sprite.colours == 256 else 1
        if self.display["sprite mapping"] == "1D":
            tile = sprite.tile + step * (v // 8 * (sprite.width // 8) + u // 8)
        else:
            tile = (sprite.tile + v // 8 * 32) & ~31 | ((sprite.tile & -step) + u // 8 * step) & 31
        tile &= reg.ATTR2_TILE_MASK
        offset = tile * TILE_BYTES + (v % 8 * 8 + u % 8) * step // 2
        offset = st.TILE_VRAM_SIZE + offset % (reg.VRAM_SIZE - st.TILE_VRAM_SIZE)
        in_bitmap = self.display["mode"] >= st.FIRST_BITMAP_MODE and offset < st.BITMAP_VRAM_SIZE
        if in_bitmap or not (number := self._texel(offset, u, sprite.palette)):
            return None
        return self._source(
            "OBJ",
            st.OBJ_COLORS + number,
            oam_entry=sprite.entry,
            tile=tile,
            address=reg.VRAM + offset,
        )


def _texture_point(sprite: Sprite, x: int, y: int) -> tuple[int, int]:
    """The point of a sprite's picture that a point of its box shows."""
    if sprite.matrix is None:
        return (
            sprite.width - 1 - x if sprite.flip_x else x,
            sprite.height - 1 - y if sprite.flip_y else y,
        )
    pa, pb, pc, pd = sprite.matrix
    dx, dy = x - sprite.box[0] // 2, y - sprite.box[1] // 2
    u, v = (pa * dx + pb * dy) >> 8, (pc * dx + pd * dy) >> 8
    return u + sprite.width // 2, v + sprite.height // 2


def _between(start: int, position: int, end: int) -> bool:
    return start <= position < end if start <= end else not end <= position < start


def _halfword(memory: bytes, offset: int) -> int:
    return int.from_bytes(memory[offset : offset + 2], "little")


def _channels(colour: int) -> tuple[int, int, int]:
    """Red, green and blue. Bit 15 is green's sixth."""
    return colour & 31, (colour >> 4) & 62 | colour >> 15, (colour >> 10) & 31
