"""The GBA's budgets, read from the machine's meter and from its OAM."""

import functools
import struct
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gbasim import clock
from gbasim import registers as reg
from gbasim.debug.describe import describe_sprites
from gbasim.meter import Meter
from gbasim.oam import ENTRIES, MATRICES, TILE_BYTES
from scenarios.backends.budget import AssetUsage, Budget, Finding
from scenarios.backends.gba.asset_usage import AssetLog
from scenarios.backends.gba.bg_vram import BG_VRAM_BYTES
from scenarios.backends.gba.clipping import losses
from scenarios.backends.gba.obj_vram import ALL_TILES, TILES
from scenarios.backends.gba.palettes import SLOTS, PaletteRam
from scenarios.backends.gba.pieces import Piece
from scenarios.backends.gba.reserved_sprites import FIRST_BITMAP_MODE, size_on_screen
from scenarios.backends.gba.scene import GbaScene
from scenarios.backends.gba.sprites import OAM_ENTRIES, OBJ_MATRICES, OBJ_TILES
from scenarios.world.drawable import UNSCALED, Drawable
from scenarios.world.scenery import Layer
from scenarios.world.world import World

SLOT_CYCLES = 2
# DMA from EWRAM, or from ROM at the power-on wait states: 3 cycles to read a halfword, 1 to write.
COPY_CYCLES_PER_BYTE = 2
VBLANK_BYTES = (clock.LINES - clock.HEIGHT) * clock.CYCLES_PER_LINE // COPY_CYCLES_PER_BYTE
HBLANK_BYTES = (clock.CYCLES_PER_LINE - clock.HBLANK_START) // COPY_CYCLES_PER_BYTE
BITMAP_VRAM_BYTES = 0x14000
# The sprite cycles of a line that GBATEK gives, and that other emulators enforce.
SAFE_CYCLES, SAFE_CYCLES_HBLANK_FREE = 1210, 954

_ATTRIBUTES = struct.Struct("<3H2x")
_SPRITE_RESOURCES = {
    OAM_ENTRIES: ("oam-entries", ENTRIES, "Show fewer actors at once, or join small ones."),
    OBJ_MATRICES: ("matrices", MATRICES, "Give turned and scaled actors the same few angles."),
    OBJ_TILES: ("sprite-tiles", TILES, "Use smaller pictures, or sheets with colours = 15."),
}
# The name, cause and fix, by whether the sprite's box wraps.
_CLIPPING_FINDINGS = {
    True: (
        "sprite-wrap",
        "vanishes, as its double-size box would wrap from the bottom of the screen to the top",
        "Keep its middle above line 192, or make it of pictures at most 32 pixels high.",
    ),
    False: (
        "sprite-box",
        "is turned or scaled past its double-size box, which cuts off its edges",
        "Scale it less, or put its picture in a larger and square frame.",
    ),
}
_REGION_NAMES = {reg.PALETTE >> 24: "the palette", reg.VRAM >> 24: "VRAM", reg.OAM >> 24: "OAM"}


class _Sprite(NamedTuple):
    """An OAM entry that is on the screen. `tiles` is a bit mask of the tiles that it reads."""

    entry: int
    matrix: int | None
    tiles: int
    depth: int


