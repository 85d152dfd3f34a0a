"""Decoding a machine's state for inspectors."""
