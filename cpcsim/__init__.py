"""The Amstrad CPC, stepped by the microsecond, and the 8BP sprite library."""

from typing import TYPE_CHECKING

from beamcore.lazy import lazy_names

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
__getattr__ = lazy_names(globals(), _MODULES)
