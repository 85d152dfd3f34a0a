"""Every use of Numba. A kernel is a compiled function, and cannot allocate arrays.

`@entry` marks a kernel that Python calls; `@kernel` and `@inlined` mark those that only other
kernels call. Only entries are cached on disk, each with its callees linked in.
"""

from beamcore.jit.cache import entry, machine_code
from beamcore.jit.linking import inlined, kernel

__all__ = ["entry", "inlined", "kernel", "machine_code"]
