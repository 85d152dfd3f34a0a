"""The world on a Game Boy Advance: sprites, backgrounds, palettes and effects."""
