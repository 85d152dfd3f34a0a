"""Sprites' tiles and palettes as grit's arrays, and the tables by which the player finds them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.oam import Matrix
from scenarios.backends.gba.palettes import BANK, SLOTS
from scenarios.backends.gba.pieces import Piece
from scenarios.backends.gba.placing import boxes
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.gba.ctext import COMMENT, Unit, braces, table
from scenarios.exporters.names import Names, remark
from scenarios.world.animations import FLIPS
from scenarios.world.art import Image
from scenarios.world.drawable import ANCHORS, UNSCALED, Drawable

MAX_PICTURES = 0xFFFF  # a schema holds 16 bits, and one number is for no picture
MAX_SPRITE_PIXELS = 16 << 20  # half a cartridge, at 256 colours
PALETTE_ENDINGS = ("Pal", "PalLen", "PalBank")


class Look(NamedTuple):
    """All that decides which hardware sprites an image becomes for a drawable."""

    depth: int | None = None
    palette: str | None = None
    angle: float = 0
    zoom: tuple[float, float] = UNSCALED
    on_feet: bool = False

    @classmethod
    def of(cls, drawable: Drawable) -> "Look":
        turned = bool(drawable.angle % 360) or drawable.zoom != UNSCALED
        on_feet = turned and drawable.halves == ANCHORS["feet"]
        palette = getattr(drawable, "palette", None)
        palette = palette if isinstance(palette, str) else None
        return cls(drawable.depth, palette, drawable.angle * turned, drawable.zoom, on_feet)

    def drawables(self, image: Image | None) -> list[Drawable]:
        """One with this look for each flip."""
        drawables = [Drawable("", image) for _ in FLIPS]
        for mirror, drawable in enumerate(drawables):
            drawable.mirror, drawable.angle, drawable.zoom = mirror, self.angle, self.zoom
            drawable.anchor = "feet" if self.on_feet else "top-left"
        return drawables


def write_palette(unit: Unit, stem: str, ram: bytes, bank: int | None) -> None:
    """A bank's 16 colours, or all 256."""
    unit.data(f"{stem}Pal", ram if bank is None else ram[2 * BANK * bank :][: 2 * BANK], 2)
    if bank is not None:
        unit.define(f"{stem}PalBank", bank)


