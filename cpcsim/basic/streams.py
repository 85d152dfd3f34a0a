"""Streams #8 and #9: the printer, whose text joins what the run has printed, and the open files."""

import contextlib
from collections.abc import Iterator

from cpcsim.basic import costs
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.program import Item
from cpcsim.basic.variables import MAX_STRING, Variables
from cpcsim.disc import DiscError
from cpcsim.disc.drive import Input
from cpcsim.firmware import Firmware, amsdos
from cpcsim.firmware.text import Window

PRINTER, FILE = 8, 9
UNLIMITED = 255  # as a width
BUFFER_BYTES = 4096

_PRINTER_WIDTH = 132
_SPACES = (" ", "\t", "\n")


class Carriage:
    """Where the next character goes on a line of paper or of a file, counted as a window's is."""

    def __init__(self, width: int) -> None:
        self.width, self.x = width, 1

    def advance(self, character: str) -> None:
        if character == "\r":
            self.x = 1
        elif character >= " ":
            self.x = min(self.x + 1, UNLIMITED)


class Streams:
    def __init__(self, firmware: Firmware, variables: Variables) -> None:
        self._firmware, self._variables, self._drive = firmware, variables, firmware.drive
        self.carriages = {PRINTER: Carriage(_PRINTER_WIDTH), FILE: Carriage(UNLIMITED)}
        #: HIMEM as the file buffer left it, or None if there is no buffer.
        self._below_buffer: int | None = None

    @property
    def at_end(self) -> bool:
        return self._drive.input is None or not self._drive.input.peek()

    def cursor(self, stream: int) -> Carriage | Window:
        return self.carriages.get(stream) or self._firmware.text.windows[stream]

    @contextlib.contextmanager
    def trapping(self) -> Iterator[None]:
        """Make AMSDOS's failures error 32, after its own message."""
        try:
            yield
        except DiscError as error:
            amsdos.report(self._firmware, error)
            self.release_buffer()
            detail = f"{error.file}: {error.cause}" if error.file else error.cause
            raise Fault(Code.FILE_ERROR, detail, fix=error.fix) from None

    def reserve_buffer(self) -> None:
        """BASIC lowers HIMEM while a file is open."""
        if self._below_buffer is None:
            if self._variables.free() < BUFFER_BYTES:
                detail = f"a file needs a buffer of {BUFFER_BYTES:,} bytes below HIMEM"
                raise Fault(Code.MEMORY_FULL, detail)
            self._variables.set_himem(self._variables.himem - BUFFER_BYTES)
            self._below_buffer = self._variables.himem

    def release_buffer(self) -> None:
        """If MEMORY has put HIMEM lower still, the buffer stays where it is, for the next file."""
        below, himem = self._below_buffer, self._variables.himem
        if below is not None and himem >= below and not (self._drive.input or self._drive.output):
            self._below_buffer = None
            if himem == below:
                self._variables.set_himem(himem + BUFFER_BYTES)

    def abandon(self) -> None:
        self._drive.abandon()
        self.release_buffer()

    def write(self, stream: int, character: str) -> None:
        carriage = self.carriages[stream]
        if stream == PRINTER:
            if character >= " " and carriage.x > carriage.width:
                self._firmware.text.record("\r\n")
                carriage.x = 1
            self._firmware.text.record(character)
        elif self._drive.output is None:
            raise Fault(Code.FILE_NOT_OPEN, "OPENOUT must come before a write to #9")
        else:
            with self.trapping():
                self._drive.output.write(character.encode("latin-1"))
        carriage.advance(character)

    def read_line(self) -> Item:
        """LINE INPUT #9."""
        file = self._input()
        text = self._until(file, "\r")
        _skip_line_end(file)
        return Item(text)

    def read_item(self, *, string: bool) -> Item:
        """One value of INPUT #9. A space ends a number, but not a string."""
        _skip_spaces(self._input())
        file = self._input()
        if quoted := string and file.peek() == '"':
            file.take()
            text = self._until(file, '"')
            file.take()
        else:
            text = self._until(file, ",\r" if string else ",\r \t\n")
        _skip_spaces(file)
        if file.peek() == ",":
            file.take()
        else:
            _skip_line_end(file)
        return Item(text, quoted)

    def _input(self) -> Input:
        if self._drive.input is None:
            raise Fault(Code.FILE_NOT_OPEN, "OPENIN must come before a read from #9")
        if self.at_end:
            detail = f"all of {self._drive.input.name} has been read"
            raise Fault(Code.EOF_MET, detail, fix="Test EOF before each read.")
        return self._drive.input

    def _until(self, file: Input, stops: str) -> str:
        text = ""
        while len(text) < MAX_STRING and file.peek() not in stops:  # "" is in every string
            text += file.take()
        self._firmware.clock.spend(costs.PRINT_CHARACTER * len(text))
        return text


def _skip_spaces(file: Input) -> None:
    while file.peek() in _SPACES:
        file.take()


def _skip_line_end(file: Input) -> None:
    if file.peek() == "\r":
        file.take()
        if file.peek() == "\n":
            file.take()
