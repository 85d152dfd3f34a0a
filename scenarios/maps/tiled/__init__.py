"""Tiled's maps, TMX or JSON, as a `TileMap` that paints what Tiled draws.

`parser` reads either form into `model`, and `builder` makes the map of that. docs/tiled.md says
what becomes of each attribute. The facts come from Tiled's description of its formats, and from
comparing with the pictures that it draws.
"""

from scenarios.maps.tiled.builder import read_tiled

__all__ = ["read_tiled"]
