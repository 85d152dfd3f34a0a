"""The library as a program sees it: installing a project's data, and calling commands."""

import os
from collections.abc import Callable, Mapping
from itertools import repeat
from typing import Any

from beamcore.errors import InputError, did_you_mean
from cpcsim import layout
from cpcsim.assembler import Assembly, assemble
from cpcsim.eightbp import routines, versions, views
from cpcsim.eightbp.arguments import HIGHEST, LOWEST, converted
from cpcsim.eightbp.commands import Form, Units
from cpcsim.eightbp.context import Context
from cpcsim.eightbp.inks import SetInk
from cpcsim.eightbp.reports import Report
from cpcsim.eightbp.stars import DEFAULT_BANK
from cpcsim.eightbp.table import INITIAL_TABLE
from cpcsim.machine import Machine
from cpcsim.work_clock import WorkClock

Data = str | os.PathLike[str] | Assembly | None


class EightBP:
    """8BP, installed in a machine with a project's data.

    `data` is a `make_graficos.asm`, an `Assembly`, or None. `option` is ASSEMBLING_OPTION, and
    `version` chooses an older library's behaviour.

    `clock`, `set_ink`, `routines` and `start` are for Beamstep's own BASIC and scenes, and may
    change. `clock` keeps the time that they share. RINK calls `set_ink` if it is given, and
    otherwise writes to the Gate Array.
    """

    #: The data that was last installed.
    data: Assembly
    #: The command at each address that a program may CALL, in this version's published builds.
    routines: Mapping[int, str]

    def __init__(
        self,
        machine: Machine,
        data: Data = None,
        *,
        option: int | None = None,
        version: int | None = None,
        clock: WorkClock | None = None,
        set_ink: SetInk | None = None,
    ) -> None:
        if clock is not None and clock.machine is not machine:
            raise InputError("the clock is another machine's", fix="Pass WorkClock(machine).")
        self.machine = machine
        self.clock = clock or WorkClock(machine)
        self.version = versions.NEWEST if version is None else version
        #: Called with a `Report` after each command.
        self.observer: Callable[[Report], object] | None = None
        self._set_ink = set_ink
        self._ctx = Context(self.clock, versions.Version(self.version))
        self.install(data, option=option)

    def install(self, data: Data = None, *, option: int | None = None) -> None:
        """Load the library afresh with this data, as a LOAD of its binary would. It takes no time.

        Every setting and the sprite table start again. If the data is bad, nothing changes.
        """
        if not isinstance(data, Assembly):
            data = Assembly() if data is None else assemble(data, option=option)
        self.data = data
        option = data.constants.get("ASSEMBLING_OPTION", 0) if option is None else option
        self.routines = routines.of_build(self.version, option)
        self._ctx.use_labels({name.upper(): at & 0xFFFF for name, at in data.labels.items()})
        self._units = Units(self._ctx, self._set_ink)
        self._forms = self._units.forms()
        self.reset_memory()

    def reset_memory(self) -> None:
        """Put the tables and the data in memory, with every sprite off."""
        self.machine.load(layout.SPRITE_TABLE, INITIAL_TABLE)
        self.machine.load(layout.STAR_BANK, DEFAULT_BANK)
        for address, block in self.data.segments:
            self.machine.load(address, block)
        self._units.printing.install()

    def call(self, command: str, *arguments: Any) -> None:
        """Run a command, and step the machine to its end."""
        self.start(command, *arguments)
        self.clock.catch_up()

    def start(self, command: str, *arguments: Any) -> None:
        """Run a command without stepping: its writes are queued, and `clock.time` moves on.

        Variables and all memory but the screen change at once.
        """
        try:
            form = self._forms[command][len(arguments)]
        except (KeyError, TypeError):
            command, form = self._find(command, len(arguments))
        ctx, observer = self._ctx, self.observer
        ctx.begin(watched=observer is not None)
        start = self.clock.now() if observer else 0
        try:
            ready = not arguments or (form.numeric and _are_words(arguments))
            form.run(*(arguments if ready else self._converted(form, arguments)))
            ctx.finish()
        except InputError as error:
            raise InputError(f"|{command}: {error.cause}", fix=error.fix) from None
        if observer is not None:
            drawn = tuple(ctx.drawn or ())
            observer(Report(command, arguments, start, self.clock.time, ctx.elapsed, drawn))

    @property
    def commands(self) -> tuple[str, ...]:
        return tuple(command for command in self._forms if command != routines.INSTALL)

    def sprites(self) -> list[views.Sprite]:
        """The sprite table, decoded."""
        return views.sprites(self._ctx)

    def sequences(self) -> list[views.Sequence]:
        """The sequences, decoded, from number 1."""
        return views.sequences(self._ctx)

    def image(self, image: int) -> views.Image:
        """The image at an address, or with a number in IMAGE_LIST."""
        return views.image(self._ctx, image)

    def is_segment(self, image: int) -> bool:
        """Whether the image at an address is a 3D road segment."""
        return image in self._ctx.segments

    def _find(self, written: str, count: int) -> tuple[str, Form]:
        command = str(written).strip().removeprefix("|").upper()
        if command not in self._forms:
            raise InputError(
                f'8BP has no command "{written}"', fix=did_you_mean(command, self.commands)
            )
        forms = self._forms[command]
        if count not in forms:
            usages = " or ".join(
                ",".join((f"|{command}", *f.parameters))
                for f in forms.values()
                if "unused" not in f.parameters
            )
            raise InputError(
                f"|{command} does not take {count} argument{'' if count == 1 else 's'}",
                fix=f"Write {usages}.",
            )
        return command, forms[count]

    def _converted(self, form: Form, arguments: tuple[Any, ...]) -> list[Any]:
        return list(map(converted, repeat(self._ctx), form.parameters, arguments))


def _are_words(arguments: tuple[Any, ...]) -> bool:
    for argument in arguments:  # all() takes three times as long
        if type(argument) is not int or not LOWEST <= argument <= HIGHEST:
            return False
    return True
