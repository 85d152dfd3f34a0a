"""Anima, a small BASIC for sprite games, reconstructed from published examples."""
