"""Assembles 8BP projects' data files, which are written in WinAPE's dialect. No Z80 code."""

from cpcsim.assembler.assembly import Assembly, Segment
from cpcsim.assembler.passes import assemble

__all__ = ["Assembly", "Segment", "assemble"]
