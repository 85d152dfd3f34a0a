"""How each statement is compiled. Importing a module here enters its keywords in the parser."""

from cpcsim.basic.statements import calls, console, data, devices, files, flow, interrupts, system  # noqa: F401
