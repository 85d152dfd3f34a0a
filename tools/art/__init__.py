"""The scripts that draw the examples' art. `python -m tools.art` redraws all of it."""