class Pictures:
    """Pictures are numbered through all the sheets in file order. `none` shows nothing."""

    def __init__(self, stage: GbaScene, names: Names, art: Unit, scene: Unit) -> None:
        self._stage, self._names, self._art, self._scene = stage, names, art, scene
        self._catalogue = catalogue = stage.world.catalogue
        self.firsts: dict[str, int] = {}
        self.none = 0
        for palette in stage.world.sprite_palettes():
            self.firsts[palette.name] = self.none
            self.none += len(catalogue.images[palette.name])
        self._check_size()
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
                    file=self._stage.world.source.path,
                    fix="Leave out the sheets that this scene does not show.",
                )

    def number(self, image: Image | None) -> int:
        return self.firsts[image.sheet] + image.number if image else self.none

    def table(self, name: str, look: Look, sheets: Iterable[str]) -> str:
        """Write these sheets' pictures in one look, and give the table's name."""
        rows = []
        for sheet in sheets:
            images = self._catalogue.images[sheet]
            if look.palette:
                images = [self._swapped(image, look.palette) for image in images]
            first, *rest = self._pictures(sheet, images, look)
            rows += [f"[{self.firsts[sheet]}] = {first}", *rest]
        stem = self._names.claim(name, "Pictures")
        rows.append(f"[{self.none}] = {{0, 0, 0, 0}}")
        self._scene.public(f"const BsPicture {stem}Pictures[{self.none + 1}]", table(rows))
        return f"{stem}Pictures"

    def _swapped(self, image: Image, palette: str) -> Image:
        """An image that the palette is too short for is one that the actor never shows."""
        fits = image.pixels.max() < len(self._catalogue.palettes[palette].colours)
        return self._catalogue.swapped(image, palette) if fits else image

    def lone(self, name: str, image: Image) -> str:
        """Write a table of one picture that is in no sheet, such as a text."""
        stem = self._names.claim(name, "Pictures")
        rows = self._pictures(name, [image], Look())
        self._scene.private(f"const BsPicture {stem}Pictures[]", table(rows))
        return f"{stem}Pictures"

    def _pictures(self, name: str, images: Sequence[Image], look: Look) -> list[str]:
        split = [self._stage.sprites.pieces(image, look.depth) for image in images]
        stem = self._write_tiles(name, [piece for pieces in split for piece in pieces])
        rows = tuple(
            row
            for image, pieces in zip(images, split, strict=True)
            for row in self._pieces(image, pieces, look)
        )
        if rows and rows not in self._arrays:
            self._arrays[rows] = array = f"{self._names.claim(stem, 'Pieces')}Pieces"
            self._scene.private(f"const BsPiece {array}[]", table(rows))
        pictures, start = [], 0
        for image, pieces in zip(images, split, strict=True):
            first = f"{self._arrays[rows]} + {start}" if pieces else 0
            pictures.append(braces([first, len(pieces), image.width, image.height]))
            start += len(pieces)
        return pictures

    def _write_tiles(self, name: str, pieces: list[Piece]) -> str:
        """One array holds a sheet's pieces, each in 1D order."""
        if not pieces:
            return name
        data = b"".join(piece.data for piece in pieces)
        bank = None if pieces[0].deep else pieces[0].attr2 >> reg.ATTR2_PALETTE_SHIFT
        if (name, data) not in self._stems:
            stem = self._names.claim(name, "Tiles", "TilesLen", *PALETTE_ENDINGS)
            self._stems[name, data], self._palettes[stem] = stem, bank
            about = f"{remark(name)}, as sprites of {SLOTS if bank is None else BANK} colours"
            self._art.header.append(f"\n{COMMENT.format(about)}")
            self._art.data(f"{stem}Tiles", data, 4)
        stem, offset = self._stems[name, data], 0
        for piece in pieces:
            self._tiles[piece] = f"{stem}Tiles + {offset // 4}"
            offset += len(piece.data)
        return stem

    def _pieces(self, image: Image, pieces: list[Piece], look: Look) -> Iterable[str]:
        one_d = self._stage.sprites.vram.one_d
        for flips in zip(*(boxes(it, pieces) for it in look.drawables(image)), strict=True):
            piece, _, _, flags, _ = flips[0]
            # As on the stage, pieces that differ only in their palette bank are loaded apart.
            key = f"{self._tiles[piece]} {piece.attr2} {look.depth}"
            number = self._numbers.setdefault(key, len(self._numbers))
            span = (piece.columns * piece.rows, 1) if one_d else (piece.columns, piece.rows)
            attributes = (f"0x{it:04X}" for it in (piece.attr0 | flags, piece.attr1, piece.attr2))
            places = braces(braces(box[1:3]) for box in flips)
            size = piece.width, piece.height
            yield braces([self._tiles[piece], number, *span, *size, *attributes, places])

    def matrices(self, look: Look) -> list[Matrix]:
        """A turned or scaled look's matrix for each flip."""
        pieces = list(self._tiles)[:1]  # any one will do
        found = [box[-1] for drawable in look.drawables(None) for box in boxes(drawable, pieces)]
        return [matrix for matrix in found if matrix]

    def write_palettes(self) -> None:
        """Last, as a text's colours are placed when its picture is converted."""
        ram = self._stage.backend.machine.peek(reg.OBJ_PALETTE, 2 * SLOTS)
        self._art.header.append(f"\n{COMMENT.format('The palettes of the sprites')}")
        self._art.data("spritesSharedPal", ram, 2)
        for stem, bank in self._palettes.items():
            write_palette(self._art, stem, ram, bank)