class GbaBudget(Budget):
    title, unit = "Sprite time", "cycles"
    _world: World

    def __init__(self, scene: GbaScene) -> None:
        super().__init__(scene.backend, scene.world)
        self._scene = scene
        self._footprint = functools.cache(scene.sprites.vram.footprint)
        self._assets = AssetLog(scene)
        self._oam = b""
        self._visible: list[_Sprite] = []
        self._used: dict[str, int] = {}
        self._vram = self._machine.peek(reg.VRAM, reg.VRAM_SIZE)
        self._machine.start_meter()
        scene.observer = self._check_drawables

    def assets(self) -> list[AssetUsage]:
        return self._assets.usage()

    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        meter: Meter = self._machine.meter
        load, limit = line_loads(meter)
        self._read_oam()
        self._assets.note_backgrounds()
        cut = meter.first_cut_sprite[meter.first_cut_sprite >= 0].tolist()
        self._check_line_time(load, limit, meter.first_cut_sprite, cut)
        if not cut:
            self._check_sprite_margin(load, limit)
        self._check_sprite_resources()
        self._check_background_vram()
        self._check_colours("sprite-colours", self._scene.sprites.palettes)
        self._check_colours("background-colours", self._scene.backgrounds.palettes)
        self._check_vblank(meter.vblank_bytes)
        self._check_hblank(meter.hblank_bytes)
        self._check_drawing_writes(meter)
        return load, limit

    def _owner(self, entry: int) -> str:
        owners = self._scene.sprites.owners
        owner = owners[entry] if entry < len(owners) else None
        return owner.name if owner else f"OAM entry {entry}"

    def _read_oam(self) -> None:
        oam = self._machine.peek(reg.OAM, reg.OAM_SIZE)
        if oam == self._oam:
            return
        self._oam, self._visible, all_tiles = oam, [], self._scene.sprites.vram.reserved
        unhidden = np.frombuffer(oam, "<u2")[:: _ATTRIBUTES.size // 2] != reg.ATTR0_HIDE
        for entry in unhidden.nonzero()[0].tolist():
            attr0, attr1, attr2 = _ATTRIBUTES.unpack_from(oam, entry * _ATTRIBUTES.size)
            if size := size_on_screen(attr0, attr1):
                depth = 8 if attr0 & reg.ATTR0_256_COLORS else 4
                columns = size[0] * depth // TILE_BYTES
                tiles = self._footprint(columns, size[1] // 8) << (attr2 & reg.ATTR2_TILE_MASK)
                matrix = attr1 >> reg.ATTR1_MATRIX_SHIFT & MATRICES - 1
                affine = attr0 & reg.ATTR0_AFFINE
                self._visible.append(
                    _Sprite(entry, matrix if affine else None, tiles & ALL_TILES, depth)
                )
                all_tiles |= tiles
        self._assets.note_sprites((it.entry, it.tiles, it.depth) for it in self._visible)
        self._used = {
            OAM_ENTRIES: len(self._visible),
            OBJ_MATRICES: len({sprite.matrix for sprite in self._visible} - {None}),
            OBJ_TILES: (all_tiles & ALL_TILES).bit_count(),
        }

    def _check_line_time(
        self, load: np.ndarray, limit: np.ndarray, first_cut: np.ndarray, cut: list[int]
    ) -> None:
        fix = "Spread the sprites over more lines, or make them narrower or unturned."
        if self._world.source.scenario.gba.hblank_free:
            fix += " Leaving out hblank_free also gives them more time."
        busiest = int(load.argmax())
        over = self.exceeds("sprite-time", int(load[busiest]), int(limit[busiest]))
        for entry in dict.fromkeys(cut):
            lines = np.flatnonzero(first_cut == entry).tolist()
            line, subject = lines[0], self._owner(entry)
            more = f", on {len(lines)} lines down to {lines[-1]}" if len(lines) > 1 else ""
            cause = f'"{subject}" is the first sprite to be cut off{more}'
            values = int(load[line]), int(limit[line])
            self.report(Finding("sprite-time", subject, *values, cause, fix, line, fails=True))
        # Time can also run out over pixels that are off the screen, which costs nothing.
        if over and not cut and "sprite-time" in self._limits:
            subject = self._last_on_line(busiest)
            cause = f'the sprites take too long, of which "{subject}" is drawn last'
            values = int(load[busiest]), int(limit[busiest])
            self.report(Finding("sprite-time", subject, *values, cause, fix, busiest))

    def _check_sprite_margin(self, load: np.ndarray, limit: np.ndarray) -> None:
        safe = np.where(limit > SAFE_CYCLES, SAFE_CYCLES, SAFE_CYCLES_HBLANK_FREE)
        line = int((load - safe).argmax())
        values = int(load[line]), int(safe[line])
        if self.exceeds("sprite-margin", *values):
            subject = self._last_on_line(line)
            cause = f'the line is so near its {limit[line]:,} cycles that mGBA may drop "{subject}"'
            fix = "Take one sprite off this line."
            self.report(Finding("sprite-margin", subject, *values, cause, fix, line))

    def _check_drawables(self, drawables: Sequence[Drawable], blends: int) -> None:
        for drawable in drawables:
            transformed = drawable.angle or drawable.zoom != UNSCALED
            if transformed and drawable.picture and drawable.opacity > 0:
                pieces = self._scene.sprites.pieces(drawable.picture, drawable.depth)
                self._check_clipping(drawable, pieces)
        if self.exceeds("blending", blends, 1):
            items: list[Layer | Drawable] = [*self._world.layers.values(), *drawables]
            translucent = (item for item in items[::-1] if item.visible and 0 < item.opacity < 1)
            subject = next((item.name for item in translucent), "fade")
            cause = f'the GBA has one fade or one opacity at a time, and "{subject}" adds another'
            fix = "Give all that is translucent the same opacity, and none during a fade."
            self.report(Finding("blending", subject, blends, 1, cause, fix))

    def _check_clipping(self, drawable: Drawable, pieces: list[Piece]) -> None:
        found = losses(drawable, pieces, self._world.view.scroll)
        for wraps, (name, what, fix) in _CLIPPING_FINDINGS.items():
            lost = [loss for loss in found if loss.wraps == wraps]
            pixels = sum(loss.pixels for loss in lost)
            if self.exceeds(name, pixels, 0):
                cause, line = f'"{drawable.name}" {what}', min(loss.line for loss in lost)
                self.report(Finding(name, drawable.name, pixels, 0, cause, fix, line, fails=wraps))

    def _last_on_line(self, line: int) -> str:
        sprites = [sprite for sprite in describe_sprites(self._machine) if not sprite.hidden]
        entries = [sprite.entry for sprite in sprites if 0 <= line - sprite.y < sprite.box[1]]
        return self._owner(entries[-1]) if entries else "OAM"

    def _check_sprite_resources(self) -> None:
        for resource, (name, limit, fix) in _SPRITE_RESOURCES.items():
            drops = [drop for drop in self._world.drops if drop.resource == resource]
            for drop in drops:
                self._report_drop(name, drop, fix)
            if self.exceeds(name, self._used[resource], limit) and not drops:
                subject = self._main_user(resource)
                cause = f'too many {resource} are in use, with those of "{subject}"'
                self.report(Finding(name, subject, self._used[resource], limit, cause, fix))

    def _main_user(self, resource: str) -> str:
        """The sprite with the most tiles; for other resources, the frontmost that uses one."""
        sprites = self._visible
        if resource == OBJ_MATRICES:
            sprites = [sprite for sprite in sprites if sprite.matrix is not None]
        elif resource == OBJ_TILES:
            sprites = sorted(sprites, key=lambda sprite: -sprite.tiles.bit_count())
        return self._owner(sprites[0].entry) if sprites else "the bitmap"

    def _check_background_vram(self) -> None:
        backgrounds, name = self._scene.backgrounds, "background-vram"
        limit = BITMAP_VRAM_BYTES if backgrounds.mode >= FIRST_BITMAP_MODE else BG_VRAM_BYTES
        if self.exceeds(name, backgrounds.vram.used, limit):
            subject = ", ".join(backgrounds.numbers)
            cause = f'the tiles and maps of "{subject}" take too much VRAM'
            fix = "Repeat more tiles, or halve their size by keeping each to 15 colours."
            self.report(Finding(name, subject, backgrounds.vram.used, limit, cause, fix))

    def _check_colours(self, name: str, palettes: PaletteRam) -> None:
        fix = "Share colours between the pictures, or choose fewer with colours = N."
        for art, wanted in palettes.reduced.items():
            cause = f'the palette is full, so "{art}" loses colours'
            self.report_if_over(Finding(name, art, wanted, SLOTS - 1, cause, fix))
        if self.exceeds(name, palettes.used, SLOTS - 1) and not palettes.reduced:
            art = palettes.largest()
            cause = f'too many colours are in use, of which "{art}" has most'
            self.report(Finding(name, art, palettes.used, SLOTS - 1, cause, fix))

    def _check_vblank(self, copied: int) -> None:
        before, self._vram = self._vram, self._machine.peek(reg.VRAM, reg.VRAM_SIZE)
        if self.exceeds("vblank-bytes", copied, VBLANK_BYTES):
            subject = self._most_changed(before)
            cause = f'more is copied than V-blank has time for, most of all for "{subject}"'
            fix = "Change fewer pictures in one frame, and move the camera in smaller steps."
            line = clock.HEIGHT
            self.report(Finding("vblank-bytes", subject, copied, VBLANK_BYTES, cause, fix, line))

    def _most_changed(self, before: bytes) -> str:
        """The sprite or layer whose tiles changed most, which the meter does not record."""
        changed = np.frombuffer(before, np.uint8) != np.frombuffer(self._vram, np.uint8)
        tiles = changed.reshape(-1, TILE_BYTES).any(axis=1)
        bits = int.from_bytes(np.packbits(tiles[-TILES:], bitorder="little").tobytes(), "little")
        layers = self._scene.backgrounds.numbers
        scenery = "map" if "map" in layers else ", ".join(layers) or "VRAM"
        shares = Counter({scenery: int(tiles[:-TILES].sum())})
        for sprite in self._visible:
            shares[self._owner(sprite.entry)] += (sprite.tiles & bits).bit_count()
        subject, count = shares.most_common(1)[0]
        return subject if count else self._raw_writers()

    def _raw_writers(self) -> str:
        """The names of the scenario's per-line tables and scripts, which write to the bus."""
        scenario = self._world.source.scenario
        writers = [*scenario.gba.lines, *scenario.script_files]
        return ", ".join(writers) or self._world.source.path.name

    def _check_hblank(self, copied: np.ndarray) -> None:
        line = int(copied.argmax())
        if self.exceeds("hblank-bytes", most := int(copied[line]), HBLANK_BYTES):
            subject = self._raw_writers()
            cause = f'"{subject}" writes more than an H-blank has time for'
            fix = "Write fewer values on each line, and the rest in V-blank."
            self.report(Finding("hblank-bytes", subject, most, HBLANK_BYTES, cause, fix, line))

    def _check_drawing_writes(self, meter: Meter) -> None:
        if self.exceeds("drawing-writes", count := int(meter.draw_writes.sum()), 0):
            line = int(meter.draw_writes.nonzero()[0][0])
            target = target_name(int(meter.first_draw_address[line]))
            cause = f"{target} is written while the beam draws"
            fix = f"Write it in V-blank, or in H-blank: from cycle {clock.HBLANK_START} of a line."
            self.report(Finding("drawing-writes", target, count, 0, cause, fix, line))


def line_loads(meter: Meter) -> tuple[np.ndarray, np.ndarray]:
    """The cycles that each line's sprites need, and those that they have."""
    limit = meter.sprite_slots_available * SLOT_CYCLES
    limit[limit == 0] = clock.CYCLES_PER_LINE  # a line from before the meter started has no count
    return meter.sprite_slots_needed * SLOT_CYCLES, limit


def target_name(address: int) -> str:
    """The register or the video memory at an address."""
    names = (name for name, (at, width) in reg.NAMED.items() if 0 <= address - at < width)
    return next(names, _REGION_NAMES.get(address >> 24, f"{address:#010x}"))
