"""The Amstrad CPC's video hardware, stepped by the microsecond, and the 8BP sprite library."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cpcsim.assembler import Assembly, assemble
    from cpcsim.eightbp.library import EightBP
    from cpcsim.eightbp.references import Ref
    from cpcsim.machine import Machine

__all__ = ["Assembly", "EightBP", "Machine", "Ref", "assemble"]

# Imported on first use, so that the colour tables and the assembler load without Numba.
_MODULES = {
    "Assembly": "assembler",
    "EightBP": "eightbp.library",
    "Machine": "machine",
    "Ref": "eightbp.references",
    "assemble": "assembler",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]
