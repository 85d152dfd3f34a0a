"""Finding the file that starts a disc. A CPC has no such rule, so this follows users' habits."""

import contextlib
import re
from collections.abc import Callable, Iterator

from beamcore.errors import InputError
from cpcsim.disc.amsdos import Disc
from cpcsim.disc.files import BASIC, BINARY, TEXT, DiscFile
from cpcsim.disc.names import USUAL_EXTENSIONS, Name

#: The names that loaders are given, the most telling first.
LOADER_NAMES = ("DISC", "DISK", "LOADER", "MENU", "RUN", "RUNME", "START", "BOOT")

_NOT_PROGRAMS = ("BAK", "$$$")
_LISTING = re.compile(rb"\s*[0-9]+ *[A-Za-z'|?]")
_QUOTED_NAME = re.compile(rb'"!?([ !#-~]{1,12})')


def find_loader(disc: Disc) -> Name | None:
    """The one file that is left when each hint in turn has narrowed the choice, if there is one."""
    files = dict(_programs(disc))
    started = _started_by_others(disc, files)
    hints: list[Callable[[Name], object]] = [
        lambda name: name.extension in USUAL_EXTENSIONS,
        lambda name: name.stem in LOADER_NAMES,
        lambda name: name not in started,
        lambda name: name.stem == _first_loader_name(choices),
        lambda name: not disc.catalogue()[name].hidden,
        lambda name: name.stem.startswith(("-", "DISC", "DISK")),
        lambda name: name.stem == disc.path.stem.upper(),
        lambda name: disc.path.stem.upper().startswith(name.stem),
        lambda name: files[name].kind != BINARY,
        lambda name: not name.extension,
    ]
    choices = list(files)
    for hint in hints:
        choices = [name for name in choices if hint(name)] or choices
    return choices[0] if len(choices) == 1 else None


def catalogue_text(disc: Disc) -> str:
    """A line for each file, for a user who has to choose one."""
    lines = []
    for name, size, *_ in sorted(disc.catalogue().values()):
        shown = f"{name.user}:{name.padded}" if name.user else name.padded
        file = _read(disc, name)
        if shown.isprintable():
            lines.append(f"  {shown} {size:3}K  {file.kind if file else 'damaged'}")
    return "\n".join(lines)


def _programs(disc: Disc) -> Iterator[tuple[Name, DiscFile]]:
    """The files that RUN could start."""
    for name in disc.catalogue():
        can_be_typed = disc.find(str(name)) == name and '"' not in str(name)
        file = _read(disc, name) if can_be_typed and name.extension not in _NOT_PROGRAMS else None
        if file and _is_program(file):
            yield name, file


def _is_program(file: DiscFile) -> bool:
    if file.kind == TEXT:
        return bool(_LISTING.match(file.data))
    return bool(file.data) and (file.kind == BASIC or file.entry != 0)


def _read(disc: Disc, name: Name) -> DiscFile | None:
    with contextlib.suppress(InputError):
        return DiscFile.parse(str(name), disc.content(name))
    return None


def _first_loader_name(names: list[Name]) -> str | None:
    return next((stem for stem in LOADER_NAMES if any(name.stem == stem for name in names)), None)


def _started_by_others(disc: Disc, files: dict[Name, DiscFile]) -> set[Name | None]:
    """The files that other BASIC programs name."""
    return {
        named
        for name, file in files.items()
        if file.kind != BINARY
        for typed in set(_QUOTED_NAME.findall(file.data))
        if (named := disc.find(typed.decode())) != name
    }
