"""A Locomotive BASIC program as a scenario's script."""

import functools
from pathlib import Path

from beamcore.errors import InputError
from beamcore.files import read_bytes
from cpcsim.basic import project
from cpcsim.basic.interpreter import Interpreter
from cpcsim.basic.media import Media
from cpcsim.basic.pausing import Pauser
from cpcsim.basic.program import Program
from cpcsim.basic.source import MAX_SOURCE_BYTES
from cpcsim.disc import Disc
from cpcsim.disc.boot import catalogue_text, find_loader
from cpcsim.disc.folder import Folder
from scenarios.backends.cpc.backend import CpcBackend
from scenarios.scripts.base import NEVER, ProgramState, Script, describe_progress


def load(path: Path, backend: CpcBackend, scene: object) -> Script:
    source = backend.context.source
    program = Program.from_bytes(read_bytes(path, MAX_SOURCE_BYTES), path)
    if program.ignored:
        notice = f"Line {program.ignored[0]} of {path.name} has no number, and is ignored."
        backend.context.notices.add(notice)
    media = _open_media(backend, path)
    if (loader := source.scenario.cpc.loader) is not None:
        with source.at("cpc", "loader"):
            program, media.replacement = media.loader(loader), program
    return _start(program, media, backend)


def boot(backend: CpcBackend) -> Script:
    """Run the loader of a scenario's disc."""
    source = backend.context.source
    media = _open_media(backend, source.path)
    if (loader := source.scenario.cpc.loader) is None:
        bare = source.path == media.disc.path
        loader = _obvious_loader(media.disc, "--loader NAME" if bare else "loader, under [cpc]")
    with source.at("cpc", "loader"):
        program = media.loader(loader)
    return _start(program, media, backend)


def _obvious_loader(disc: Disc, way_to_choose: str) -> str:
    if name := find_loader(disc):
        return str(name)
    if not disc.catalogue():
        raise InputError(
            "it has no files", file=disc.path, fix="Use an AMSDOS disc with a program."
        )
    fix = f"Name the one to run with {way_to_choose}:\n{catalogue_text(disc)}"
    raise InputError("no file on it is plainly the loader", file=disc.path, fix=fix)


def _open_media(backend: CpcBackend, path: Path) -> Media:
    source, notices = backend.context.source, backend.context.notices
    settings = source.scenario.cpc
    media = Media(option=settings.option, version=settings.version, notice=notices.add)
    media.library = settings.library
    if settings.data is not None:
        with source.at("cpc", "data"):
            media.data = source.file(settings.data)
    elif settings.disc is None:
        media.data = functools.partial(project.find_data, path)
    if settings.disc is None:
        media.disc = Folder(path.parent)
    else:
        with source.at("cpc", "disc"):
            media.disc = Disc(source.file(settings.disc))
    return media


def _start(program: Program, media: Media, backend: CpcBackend) -> Script:
    source = backend.context.source
    settings = source.scenario.cpc
    basic = Interpreter(backend.clock, program, media, source.scenario.seed)
    for pen, ink in enumerate(settings.inks or ()):
        basic.firmware.screen.set_ink(pen, ink)
    if settings.border is not None:
        basic.firmware.screen.set_border(settings.border)
    return LocomotiveScript(basic, backend)


class LocomotiveScript(Script):
    basic: Interpreter
    runs_to_end = True

    def __init__(self, basic: Interpreter, backend: CpcBackend) -> None:
        self.basic = basic
        self._backend = backend
        self._pauser = Pauser(basic, alone=len(backend.context.source.scenario.script_files) < 2)
        self._pass_library_to_backend()

    @property
    def text(self) -> str:
        return self.basic.text

    def progress(self) -> str:
        if self.basic.runs_binary:
            return "it is running machine code"
        return describe_progress(self.basic.line, self.basic.firmware.keyboard.frames_since_read)

    def program_state(self) -> ProgramState:
        basic = self.basic
        variables = basic.variables.snapshot()
        return ProgramState(basic.program.lines, basic.line, basic.ended, variables)

    def begin_frame(self) -> None:
        keyboard = self.basic.firmware.keyboard
        for kind, value in self._backend.context.keys.events:
            if kind in ("press", "release", "type"):
                getattr(keyboard, kind)(value)
        # The frame that starts after the program's end is the first to show all that it drew.
        self.finished = self.finished or (self.basic.finished and not self.basic.error)
        self.due = self._backend.machine.cycle

    def resume(self, end: int) -> None:
        basic = self.basic
        self._pauser.run(end, self._backend.frame_end())
        self._pass_library_to_backend()
        if basic.firmware.paused:
            self.due = end
            return
        self.due = NEVER if basic.ended and basic.clock.time <= end else basic.clock.time
        if basic.error and self.due == NEVER and not self.finished:
            basic.clock.catch_up(end)
            self.finished = True
            raise basic.error

    def _pass_library_to_backend(self) -> None:
        if self.basic.library.eightbp is not None:
            self._backend.set_library(self.basic.library.eightbp)
