"""Aseprite's exported sheets (JSON and a picture) and its native files."""

from typing import TYPE_CHECKING

from beamcore.lazy import lazy_names

if TYPE_CHECKING:
    from scenarios.assets.aseprite.export import read_export
    from scenarios.assets.aseprite.native import read_native

SUFFIXES = ".ase", ".aseprite"  # of native files

__all__ = ["SUFFIXES", "read_export", "read_native"]
__getattr__ = lazy_names(globals(), {"read_export": "export", "read_native": "native"})
