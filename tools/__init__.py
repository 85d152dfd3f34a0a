"""Tools for working on Beamstep."""
