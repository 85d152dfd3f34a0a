"""The world on an Amstrad CPC: pens, scenery in screen memory, and software sprites."""
