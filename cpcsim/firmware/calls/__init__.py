"""The routines of the jump block that Python serves, a module for each of the firmware's packs."""

from cpcsim.firmware.calls import (
    bios,
    cassette,
    graphics,
    kernel,
    keys,
    machine,
    maths,
    screen,
    sound,
    text,
)

__all__ = [
    "bios",
    "cassette",
    "graphics",
    "kernel",
    "keys",
    "machine",
    "maths",
    "screen",
    "sound",
    "text",
]
