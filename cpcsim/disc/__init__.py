"""Disc images, the AMSDOS files on them, and the drive that programs use."""

from cpcsim.disc.amsdos import Disc
from cpcsim.disc.errors import DiscError
from cpcsim.disc.files import BASIC, BINARY, TEXT, DiscFile

__all__ = ["BASIC", "BINARY", "TEXT", "Disc", "DiscError", "DiscFile"]
