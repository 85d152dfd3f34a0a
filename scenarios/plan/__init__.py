"""A scenario resolved into typed actions, which playback and export both read."""
