"""The picture layers' tiles, maps and palette as C."""

from math import prod

from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from scenarios.backends.gba.bg_vram import BackgroundData
from scenarios.backends.gba.effects import lines_of
from scenarios.backends.gba.layers import Background, BitmapBackground, TextBackground
from scenarios.exporters.gba.ctext import COMMENT, braces, fields, number, transform, vector
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.pictures import PALETTE_ENDINGS, write_palette
from scenarios.exporters.gba.swapping import write_swap
from scenarios.exporters.names import comment_text
from scenarios.world.scenery import Layer

PALETTED_BITMAP_MODE = 4
_ENDINGS = (
    *("Tiles", "TilesLen", "Map", "MapLen", "Bitmap", "BitmapLen", *PALETTE_ENDINGS),
    *("FirstTile", "MapWidth", "MapHeight", "LargeMap", "Shadow", "Layer"),
)


class BackgroundWriter:
    """`layers` has a pointer to each layer, in C. Hidden ones are set up too."""

    def __init__(self, output: Output) -> None:
        self._output, self._scene = output, output.scene
        self._art, self._unit = art, unit = output.art, output.unit
        self.layers: dict[str, str] = {}
        backgrounds = output.scene.backgrounds
        self._palette = backgrounds.palettes.to_bytes()
        if (backdrop := output.world.screen.gradient) is not None:
            self._palette = int(lines_of(backdrop)[0]).to_bytes(2, "little") + self._palette[2:]
        art.header.append(f"\n{COMMENT.format('The palette of the backgrounds and the backdrop')}")
        art.data("backgroundsSharedPal", self._palette, 2, raw=True)
        self._load(reg.PALETTE, "backgroundsSharedPal")
        rows: list[str] = []
        unit.header.append("")
        controls = backgrounds.controls()
        #: If the layers take turns, the player loads each when it shows, from these fields.
        self._swapped: dict[str, dict[str, object]] = {}
        self._swaps = any(name not in controls for name in output.world.layers)
        for name, layer in output.world.layers.items():
            stem, about = output.names.claim(name, *_ENDINGS), comment_text(name)
            if self._swaps:
                background = backgrounds.build_alone(layer)
                background.number, control = 0, background.control
                self._swapped[name] = {"layer": f"{stem}Layer"}
            else:
                background, control = backgrounds.shown[name], controls[name]
                about += f", on BG{background.number}"
            art.header.append(f"\n{COMMENT.format(about)}")
            unit.define(f"{stem}Layer", f"(&sceneLayers[{len(rows)}])")
            self.layers[name] = f"{stem}Layer"
            rows.append(self._layer(stem, layer, background, control))
        output.scene_fields["layers"] = output.state("BsLayer", "sceneLayers", rows)
        output.scene_fields["layer_count"] = len(rows)
        if self._swaps:
            write_swap(output, self._swapped)

    def _load(self, address: int, array: str) -> None:
        self._output.set_up.append(f"bs_load(0x{address:08X}, {array}, {array}Len);")

    def _write_array(self, array: str, address: int, data: bytes, width: int) -> None:
        self._art.data(array, data, width)
        if not self._swaps:
            self._load(address, array)

    def _layer(self, stem: str, layer: Layer, background: Background, control: int) -> str:
        data = background.data(self._scene.world)
        more: dict[str, object] = {}
        if isinstance(background, BitmapBackground):
            self._write_array(f"{stem}Bitmap", data.allocation.tiles_address, data.tiles, 4)
            if self._scene.backgrounds.mode == PALETTED_BITMAP_MODE:
                write_palette(self._art, stem, self._palette, None)
        elif isinstance(background, TextBackground) and (background.streamed or self._swaps):
            self._write_tiles(stem, data)
            more["large"] = self._large(stem, layer, background)
        else:
            self._write_array(f"{stem}Map", data.allocation.map_address, data.map, 2)
            self._define_shape(stem, *data.map_shape)
            self._write_tiles(stem, data)
        if self._swaps:
            self._swapped[layer.name] |= _data_fields(stem, background, data)
        if not isinstance(background, TextBackground):
            more |= {
                "affine": True,
                "transform": transform(layer.angle, layer.zoom),
                "spin": number(layer.spin),
                "pivot": vector(layer.pivot or (WIDTH // 2, HEIGHT // 2)),
            }
        return fields(
            bg=background.number,
            control=f"0x{control:04X}",
            hidden=not layer.visible,
            mosaic=layer.mosaic,
            scroll=vector(layer.scroll),
            speed=vector(layer.speed),
            parallax=vector(layer.shares),
            opacity=number(layer.opacity),
            **more,
        )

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
        shadow = f"{stem}Shadow[{prod(background.sides)}]"
        self._unit.source.append(f"static u16 {shadow} BS_EWRAM __attribute__((aligned(4)));")
        repeats = [str(bool(each)).lower() for each in layer.repeats]
        blank = f"0x{entries[-1, -1]:04X}"
        values = braces([f"{stem}Map", columns, rows, *repeats, blank, f"{stem}Shadow"])
        self._unit.private(f"const BsLargeMap {stem}LargeMap", values)
        return f"&{stem}LargeMap"


def _data_fields(stem: str, background: Background, data: BackgroundData) -> dict[str, object]:
    if isinstance(background, BitmapBackground):
        return {"tiles": f"{stem}Bitmap", "tile_bytes": len(data.tiles)}
    tiles = {"tiles": f"{stem}Tiles", "tile_bytes": len(data.tiles)}
    if isinstance(background, TextBackground):
        return tiles | {"map_bytes": 2 * prod(data.map_shape)}
    return tiles | {"affine_map": f"{stem}Map", "map_bytes": len(data.map)}
