"""Aseprite's exported sheets (JSON and a picture) and its native files."""

from scenarios.assets.aseprite.export import read_export
from scenarios.assets.aseprite.native import read_native

SUFFIXES = ".ase", ".aseprite"  # of native files

__all__ = ["SUFFIXES", "read_export", "read_native"]
