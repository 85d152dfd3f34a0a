"""Disc images, and the AMSDOS files on them."""
