"""Sprites' tiles and palettes as grit's arrays, and the tables by which the player finds them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from beamcore.errors import InputError
from gbasim import registers as reg
from scenarios.backends.gba.palettes import BANK, SLOTS
from scenarios.backends.gba.pieces import Piece, convert
from scenarios.exporters.gba.ctext import COMMENT, CUnit, braces, table
from scenarios.exporters.gba.output import Output
from scenarios.exporters.names import comment_text
from scenarios.world.actors import Actor
from scenarios.world.art import Image, Palette

MAX_PICTURES = 0xFFFF  # a schema holds 16 bits, and one number is for no picture
MAX_SPRITE_PIXELS = 16 << 20  # half a cartridge, at 256 colours
PALETTE_ENDINGS = ("Pal", "PalLen", "PalBank")
_NO_PICTURE = "{0, 0, 0, 0}"


class Appearance(NamedTuple):
    """All that decides which hardware sprites an image becomes for an actor."""

    depth: int | None = None
    palette: str | None = None

    @classmethod
    def of(cls, actor: Actor) -> "Appearance":
        return cls(actor.depth, actor.palette)


def write_palette(unit: CUnit, stem: str, ram: bytes, bank: int | None, count: int = 1) -> None:
    """The colours of `count` banks from this one on, or all 256."""
    unit.data(
        f"{stem}Pal",
        ram if bank is None else ram[2 * BANK * bank :][: 2 * BANK * count],
        2,
        raw=True,
    )
    if bank is not None:
        unit.define(f"{stem}PalBank", bank)


class PictureWriter:
    """Pictures are numbered through all the sheets in file order. `none` shows nothing."""

    def __init__(self, output: Output, shown: set[str]) -> None:
        """`shown` are the sheets that actors show, which may be a map's too."""
        self._scene = scene = output.scene
        self._names, self._art, self._unit = output.names, output.art, output.unit
        self._catalogue = catalogue = scene.world.catalogue
        self.firsts: dict[str, int] = {}
        self.none = 0
        sheets = shown | {palette.name for palette in scene.world.sprite_palettes()}
        for sheet in filter(sheets.__contains__, catalogue.palettes):
            self.firsts[sheet] = self.none
            self.none += len(catalogue.images[sheet])
        self._check_size()
        # Art that the scene has not shown yet is converted here, so as not to change the scene.
        self._palette_ram = scene.sprites.palettes.detached()
        self._converted: dict[tuple[Image, int | None], list[Piece]] = {}
        self._stems: dict[tuple, str] = {}  # of tile arrays, by their content
        self._tiles: dict[Piece, str] = {}
        self._arrays: dict[tuple[str, ...], str] = {}  # of pieces, by their content
        self._numbers: dict[str, int] = {}  # of pieces, by where their tiles are
        self._palettes: dict[str, int | None] = {}

    @property
    def piece_count(self) -> int:
        return len(self._numbers)

    def _check_size(self) -> None:
        pixels = sum(self._catalogue.sheets[name].images.size for name in self.firsts)
        sizes = ("images", self.none, MAX_PICTURES), ("pixels", pixels, MAX_SPRITE_PIXELS)
        for things, count, limit in sizes:
            if count > limit:
                raise InputError(
                    f"its sheets have {count:,} {things}, and export's limit is {limit:,}",
                    file=self._scene.world.source.path,
                    fix="Leave out the sheets that this scene does not show.",
                )

    def number(self, image: Image | None) -> int:
        return self.firsts[image.sheet] + image.number if image else self.none

    def table(self, name: str, appearance: Appearance, sheets: Iterable[str]) -> str:
        """Write these sheets' pictures in one appearance, and return the table's name."""
        rows = []
        for sheet in sheets:
            images = self._catalogue.images[sheet]
            if appearance.palette:
                images = [self._swapped(image, appearance.palette) for image in images]
            first, *rest = self._pictures(sheet, images, appearance)
            rows += [f"[{self.firsts[sheet]}] = {first}", *rest]
        stem = self._names.claim(name, "Pictures")
        rows.append(f"[{self.none}] = {_NO_PICTURE}")
        self._unit.public(f"const BsPicture {stem}Pictures[{self.none + 1}]", table(rows))
        return f"{stem}Pictures"

    def _swapped(self, image: Image, palette: str) -> Image:
        """If the palette is too short for an image, the actor never shows that image."""
        fits = image.pixels.max() < len(self._catalogue.palettes[palette].colours)
        return self._catalogue.swapped(image, palette) if fits else image

    def listed(self, name: str, images: Sequence[Image | None]) -> str:
        """Write a table of pictures that are in no sheet, such as a text's."""
        stem = self._names.claim(name, "Pictures")
        rows = [
            self._pictures(name, [image], Appearance())[0] if image else _NO_PICTURE
            for image in images
        ]
        self._unit.private(f"const BsPicture {stem}Pictures[]", table(rows))
        return f"{stem}Pictures"

    def ink(self, palette: Palette) -> tuple[list[int], Piece]:
        """What a sprite holds for each slot of a palette, and a piece with its depth and bank."""
        bank = self._palette_ram.fit(palette).bank
        slots = np.arange(len(palette.colours), dtype=np.uint8)[None]
        indices = self._palette_ram.indices(slots, palette)
        held = indices if bank is None else indices % BANK
        return held[0].tolist(), Piece(indices[:, :1], 0, 0, bank)

    def reserve_pieces(self, count: int) -> int:
        """Number some pieces that the player makes, and return the first's number."""
        first = self.piece_count
        self._numbers |= {f"reserved {n}": n for n in range(first, first + count)}
        return first

    def _pictures(self, name: str, images: Sequence[Image], appearance: Appearance) -> list[str]:
        split = [self._convert(image, appearance.depth) for image in images]
        stem = self._write_tiles(name, [piece for pieces in split for piece in pieces])
        rows = tuple(self._piece(piece, appearance.depth) for pieces in split for piece in pieces)
        if rows and rows not in self._arrays:
            self._arrays[rows] = array = f"{self._names.claim(stem, 'Pieces')}Pieces"
            self._unit.private(f"const BsPiece {array}[]", table(rows))
        pictures, start = [], 0
        for image, pieces in zip(images, split, strict=True):
            first = f"{self._arrays[rows]} + {start}" if pieces else 0
            pictures.append(braces([first, len(pieces), image.width, image.height]))
            start += len(pieces)
        return pictures

    def _convert(self, image: Image, depth: int | None) -> list[Piece]:
        if (image, depth) not in self._converted:
            self._converted[image, depth] = convert(image, depth, self._palette_ram)
        return self._converted[image, depth]

    def _write_tiles(self, name: str, pieces: list[Piece]) -> str:
        """One array holds a sheet's pieces, each in 1D order."""
        if not pieces:
            return name
        data = b"".join(piece.data for piece in pieces)
        bank = None if pieces[0].deep else pieces[0].attr2 >> reg.ATTR2_PALETTE_SHIFT
        if (name, data) not in self._stems:
            stem = self._names.claim(name, "Tiles", "TilesLen", *PALETTE_ENDINGS)
            self._stems[name, data], self._palettes[stem] = stem, bank
            about = f"{comment_text(name)}, as sprites of {SLOTS if bank is None else BANK} colours"
            self._art.header.append(f"\n{COMMENT.format(about)}")
            self._art.data(f"{stem}Tiles", data, 4, raw=True)
        stem, offset = self._stems[name, data], 0
        for piece in pieces:
            self._tiles[piece] = f"{stem}Tiles + {offset // 4}"
            offset += len(piece.data)
        return stem

    def _piece(self, piece: Piece, depth: int | None) -> str:
        # As in playback, pieces that differ only in their palette bank are loaded apart.
        key = f"{self._tiles[piece]} {piece.attr2} {depth}"
        number = self._numbers.setdefault(key, len(self._numbers))
        one_d = self._scene.sprites.vram.one_d
        span = (piece.columns * piece.rows, 1) if one_d else (piece.columns, piece.rows)
        attributes = (f"0x{word:04X}" for word in (piece.attr0, piece.attr1, piece.attr2))
        size, corner = (piece.width, piece.height), (piece.left, piece.top)
        return braces([self._tiles[piece], number, *span, *size, *attributes, *corner])

    def write_palettes(self) -> None:
        """Call this last, as a text's colours are placed when its picture is converted."""
        ram = self._palette_ram.to_bytes()
        self._art.header.append(f"\n{COMMENT.format('The palettes of the sprites')}")
        self._art.data("spritesSharedPal", ram, 2, raw=True)
        for stem, bank in self._palettes.items():
            write_palette(self._art, stem, ram, bank)
