"""A Locomotive BASIC program that has the machine to itself."""

from scenarios.backends import open_backend
from scenarios.context import RunContext
from scenarios.runtime.drivers.base import Driver
from scenarios.scripts import load_scripts


class BasicDriver(Driver):
    def __init__(self, context: RunContext) -> None:
        self.backend = open_backend(context)
        self.scripts = list(load_scripts(self.backend, None).values())
