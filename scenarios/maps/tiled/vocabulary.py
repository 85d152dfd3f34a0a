"""Every attribute, element and JSON key of Tiled 1.12's formats, by what holds it.

Any other gives a notice. What is inside the editor's own parts, such as Wang sets, is not read.
"""

LAYER_KINDS = ("layer", "objectgroup", "imagelayer", "group")

_FILE = "version tiledversion type"
_PROPERTIES = "class properties propertytypes"
_LAYERS = " ".join(["layers", *LAYER_KINDS])
_IMAGE = "image imagewidth imageheight"
_LAYER = f"""{_PROPERTIES} id name type x y width height opacity visible locked tintcolor mode
    offsetx offsety parallaxx parallaxy"""
_NAMES = {
    "map": f"""{_FILE} {_PROPERTIES} {_LAYERS} orientation renderorder compressionlevel width height
        tilewidth tileheight skewx skewy hexsidelength staggeraxis staggerindex parallaxoriginx
        parallaxoriginy backgroundcolor nextlayerid nextobjectid infinite editorsettings tileset
        tilesets""",
    "tileset": f"""{_FILE} {_PROPERTIES} {_IMAGE} firstgid source name tilewidth tileheight spacing
        margin tilecount columns objectalignment tilerendersize fillmode backgroundcolor
        transparentcolor tileoffset grid terraintypes terrains wangsets transformations
        editorsettings tile tiles tileproperties tilepropertytypes""",
    "tileoffset": "x y",
    "image": "format id source trans width height data",
    "tile": f"{_PROPERTIES} {_IMAGE} id type terrain probability x y width height objectgroup"
    " animation",
    "frame": "tileid duration",
    "layer": f"{_LAYER} data chunks encoding compression startx starty",
    "data": "encoding compression tile chunk",
    "chunk": "x y width height data tile",
    "objectgroup": f"{_LAYER} color draworder object objects",
    "imagelayer": f"{_LAYER} {_IMAGE} transparentcolor repeatx repeaty",
    "group": f"{_LAYER} {_LAYERS}",
    "object": f"""{_PROPERTIES} id name type x y width height rotation opacity gid visible template
        ellipse capsule point polygon polyline text""",
    "property": "name type propertytype value properties item",
    "template": f"{_FILE} tileset object",
}
KNOWN = {kind: frozenset(names.split()) for kind, names in _NAMES.items()}
