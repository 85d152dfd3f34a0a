"""The 8BP library ("8 Bits de Poder", by José Javier García Aranda), modelled without its Z80 code.

`library` takes a call and `commands` finds the unit that serves it: one file per group of commands.
The units share a `context`, through which they read RAM, count time and paint. The source of the
rules and the costs is the recorded traces in tests/data/cpc.
"""
