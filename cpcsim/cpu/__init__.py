"""The Z80, with its undocumented instructions and flags, at the CPC's timing."""

from cpcsim.cpu.z80 import Z80, Stop

__all__ = ["Z80", "Stop"]
