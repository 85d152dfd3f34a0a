"""A BASIC program, its 8BP project and its files as a disc that a CPC boots."""

import functools
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.assembler import Assembly
from cpcsim.basic import project
from cpcsim.basic.media import Media
from cpcsim.basic.program import Program
from cpcsim.disc import Disc, DiscFile
from cpcsim.disc.amsdos import BLOCK_BYTES
from cpcsim.disc.names import STEM_LENGTH, Name
from scenarios.exporters.disc import memory
from scenarios.exporters.disc.contents import Contents, saved
from scenarios.exporters.disc.uses import Uses
from scenarios.exporters.folder import DiscImage, Notice
from scenarios.format.machines import CpcTable

LOADER = "DISC"
_NO_SOURCE = "8BP's own code is not in the project, and a CPC needs it"
_ADD_SOURCE = "Use a whole 8BP project: an ASM folder with make_all*.asm and the library's source."


def of_listing(
    name: str, first: Program, media: Media, settings: CpcTable, notice: Notice
) -> DiscImage:
    """`first` is what runs first: the listing, or the loader that its scenario names."""
    assemble = functools.cache(lambda option: _assemble(media, option))
    return _build(name, first, media, assemble, _colours(settings), notice)


def of_scene(
    name: str, listing: str, sources: Mapping[str, str], folder: Path, notice: Notice
) -> DiscImage:
    """An exported scene, whose `sources` stand in for those of the project in `folder`."""
    data = project.find_data(folder / "show.bas")
    if data is None:
        raise InputError("there is no 8BP project here", file=folder, fix=_ADD_SOURCE)
    assembly = project.assemble_all(data, 0, replaced=sources)
    if assembly is None:
        raise InputError(_NO_SOURCE, file=folder, fix=_ADD_SOURCE)
    if unread := {"images_mygame.asm", "sequences_mygame.asm"} - {p.name for p in assembly.files}:
        cause = f"it does not read {min(unread)}, which the scene's art replaces"
        raise InputError(cause, file=data, fix="Start from a project of 8BP V42.")
    program = Program(listing.splitlines(), "show.bas")
    return _build(name, program, Media(), lambda _: assembly, [], notice)


def _assemble(media: Media, option: int | None) -> Assembly | None:
    data = media.project()
    if data is None:
        return None
    assembly = project.assemble_all(data, media.option if option is None else option)
    if assembly is None:
        raise InputError(_NO_SOURCE, file=data, fix=_ADD_SOURCE)
    return assembly


def _build(
    name: str,
    program: Program,
    media: Media,
    assemble: Callable[[int | None], Assembly | None],
    colours: list[str],
    notice: Notice,
) -> DiscImage:
    contents = Contents(media, assemble, notice)
    contents.gather(program)
    binaries = [contents.add(file) for file in contents.preloaded()]
    if contents.lacks_library:
        cause = "it calls 8BP, but has neither a project nor a binary with the library in it"
        raise InputError(cause, file=program.file, fix=_ADD_SOURCE)
    memory.check_program(program, binaries, notice)
    stem = re.sub(r"[^A-Z0-9-]", "", name.upper())[:STEM_LENGTH] or "GAME"
    game = contents.add(saved("GAME.BAS" if stem == LOADER else f"{stem}.BAS", program))
    loader = contents.add(saved(f"{LOADER}.BAS", _loader(game, program, binaries, colours)))
    if loader.name != f"{LOADER}.BAS":
        notice(f'The program has its own {LOADER}, so start the disc with RUN"{loader.name}".')
    return DiscImage(f"{name}.dsk", _image(contents.files, program.file))


def _colours(settings: CpcTable) -> list[str]:
    inks = [f"INK {pen},{ink}" for pen, ink in enumerate(settings.inks or ())]
    return inks if settings.border is None else [*inks, f"BORDER {settings.border}"]


def _loader(
    game: DiscFile, program: Program, binaries: list[DiscFile], colours: list[str]
) -> Program:
    """It leaves the machine as the program finds it in Beamstep."""
    lines = [":".join(["MODE 1", *colours])]
    if binaries:
        lowest = min(layout.HIMEM + 1, *(file.address for file in binaries))
        lines += [f"h=HIMEM:MEMORY {lowest - 1}", *(f'LOAD"{file.name}"' for file in binaries)]
        if Uses(program).sets_memory:
            # RUN needs 4 KB under HIMEM, but writes nothing there. A long program gains them.
            lines.append("MEMORY h")
    lines.append(f'RUN"{game.name}"')
    return Program([f"{10 * n} {line}" for n, line in enumerate(lines, 1)], "the loader")


def _image(files: Mapping[Name, DiscFile], listing: Path | str) -> bytes:
    disc = Disc.blank()
    sizes = {name: -(-len(file.to_bytes(name)) // BLOCK_BYTES) for name, file in files.items()}
    room = disc.free_bytes // BLOCK_BYTES
    if sum(sizes.values()) > room:
        largest = sorted(sizes, key=lambda name: -sizes[name])[:3]
        raise InputError(
            f"its {len(files)} files take {sum(sizes.values())} KB, and a disc holds {room} KB",
            file=listing,
            fix=f"The largest are {', '.join(f'{name} ({sizes[name]} KB)' for name in largest)}.",
        )
    for name, file in files.items():
        disc.write(file, name.user)
    return disc.to_bytes()
