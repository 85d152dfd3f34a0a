"""What the CPC's ROM does for a program, written afresh: text, graphics, keys, sound and discs."""

from cpcsim.firmware.system import Firmware

__all__ = ["Firmware"]
