"""How each statement is compiled. Importing a module here enters its keywords in the parser."""

from cpcsim.basic.statements import console, data, devices, flow, interrupts, system  # noqa: F401
