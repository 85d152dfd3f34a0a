"""Playing a run in a window."""
