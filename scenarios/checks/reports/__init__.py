"""A check's results for a terminal, a browser and other programs."""
