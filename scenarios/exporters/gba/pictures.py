"""Sprites' tiles and palettes as grit's arrays, and the tables by which the player finds them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.oam import Matrix
from scenarios.backends.gba.palettes import BANK, SLOTS
from scenarios.backends.gba.pieces import Piece, convert
from scenarios.backends.gba.placing import boxes
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.gba.ctext import COMMENT, CUnit, braces, table
from scenarios.exporters.names import Names, comment_text
from scenarios.world.animations import FLIPS
from scenarios.world.art import Image
from scenarios.world.drawable import ANCHORS, UNSCALED, Drawable

MAX_PICTURES = 0xFFFF  # a schema holds 16 bits, and one number is for no picture
MAX_SPRITE_PIXELS = 16 << 20  # half a cartridge, at 256 colours
PALETTE_ENDINGS = ("Pal", "PalLen", "PalBank")


class Appearance(NamedTuple):
    """All that decides which hardware sprites an image becomes for a drawable."""

    depth: int | None = None
    palette: str | None = None
    angle: float = 0
    zoom: tuple[float, float] = UNSCALED
    on_feet: bool = False

    @classmethod
    def of(cls, drawable: Drawable) -> "Appearance":
        turned = bool(drawable.angle % 360) or drawable.zoom != UNSCALED
        on_feet = turned and drawable.halves == ANCHORS["feet"]
        palette = getattr(drawable, "palette", None)
        palette = palette if isinstance(palette, str) else None
        return cls(drawable.depth, palette, drawable.angle * turned, drawable.zoom, on_feet)

    def drawables(self, image: Image | None) -> list[Drawable]:
        """A drawable with this appearance for each flip."""
        drawables = [Drawable("", image) for _ in FLIPS]
        for mirror, drawable in enumerate(drawables):
            drawable.mirror, drawable.angle, drawable.zoom = mirror, self.angle, self.zoom
            drawable.anchor = "feet" if self.on_feet else "top-left"
        return drawables


def write_palette(unit: CUnit, stem: str, ram: bytes, bank: int | None, count: int = 1) -> None:
    """The colours of `count` banks from this one on, or all 256."""
    unit.data(f"{stem}Pal", ram if bank is None else ram[2 * BANK * bank :][: 2 * BANK * count], 2)
    if bank is not None:
        unit.define(f"{stem}PalBank", bank)


class PictureWriter:
    """Pictures are numbered through all the sheets in file order. `none` shows nothing."""

    def __init__(self, scene: GbaScene, names: Names, art: CUnit, unit: CUnit) -> None:
        self._scene, self._names, self._art, self._unit = scene, names, art, unit
        self._catalogue = catalogue = scene.world.catalogue
        self.firsts: dict[str, int] = {}
        self.none = 0
        for palette in scene.world.sprite_palettes():
            self.firsts[palette.name] = self.none
            self.none += len(catalogue.images[palette.name])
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
        rows.append(f"[{self.none}] = {{0, 0, 0, 0}}")
        self._unit.public(f"const BsPicture {stem}Pictures[{self.none + 1}]", table(rows))
        return f"{stem}Pictures"

    def _swapped(self, image: Image, palette: str) -> Image:
        """If the palette is too short for an image, the actor never shows that image."""
        fits = image.pixels.max() < len(self._catalogue.palettes[palette].colours)
        return self._catalogue.swapped(image, palette) if fits else image

    def single(self, name: str, image: Image) -> str:
        """Write a table of one picture that is in no sheet, such as a text."""
        stem = self._names.claim(name, "Pictures")
        rows = self._pictures(name, [image], Appearance())
        self._unit.private(f"const BsPicture {stem}Pictures[]", table(rows))
        return f"{stem}Pictures"

    def _pictures(self, name: str, images: Sequence[Image], appearance: Appearance) -> list[str]:
        split = [self._convert(image, appearance.depth) for image in images]
        stem = self._write_tiles(name, [piece for pieces in split for piece in pieces])
        rows = tuple(
            row
            for image, pieces in zip(images, split, strict=True)
            for row in self._pieces(image, pieces, appearance)
        )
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
            self._art.data(f"{stem}Tiles", data, 4)
        stem, offset = self._stems[name, data], 0
        for piece in pieces:
            self._tiles[piece] = f"{stem}Tiles + {offset // 4}"
            offset += len(piece.data)
        return stem

    def _pieces(self, image: Image, pieces: list[Piece], appearance: Appearance) -> Iterable[str]:
        one_d = self._scene.sprites.vram.one_d
        for flips in zip(
            *(boxes(each, pieces) for each in appearance.drawables(image)), strict=True
        ):
            piece, _, _, flags, _ = flips[0]
            # As in playback, pieces that differ only in their palette bank are loaded apart.
            key = f"{self._tiles[piece]} {piece.attr2} {appearance.depth}"
            number = self._numbers.setdefault(key, len(self._numbers))
            span = (piece.columns * piece.rows, 1) if one_d else (piece.columns, piece.rows)
            attributes = (
                f"0x{word:04X}" for word in (piece.attr0 | flags, piece.attr1, piece.attr2)
            )
            places = braces(braces(box[1:3]) for box in flips)
            size = piece.width, piece.height
            yield braces([self._tiles[piece], number, *span, *size, *attributes, places])

    def matrices(self, appearance: Appearance) -> list[Matrix]:
        """A turned or scaled appearance's matrix for each flip."""
        pieces = list(self._tiles)[:1]  # any one will do
        found = [
            box[-1] for drawable in appearance.drawables(None) for box in boxes(drawable, pieces)
        ]
        return [matrix for matrix in found if matrix]

    def write_palettes(self) -> None:
        """Call this last, as a text's colours are placed when its picture is converted."""
        ram = self._palette_ram.to_bytes()
        self._art.header.append(f"\n{COMMENT.format('The palettes of the sprites')}")
        self._art.data("spritesSharedPal", ram, 2)
        for stem, bank in self._palettes.items():
            write_palette(self._art, stem, ram, bank)
