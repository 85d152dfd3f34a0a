"""Tiled's tilesets as textures: one picture cut into tiles, or a picture for each tile."""

from bisect import bisect_right
from pathlib import Path

from beamcore.errors import InputError
from scenarios.assets import aseprite
from scenarios.assets.documents import expecting
from scenarios.assets.pictures import Picture, Transparent, read_picture
from scenarios.maps.textures import NUMBER_BITS, Atlas, Texture, number_of
from scenarios.maps.tiled.model import ImageSource, Object, Tile, Tileset, TilesetLink
from scenarios.maps.tiled.nodes import Notices, linked
from scenarios.maps.tiled.parser import A_TILESET

MAX_TEXTURES = 1 << 17
MAX_MAP_ART_PIXELS = 1 << 26  # of all the pictures of a map, and of its scaled or turned objects
MAX_UNREADABLE = 256  # unused tilesets and pictures that may fail to load

_PLAIN_TILE = Tile()


class Tilesets:
    """Fills an atlas, where a texture's number is its global tile ID less one.

    A tileset or picture that cannot be read is an error only once the map uses a tile of it.
    """

    def __init__(self, atlas: Atlas, links: list[TilesetLink], notices: Notices) -> None:
        self._atlas = atlas
        self._notices = notices
        self._pictures: dict[ImageSource, Picture] = {}
        self._pixels = 0
        self._links: list[TilesetLink] = []
        self._firsts: dict[Tileset | InputError, int] = {}
        self._unreadable: list[tuple[range, InputError]] = []  # by global tile IDs
        links = sorted(links, key=lambda link: link.first)
        ends = [link.first for link in links[1:]]
        for link, end in zip(links, [*ends, NUMBER_BITS], strict=False):
            self._load(link, end)

    def gid_of(self, item: Object) -> int:
        """An object's tile among the map's, which need not list the tileset of a template."""
        if item.link is None:
            return item.gid
        if item.link.tileset not in self._firsts:
            ends = [ids.stop for ids, _ in self._unreadable]
            first = max(max(self._atlas.textures, default=-1) + 2, *ends, 1)
            self._load(TilesetLink(first, item.link.tileset), NUMBER_BITS)
        return item.gid - item.link.first + self._firsts[item.link.tileset]

    def tileset(self, code: int) -> Tileset:
        """The tileset of a global tile ID."""
        index = bisect_right(self._links, code & NUMBER_BITS, key=lambda link: link.first)
        tileset = self._links[index - 1].tileset
        if isinstance(tileset, InputError):
            raise tileset
        return tileset

    def texture(self, code: int) -> Texture:
        """The texture of a global tile ID."""
        if number_of(code) in self._atlas.textures:
            return self._atlas.textures[number_of(code)]
        for ids, error in self._unreadable:
            if code & NUMBER_BITS in ids:
                raise error
        cause = f"it uses tile {code & NUMBER_BITS}, which none of the map's tilesets has"
        raise InputError(cause, fix="Check that the tileset's picture has not shrunk.")

    def picture(self, image: ImageSource) -> Picture | InputError:
        """A picture as Tiled shows it: only alpha and the colour key are transparent."""
        if image not in self._pictures:
            key = image.key[:3] if image.key else "alpha"
            try:
                path = image.owner if image.data else linked(image.owner, image.name, self._notices)
                self._pictures[image] = _read_image(path, key, image.data)
            except InputError as error:
                error.file = error.file or image.owner
                return error
            self.count_pixels(self._pictures[image].pixels.size)
        return self._pictures[image]

    def count_pixels(self, pixels: int) -> None:
        """Count pixels against the limit."""
        self._pixels += pixels
        if self._pixels > MAX_MAP_ART_PIXELS:
            cause = f"the map's pictures pass the limit of {MAX_MAP_ART_PIXELS:,} pixels"
            raise InputError(cause, fix="Remove the tilesets that it does not use.")

    def _load(self, link: TilesetLink, end: int) -> None:
        first, tileset = link
        ids = range(first, min(end, first + MAX_TEXTURES))
        self._links.append(link)
        self._firsts[tileset] = first
        if isinstance(tileset, InputError):
            self._leave_out(ids, tileset)
            return
        with expecting(A_TILESET, tileset.path, f'tileset "{tileset.name}"'):
            if tileset.scaled_to_grid:
                self._notices.add(f'tileset "{tileset.name}" is not scaled to the grid')
            pictures = self._cut(tileset, ids) | self._collect(tileset, first)
            for number, picture in pictures.items():
                tile = tileset.tiles.get(number, _PLAIN_TILE)
                frames = tuple((pictures.get(shown, picture), ms) for shown, ms in tile.frames)
                texture = Texture(
                    frames[0][0] if frames else picture,
                    tileset.offset,
                    tile.type,
                    tileset.properties | tile.properties if tile.properties else tileset.properties,
                    frames,
                    tile.shapes,
                )
                if first + number < end:
                    self._atlas.add(texture, first + number - 1)

    def _leave_out(self, ids: range, error: InputError) -> None:
        if len(self._unreadable) == MAX_UNREADABLE:
            raise error
        self._unreadable.append((ids, error))
        self._notices.add(f"tiles that the map does not use are left out: {summary(error)}")

    def _cut(self, tileset: Tileset, ids: range) -> dict[int, Picture]:
        """The tiles of the tileset's one picture."""
        if tileset.image is None:
            return {}
        whole = self.picture(tileset.image)
        if isinstance(whole, InputError):
            self._leave_out(ids, whole)
            return {}
        (w, h), margin, gap = tileset.tile_size, tileset.margin, tileset.spacing
        if min(w, h) < 1 or min(margin, gap) < 0:
            cause = f"its tiles are {w}x{h}, with a margin of {margin} and a spacing of {gap}"
            raise InputError(cause, fix="Correct them in Tiled.")
        tops = range(margin, whole.pixels.shape[0] - h + 1, h + gap)
        lefts = range(margin, whole.pixels.shape[1] - w + 1, w + gap)
        self._check_count(len(tops) * len(lefts))
        if tileset.columns not in (0, len(lefts)):
            self._notices.add(
                f'tileset "{tileset.name}" was saved with {tileset.columns} columns, but its '
                f"picture has {len(lefts)}, so cells may show other tiles"
            )
        parts = (whole.pixels[top : top + h, left : left + w] for top in tops for left in lefts)
        return dict(enumerate(Picture(part, whole.palette) for part in parts))

    def _collect(self, tileset: Tileset, first: int) -> dict[int, Picture]:
        """The tiles that have a picture of their own. Tiled applies no colour key to those."""
        images = {number: tile.image for number, tile in tileset.tiles.items() if tile.image}
        self._check_count(len(images))
        pictures = {}
        for number, image in images.items():
            whole = self.picture(image._replace(key=None))
            if isinstance(whole, InputError):
                self._leave_out(range(first + number, first + number + 1), whole)
                continue
            x, y, width, height = tileset.tiles[number].crop
            part = whole.pixels[y:, x:][: height or None, : width or None]
            if part.size:
                pictures[number] = Picture(part, whole.palette)
        return pictures

    def _check_count(self, more: int) -> None:
        if (count := len(self._atlas.textures) + more) > MAX_TEXTURES:
            cause = f"the tilesets have {count:,} tiles, and the limit is {MAX_TEXTURES:,}"
            raise InputError(cause, fix="Check the tile size, and remove unused tilesets.")


def summary(error: InputError) -> str:
    """An error's file and cause, for a notice."""
    return str(InputError(error.cause, file=error.file))


def _read_image(path: Path, key: Transparent, data: bytes | None) -> Picture:
    """Tiled opens Aseprite's files too, and shows their first frame."""
    if data is None and path.suffix.lower() in aseprite.SUFFIXES:
        images, palette, *_ = aseprite.read_native(path, key)
        return Picture(images[0], palette)
    return read_picture(path, key, data=data)
