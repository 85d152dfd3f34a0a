"""Names for a ROM's code: its functions where there are symbols, and otherwise addresses."""

import re
from typing import Any, NamedTuple

import numpy as np

from gbasim.system.state import BIOS_SIZE
from scenarios.assets.elf.symbols import Symbols

# What these write, they write for their caller.
_COPIERS = re.compile(r"mem(cpy|set|move|clr)|tonc(cpy|set)|cpu_?(fast)?_?set|uncomp", re.I)
_STUB_BYTES = 8  # GCC puts the BX of a call through a pointer just past the function's end


class Culprit(NamedTuple):
    """A finding's `subject`, and the words that say where in it."""

    subject: str
    words: str


class CodeNames:
    def __init__(self, symbols: Symbols | None) -> None:
        functions = symbols.functions if symbols else []
        self.starts = np.array([0, *(function.address for function in functions)])
        self._ends = np.array([0, *(function.end + _STUB_BYTES for function in functions)])
        self._names = ["", *(function.name for function in functions)]

    def functions(self, contexts: np.ndarray) -> np.ndarray:
        """The address of each context's function."""
        pcs = contexts["pc"]
        index = np.searchsorted(self.starts, pcs, "right") - 1
        return np.where(pcs < self._ends[index], self.starts[index], contexts["function"])

    def name(self, address: int) -> str:
        return self._known(address) or f"{address:#010x}"

    def culprit(self, context: Any) -> Culprit:
        pc, caller = int(context["pc"]), int(context["caller"])
        name = self._known(pc) or f"{int(context['function']):#010x}"
        if caller < BIOS_SIZE:
            return Culprit(name, f'"{name}" (at {pc:#010x})')
        outer = self._known(caller - 2)  # inside the call itself, which may end its function
        if outer and _COPIERS.search(name):
            return Culprit(outer, f'"{outer}" (at {caller:#010x}, through {name})')
        return Culprit(name, f'"{name}" (at {pc:#010x}, called from {self.name(caller - 2)})')

    def _known(self, address: int) -> str | None:
        index = int(self.starts.searchsorted(address, "right")) - 1
        return self._names[index] if address < self._ends[index] else None
