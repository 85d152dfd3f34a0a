"""Reads a Tiled map, with the tilesets and templates that it links, into the model."""

import base64
from pathlib import Path

from beamcore.errors import InputError
from scenarios.assets.documents import expecting
from scenarios.maps.layers import CHUNK
from scenarios.maps.shapes import Shape
from scenarios.maps.tiled import model
from scenarios.maps.tiled.cells import decode_cells, stored_cells
from scenarios.maps.tiled.nodes import AGAIN, Node, Notices, finite, linked, read_node
from scenarios.maps.tiled.properties import property_nodes, read_properties
from scenarios.maps.tiled.vocabulary import KNOWN, LAYER_KINDS
from scenarios.maps.tilemap import MAX_CELLS, MAX_LAYERS

MAX_TILESETS = 256

A_MAP, A_TILESET = "a Tiled map", "a Tiled tileset"

_SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
_ALIGNMENTS = (
    *("unspecified", "topleft", "top", "topright", "left"),
    *("center", "right", "bottomleft", "bottom", "bottomright"),
)


class Parser:
    """Reads one map. It enforces the size limits, and reads each linked file once."""

    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._tilesets: dict[Path, model.Tileset | InputError] = {}
        self._templates: dict[Path, model.Object] = {}
        self._layers = 0
        self._cells = 0

    def read_map(self, path: Path) -> model.Map:
        root = read_node(path)
        with expecting(A_MAP, path):
            if "orientation" not in root.values:
                cause = f"this is {'a tileset, ' if root.kind == 'tileset' else ''}not a Tiled map"
                raise InputError(cause, fix="Name the map's .tmx or .tmj file.")
            self._check_names(root, "map")
            links = root.children("tilesets", "tileset")
            if len(links) > MAX_TILESETS:
                cause = f"the map has {len(links):,} tilesets, and the limit is {MAX_TILESETS}"
                raise InputError(cause, fix="Remove those that it does not use.")
            return model.Map(
                path=path,
                orientation=root.text("orientation").lower(),
                size=(root.whole("width"), root.whole("height")),
                tile_size=(root.whole("tilewidth"), root.whole("tileheight")),
                infinite=root.flag("infinite"),
                stagger_axis=root.text("staggeraxis", "y").lower(),
                stagger_index=root.text("staggerindex", "odd").lower(),
                render_order=root.text("renderorder", "right-down").lower(),
                background=root.colour("backgroundcolor"),
                parallax_origin=_pair(root, "parallaxorigin", 0),
                properties=self._properties(root),
                tilesets=[self._link(link) for link in links],
                layers=self._layers_in(root),
            )

    def _check_names(self, node: Node, kind: str) -> None:
        for name in dict.fromkeys(node.names()):
            # XML's own attributes, such as a schema's address, have a {namespace}.
            if name not in KNOWN[kind] and not name.startswith("{"):
                self._unknown(node, f'"{name:.60}" in <{kind}>')

    def _unknown(self, node: Node, what: str) -> None:
        self._notices.add(f"{node.path.name} has {what}, which is not known and is ignored")

    def _choice(self, node: Node, key: str, *choices: str) -> str:
        """One of `choices`, of which the first is the default."""
        word = node.text(key, "").lower() or choices[0]
        if word not in choices:
            self._unknown(node, f'{key}="{word:.60}"')
            return choices[0]
        return word

    def _properties(self, owner: Node) -> model.Properties:
        for node in property_nodes(owner):
            self._check_names(node, "property")
        return read_properties(owner)

    def _image(self, owner: Node) -> model.ImageSource | None:
        data = None
        if not owner.is_xml:
            name, key = owner.text("image", ""), owner.colour("transparentcolor")
        elif image := owner.child("image"):
            self._check_names(image, "image")
            name, key = image.text("source", ""), image.colour("trans")
            if not name and (embedded := image.child("data")):
                data = base64.b64decode(embedded.raw.text or "")
        else:
            return None
        return model.ImageSource(owner.path, name, data, key) if name or data else None

    def _link(self, link: Node) -> model.TilesetLink:
        """Like Tiled, this opens a map whose linked tileset is missing or broken."""
        first = link.whole("firstgid")
        if "source" not in link.values:
            return model.TilesetLink(first, self._tileset(link))
        self._check_names(link, "tileset")
        try:
            path = linked(link.path, link.text("source"), self._notices)
        except InputError as error:
            return model.TilesetLink(first, error)
        if (key := path.resolve()) not in self._tilesets:
            try:
                self._tilesets[key] = self._tileset(read_node(path))
            except InputError as error:
                self._tilesets[key] = error
        return model.TilesetLink(first, self._tilesets[key])

    def _tileset(self, node: Node) -> model.Tileset:
        with expecting(A_TILESET, node.path, f'tileset "{node.values.get("name", "")}"'):
            self._check_names(node, "tileset")
            if offset := node.child("tileoffset"):
                self._check_names(offset, "tileoffset")
            fill = self._choice(node, "fillmode", "stretch", "preserve-aspect-fit")
            return model.Tileset(
                path=node.path,
                name=node.text("name", ""),
                image=self._image(node),
                tile_size=(node.whole("tilewidth"), node.whole("tileheight")),
                margin=node.whole("margin", 0),
                spacing=node.whole("spacing", 0),
                columns=node.whole("columns", 0),
                offset=(offset.whole("x", 0), offset.whole("y", 0)) if offset else (0, 0),
                alignment=self._choice(node, "objectalignment", *_ALIGNMENTS),
                scaled_to_grid=self._choice(node, "tilerendersize", "tile", "grid") == "grid",
                keeps_aspect=fill != "stretch",
                properties=self._properties(node),
                tiles={tile.whole("id"): self._tile(tile) for tile in _tile_nodes(node)},
            )

    def _tile(self, node: Node) -> model.Tile:
        self._check_names(node, "tile")
        animation = node.child("animation") if node.is_xml else node
        frames = animation.children("animation", "frame") if animation else []
        for frame in frames:
            self._check_names(frame, "frame")
        group = node.child("objectgroup")
        areas = group.children("objects", "object") if group else []
        x, y, width, height = (node.whole(key, 0) for key in ("x", "y", "width", "height"))
        return model.Tile(
            type=_class_of(node),
            properties=self._properties(node),
            image=self._image(node),
            crop=(x, y, width, height),
            frames=tuple((frame.whole("tileid"), frame.whole("duration", 0)) for frame in frames),
            shapes=tuple(self._object(area, model.Object()).shape for area in areas),
        )

    def _layers_in(self, parent: Node) -> list[model.Layer]:
        layers = []
        for node in parent.children("layers", *LAYER_KINDS):
            self._layers += 1
            if self._layers > MAX_LAYERS:
                cause = f"the map has more layers and groups than the limit of {MAX_LAYERS}"
                raise InputError(cause, fix="Merge some of them.")
            if node.kind not in LAYER_KINDS:
                self._unknown(node, f'a layer of type "{node.kind:.60}"')
                continue
            with expecting(A_MAP, node.path, f'layer "{node.values.get("name", "")}"'):
                layers.append(self._layer(node))
            if node.kind == "group":
                layers[-1].layers = self._layers_in(node)
        return layers

    def _layer(self, node: Node) -> model.Layer:
        self._check_names(node, node.kind)
        layer = model.Layer(
            kind=node.kind,
            name=node.text("name", ""),
            offset=_pair(node, "offset", 0),
            parallax=_pair(node, "parallax", 1),
            visible=node.flag("visible", True),
            opacity=node.number("opacity", 1),
            tint=node.colour("tintcolor"),
            blend_mode=node.text("mode", "normal").lower(),
            properties=self._properties(node),
        )
        if node.kind == "layer":
            layer.position = node.whole("x", 0), node.whole("y", 0)
            layer.blocks = self._blocks(node, *layer.position)
        elif node.kind == "imagelayer":
            layer.image = self._image(node)
            layer.repeat = node.flag("repeatx"), node.flag("repeaty")
            if node.is_xml and "offsetx" not in node.values:  # as before Tiled 0.15
                layer.offset = node.number("x", 0), node.number("offsety", node.number("y", 0))
        elif node.kind == "objectgroup":
            layer.sorted_by_y = self._choice(node, "draworder", "topdown", "index") == "topdown"
            for item in node.children("objects", "object"):
                place = f'layer "{layer.name}", object {item.values.get("id", "")}'
                with expecting(A_MAP, node.path, place):
                    layer.objects.append(self._object(item, self._template_of(item)))
        return layer

    def _blocks(self, layer: Node, left: int, top: int) -> list[model.Block]:
        holder = layer
        if layer.is_xml and (data := layer.child("data")):
            self._check_names(data, "data")
            holder = data
        encoding = holder.text("encoding", "").lower()
        compression = holder.text("compression", "").lower()
        chunks = holder.children("chunks", "chunk")
        for chunk in chunks:
            self._check_names(chunk, "chunk")
        blocks = []
        for piece in chunks or [holder]:
            if stored := stored_cells(piece, encoding):
                x, y = (piece.whole(key) if chunks else 0 for key in "xy")
                width, height = ((piece if chunks else layer).whole(k) for k in ("width", "height"))
                self._count_cells(width, height)
                codes = decode_cells(stored, encoding, compression, width, height)
                blocks.append(model.Block(left + x, top + y, codes))
        return blocks

    def _count_cells(self, width: int, height: int) -> None:
        if min(width, height) < 1:
            raise InputError(f"its size is {width}x{height} cells", fix=AGAIN)
        # Cells are stored in whole chunks, so thin blocks cost more than their area.
        self._cells += max(width, CHUNK) * max(height, CHUNK)
        if self._cells > MAX_CELLS:
            cause = f"with its {width}x{height} cells, the map passes the limit of {MAX_CELLS:,}"
            raise InputError(f"{cause} in all layers", fix="Split the map, or merge layers.")

    def _template_of(self, node: Node) -> model.Object:
        if "template" not in node.values:
            return model.Object()
        path = linked(node.path, node.text("template"), self._notices)
        if path not in self._templates:
            root = read_node(path)
            with expecting("a Tiled template", path):
                if not (item := root.child("object")):
                    raise KeyError("object")
                self._check_names(root, "template")
                tileset = root.child("tileset")
                link = self._link(tileset) if tileset else None
                self._templates[path] = self._object(item, model.Object(), link)
        return self._templates[path]

    def _object(
        self, node: Node, template: model.Object, link: model.TilesetLink | None = None
    ) -> model.Object:
        """An object, with its template's values for those that it leaves out."""
        self._check_names(node, "object")
        gid = node.whole("gid", 0)
        return model.Object(
            id=node.whole("id", 0),
            name=node.text("name", "") or template.name,
            type=_class_of(node) or template.type,
            shape=_shape(node, template.shape),
            gid=gid or template.gid,
            link=link if gid else template.link,
            visible=node.flag("visible", template.visible),
            opacity=node.number("opacity", template.opacity),
            properties=template.properties | self._properties(node),
        )


