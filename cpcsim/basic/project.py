"""Recognises a standard 8BP project: `BASIC/game.bas` beside `ASM/make_graficos*.asm`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from beamcore.errors import InputError
from beamcore.files import read_text
from cpcsim.eightbp.versions import NEWEST, OLDEST
from cpcsim.layout import INSTALL

if TYPE_CHECKING:
    from cpcsim.assembler import Assembly

_MAKE_ALL = r"make_all.*\.asm"
_LIBRARY = re.compile(r"8bitsdepoder_v0*(\d\d)(?!\d)", re.IGNORECASE)
_BINARY = re.compile(r"!?(?:8bp([0-9])|[^./\\]+)(?:\.(?:bin|lib))?", re.IGNORECASE)
_READ = re.compile(r'^[ \t]*read[ \t]+"([^"\n]*)"', re.IGNORECASE | re.MULTILINE)
_OPTION = re.compile(
    r"^[ \t]*let[ \t]+ASSEMBLING_OPTION[ \t]*=[ \t]*(\d)\b", re.IGNORECASE | re.MULTILINE
)


def find_data(program: Path) -> Path | None:
    """The data's entry file, in the program's own folder or in an ASM folder in or beside it."""
    here = program.absolute().parent
    for folder in (here, *_matching(here, "asm"), *_matching(here.parent, "asm")):
        found = _matching(folder, r"make_graficos.*\.asm") or _matching(folder, _MAKE_ALL)
        if len(found) > 1:
            raise InputError(
                f"the 8BP data could be {' or '.join(path.name for path in found)}",
                file=folder,
                fix="Name one as data in a scenario's [cpc] table.",
            )
        if found:
            return found[0]
    return None


def version_of(data: Path) -> int | None:
    """The 8BP version that the project's makefile reads, or else the newest in its folder."""
    read = [name for text in _texts(data, "make_codigo") for name in _READ.findall(text)]
    for names in (read, [path.name for path in _matching(data.parent, r".*\.asm")]):
        versions = [int(found[1]) for name in names if (found := _LIBRARY.search(name))]
        if versions:
            return min(max(*versions, OLDEST), NEWEST)
    return None


def option_of(data: Path) -> int | None:
    """The ASSEMBLING_OPTION that the project's main makefile sets."""
    options = [option for text in _texts(data, "make_all") for option in _OPTION.findall(text)]
    return int(options[-1]) if options else None


def read_all(data: Path) -> None:
    """Read every file of the project, for `files.tracking` to gather."""
    from cpcsim.assembler import assemble

    version_of(data)
    assemble(data, option=option_of(data))
    assemble_all(data)


def assemble_all(
    data: Path, option: int | None = None, replaced: Mapping[str, str] | None = None
) -> "Assembly | None":
    """The whole game, from the makefile that reads this data. None if 8BP's code is not in it."""
    from cpcsim.assembler import assemble

    makefiles = _matching(data.parent, _MAKE_ALL)
    readers = [path for path in makefiles if _reads(path, data)]
    assembly = assemble(readers[0] if readers else data, option=option, replaced=replaced)
    return assembly if has_code(assembly) else None


def stands_in_for(name: str, *, placed: bool) -> bool:
    """Whether a LOAD of this missing file means the project. `placed`: it gives an address."""
    is_8bp = name.lower().lstrip("!").startswith("8bp")
    return bool(_BINARY.fullmatch(name.strip())) and (is_8bp or not placed)


def option_in(name: str) -> int | None:
    """The ASSEMBLING_OPTION in a binary's name, as in 8BP2.BIN."""
    found = _BINARY.fullmatch(name.strip())
    return int(found[1]) if found and found[1] else None


def has_code(assembly: "Assembly") -> bool:
    return any(start <= INSTALL < start + len(block) for start, block in assembly.segments)


def _reads(makefile: Path, data: Path) -> bool:
    return data.name.lower() in map(str.lower, _READ.findall(read_text(makefile)))


def _texts(data: Path, stem: str) -> list[str]:
    return [read_text(path) for path in _matching(data.parent, rf"{stem}.*\.asm")]


def _matching(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(p for p in folder.iterdir() if re.fullmatch(pattern, p.name, re.IGNORECASE))
    except OSError:
        return []
