"""What the user can choose about an export."""

from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError

#: Each machine's targets. The first is its default.
TARGETS = {"gba": ("c", "butano"), "cpc": ("8bp",)}
COMPRESSIONS = ("lz77",)
MAX_MARGIN = 16


class Options(NamedTuple):
    """`margin` is the blank bytes on each side of a CPC image, and the lines above and below."""

    target: str | None = None
    compress: str | None = None
    margin: tuple[int, int] = (0, 0)
    #: An 8BP project, with which a CPC scene is also built into a disc.
    project: Path | None = None

    def check(self, machine: str) -> None:
        """Refuse what is unknown, or means nothing on this machine."""
        if self.target not in (None, *TARGETS[machine]):
            owner = next((name for name in TARGETS if self.target in TARGETS[name]), None)
            fix = f"Use {' or '.join(TARGETS[machine])}"
            fix += f", or add --machine {owner}." if owner else "."
            raise InputError(f'the {machine.upper()} has no target "{self.target}"', fix=fix)
        if self.compress not in (None, *COMPRESSIONS):
            raise InputError(f'there is no compression "{self.compress}"', fix="Use lz77.")
        if self.compress and machine != "gba":
            raise InputError("8BP reads no compressed data", fix="Leave out --compress.")
        sides = self.margin if isinstance(self.margin, tuple | list) else ()
        if len(sides) != 2 or not all(type(n) is int and 0 <= n <= MAX_MARGIN for n in sides):
            fix = f"Give bytes across and lines down, each from 0 to {MAX_MARGIN}."
            raise InputError(f"the margin is {self.margin}", fix=fix)
        if self.project and machine != "cpc":
            fix = "Leave out --project, or add --machine cpc."
            raise InputError("only the CPC has 8BP projects", fix=fix)
        if any(sides) and machine != "cpc":
            fix = "Leave out --margin, or add --machine cpc."
            raise InputError("only the CPC's sprites need a margin", fix=fix)
