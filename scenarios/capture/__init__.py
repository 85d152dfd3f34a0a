"""Saving a run's pictures and its input."""
