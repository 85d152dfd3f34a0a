"""Scenes, programs, ROMs and discs on the GBA and the CPC: `scenarios.load("walk").step()`."""

import importlib
from typing import TYPE_CHECKING, Any

from beamcore.errors import InputError

if TYPE_CHECKING:
    from scenarios.checks.checking import check
    from scenarios.exporters import export
    from scenarios.maps.tilemap import TileMap
    from scenarios.runtime.loading import load
    from scenarios.runtime.run import Run
    from scenarios.scripts.stage import Stage
    from scenarios.world.actors import Actor

__all__ = ["Actor", "InputError", "Run", "Stage", "TileMap", "check", "export", "load"]

# Imported on first use, so that `beamstep --help` is quick.
_MODULES = {
    "Actor": "world.actors",
    "Run": "runtime.run",
    "Stage": "scripts.stage",
    "TileMap": "maps.tilemap",
    "check": "checks.checking",
    "export": "exporters",
    "load": "runtime.loading",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
