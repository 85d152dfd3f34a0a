"""Our own BIOS: ARM code in `bios.s`, and the arithmetic that it leaves to `calls`."""
