"""The 8BP library ("8 Bits de Poder", by José Javier García Aranda), modelled without its Z80 code.

`library` receives a call, and `commands` dispatches it to a unit: one file per group of commands.
The units share a `Context`, through which they read RAM, count time and paint. What they do to
each sprite is in `kernels`. The rules and the costs come from the recorded traces in
tests/data/cpc.

When a program has 8BP's own code, the Z80 runs that, and `real` only watches it.
"""
