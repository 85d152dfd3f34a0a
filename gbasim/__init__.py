"""The Game Boy Advance, stepped by the cycle: its video hardware, or the whole console."""

from typing import TYPE_CHECKING

from beamcore.lazy import lazy_names
from gbasim.oam import ShadowOam, affine_matrix
from gbasim.schemas import GameSprite, Phase, Schema, SchemaEngine
from gbasim.tiles import to_colours, to_rgb, to_tiles

if TYPE_CHECKING:
    from gbasim.console import Console
    from gbasim.machine import Machine
    from gbasim.meter import Meter
    from gbasim.savestate import load_state

__all__ = [
    "Console",
    "GameSprite",
    "Machine",
    "Meter",
    "Phase",
    "Schema",
    "SchemaEngine",
    "ShadowOam",
    "affine_matrix",
    "load_state",
    "to_colours",
    "to_rgb",
    "to_tiles",
]

# Imported on first use, so that a CPC scene follows the schema rules without the GBA's kernels.
_MODULES = {"Console": "console", "Machine": "machine", "Meter": "meter", "load_state": "savestate"}
__getattr__ = lazy_names(globals(), _MODULES)
