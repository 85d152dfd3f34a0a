"""The routines of the jump block that Python serves, a module for each of the firmware's packs."""

from cpcsim.firmware.calls import graphics, kernel, keys, machine, screen, sound, text

__all__ = ["graphics", "kernel", "keys", "machine", "screen", "sound", "text"]
