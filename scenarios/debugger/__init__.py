"""Tracing, stepping and reading a run's program, whatever drives it."""