def _pair(node: Node, name: str, default: float) -> tuple[float, float]:
    return node.number(f"{name}x", default), node.number(f"{name}y", default)


def _class_of(node: Node) -> str:
    """Tiled 1.9 alone calls it "class"."""
    return node.text("type", "") or node.text("class", "")


def _tile_nodes(tileset: Node) -> list[Node]:
    tiles, properties = tileset.values.get("tiles"), tileset.values.get("tileproperties") or {}
    if not (isinstance(tiles, dict) or properties):
        return tileset.children("tiles", "tile")
    # Before Tiled 1.2, JSON kept tiles, properties and their types in three tables by ID.
    tiles, types = tiles or {}, tileset.values.get("tilepropertytypes") or {}
    nodes = []
    for number in tiles | properties:
        more = {"properties": properties.get(number), "propertytypes": types.get(number)}
        nodes.append(Node({"id": number} | tiles.get(number, {}) | more, tileset.path))
    return nodes


def _shape(node: Node, template: Shape) -> Shape:
    kind, points = template.kind, template.points
    for name in _SHAPES:
        if node.child(name) if node.is_xml else node.values.get(name):
            kind, points = name, _points(node, name) if name.startswith("poly") else ()
    return Shape(
        kind,
        node.number("x", 0),
        node.number("y", 0),
        node.number("width", 0) or template.width,
        node.number("height", 0) or template.height,
        node.number("rotation", template.rotation),
        points,
    )


def _points(node: Node, name: str) -> tuple[tuple[float, float], ...]:
    if node.is_xml:
        pairs = (pair.partition(",") for pair in node.children("", name)[0].text("points").split())
        return tuple((finite(x, "points"), finite(y, "points")) for x, _, y in pairs)
    return tuple((point.number("x"), point.number("y")) for point in node.children(name))
