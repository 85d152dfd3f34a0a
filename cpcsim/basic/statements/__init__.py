"""How each statement is compiled. Importing a module here enters its keywords in the parser."""

from cpcsim.basic.statements import (  # noqa: F401
    calls,
    console,
    data,
    devices,
    files,
    flow,
    interrupts,
    sound,
    system,
)
