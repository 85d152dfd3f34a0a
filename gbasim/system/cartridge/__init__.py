"""The cartridge: loading a ROM, and its save chip.

No clock or other GPIO device is fitted. So writes to the GPIO registers are ignored and reads give
the ROM's own bytes, which is how a game finds that there is none.
"""
