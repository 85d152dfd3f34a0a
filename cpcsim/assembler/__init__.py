"""A Z80 assembler for WinAPE's dialect, in which 8BP and its games are written."""

from cpcsim.assembler.assembly import Assembly, Segment
from cpcsim.assembler.passes import assemble, assemble_text

__all__ = ["Assembly", "Segment", "assemble", "assemble_text"]
