"""The statements that use the disc: programs, binaries, text files and the catalogue."""

from collections.abc import Callable

from beamcore.errors import InputError
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.parser import (
    FUNCTIONS,
    POSITIVE_BYTE,
    STATEMENTS,
    STREAMS,
    WORD,
    Parser,
    compiles,
)
from cpcsim.basic.program import MAX_LINE_NUMBER, Program
from cpcsim.basic.state import State, Step
from cpcsim.basic.statements.plain import command
from cpcsim.basic.streams import FILE, PRINTER
from cpcsim.basic.values import Value
from cpcsim.basic.variables import INTEGER, STRING
from cpcsim.disc import BASIC, BINARY, TEXT, DiscFile
from cpcsim.disc.drive import BYTE_TIME, OPEN_TIME
from cpcsim.firmware import amsdos
from cpcsim.hardware import RAM_BYTES
from cpcsim.waits import Waiting, wait_then


def _name(parser: Parser) -> Callable[[], str]:
    """A leading ! only silences the tape's prompts."""
    get = parser.argument(STRING)
    parser.time += OPEN_TIME
    return lambda: get().removeprefix("!")


def _trapping(parser: Parser, step: Step) -> Step:
    streams = parser.state.streams

    def trapped() -> int | None:
        with streams.trapping():
            return step()

    return trapped


@compiles(STATEMENTS, "LOAD")
def _load(parser: Parser) -> Step:
    state, name = parser.state, _name(parser)
    address = parser.argument(WORD) if parser.accept(",") else lambda: None

    def step() -> int | None:
        typed, start = name(), address()
        state.streams.reserve_buffer()  # only to see that there is room for it
        state.streams.abandon()
        if (file := state.library.load(typed, start)) is None:
            return None
        if start is not None:
            raise parser.error(f"{file.name} is {file.kind}, and only a binary loads at an address")
        state.load(state.media.as_program(file))
        return state.end()  # a CPC is back at Ready

    return _trapping(parser, step)


def _machine_code(state: State, entry: int) -> Waiting:
    """There is no way back to BASIC."""
    return wait_then(lambda: state.firmware.start(entry), state.end)


@compiles(STATEMENTS, "RUN")
def _run(parser: Parser) -> Step:
    state = parser.state
    if parser.at("end", "number"):
        target = parser.target() if parser.at("number") else lambda: 0

        def restart() -> int:
            index = target()
            state.clear()
            state.restart()
            return index

        return restart
    name = _name(parser)

    def step() -> int:
        found = state.media.runnable(name())
        if isinstance(found, Program):
            state.load(found)
            return 0
        state.streams.abandon()
        if not found.entry:
            raise InputError(
                f"{found.name} has no entry address, so RUN would reset the computer",
                fix="LOAD and CALL it, or save it with an entry address.",
            )
        amsdos.load(state.firmware, found.address, found.data)
        return state.wait(_machine_code(state, found.entry))

    return _trapping(parser, step)


def _merged(state: State, typed: str, deleted: range = range(0)) -> Program:
    """The running program, less some lines, with a file's lines typed over it."""
    lines = {number: text for number, text in state.program.lines.items() if number not in deleted}
    lines |= state.media.program(typed).lines
    return Program([f"{number} {text}" for number, text in lines.items()], state.program.file)


def _line_range(parser: Parser) -> range:
    """10, 10-90, 10-, -90, or nothing for all."""
    first = parser.line_number() if parser.at("number") else 0
    if first and not parser.at("-"):
        return range(first, first + 1)
    parser.accept("-")
    return range(first, (parser.line_number() if parser.at("number") else MAX_LINE_NUMBER) + 1)


@compiles(STATEMENTS, "CHAIN")
def _chain(parser: Parser) -> Step:
    state, merges, name = parser.state, parser.accept("MERGE"), _name(parser)
    has_line = parser.accept(",") and not parser.at(",", "DELETE")
    line = parser.argument(WORD) if has_line else lambda: 0
    deleted = range(0)
    if merges and (parser.accept(",") or parser.at("DELETE")):
        parser.expect("DELETE")
        deleted = _line_range(parser)

    def step() -> int:
        typed, first = name(), line()
        state.streams.abandon()
        program = _merged(state, typed, deleted) if merges else state.media.program(typed)
        index = program.start_of(first) if first else 0
        state.load(program, keep_variables=True)
        return index

    return _trapping(parser, step)


@compiles(STATEMENTS, "MERGE")
def _merge(parser: Parser) -> Step:
    state, name = parser.state, _name(parser)

    def step() -> int:
        state.load(_merged(state, name()))
        return state.end()  # a CPC is back at Ready

    return _trapping(parser, step)


@compiles(STATEMENTS, "SAVE")
def _save(parser: Parser) -> Step:
    state, name = parser.state, _name(parser)
    form = parser.expect("name").value if parser.accept(",") else ""
    if form not in ("", "A", "B", "P"):
        raise parser.error(f"SAVE takes A, B or P after the name, not {form}")
    getters = parser.arguments([WORD, WORD], [WORD]) if form == "B" and parser.expect(",") else []

    def memory(typed: str, start: int, length: int, entry: int | None = 0) -> DiscFile:
        data = bytes(state.variables.peek((start + at) % RAM_BYTES) for at in range(length))
        return DiscFile(typed, BINARY, data, start, entry=entry or 0)

    def step() -> None:
        if form == "B":
            file = memory(name(), *[get() for get in getters])
        elif form == "A":
            text = "".join(f"{number} {line}\r\n" for number, line in state.program.lines.items())
            file = DiscFile(name(), TEXT, text.encode("latin-1"))
        else:
            file = DiscFile(name(), BASIC, state.program.tokenised, protected=form == "P")
        state.streams.abandon()
        state.firmware.drive.save(file)
        state.clock.spend(BYTE_TIME * len(file.data))

    return _trapping(parser, step)


@compiles(STATEMENTS, "OPENIN")
def _open_input(parser: Parser) -> Step:
    state, drive, name = parser.state, parser.state.firmware.drive, _name(parser)

    def step() -> None:
        if drive.input:
            raise Fault(Code.FILE_ALREADY_OPEN, str(drive.input.name), fix="CLOSEIN first.")
        typed = name()
        state.streams.reserve_buffer()
        file = drive.open_input(typed).file
        if file.kind != TEXT:
            _close_input(state)
            raise Fault(Code.FILE_TYPE_ERROR, f"{file.name} is {file.kind}, and OPENIN reads text")

    return _trapping(parser, step)


@compiles(STATEMENTS, "OPENOUT")
def _open_output(parser: Parser) -> Step:
    state, drive, name = parser.state, parser.state.firmware.drive, _name(parser)

    def step() -> None:
        if drive.output:
            raise Fault(Code.FILE_ALREADY_OPEN, drive.output.typed, fix="CLOSEOUT first.")
        typed = name()
        state.streams.reserve_buffer()
        drive.open_output(typed)
        state.streams.carriages[FILE].x = 1

    return _trapping(parser, step)


def _close_input(state: State) -> None:
    state.firmware.drive.input = None
    state.streams.release_buffer()


def _close_output(state: State) -> None:
    with state.streams.trapping():
        state.firmware.drive.close_output()
    state.streams.release_buffer()


def _catalogue(state: State) -> None:
    state.streams.abandon()
    amsdos.print_catalogue(state.firmware)


def _set_width(state: State, width: int) -> None:
    state.streams.carriages[PRINTER].width = width


@compiles(FUNCTIONS, "EOF")
def _end_of_file(parser: Parser) -> Value:
    streams = parser.state.streams
    return Value(lambda: -1 if streams.at_end else 0, INTEGER)


@compiles(FUNCTIONS, "POS")
def _position(parser: Parser) -> Value:
    parser.expect("(")
    parser.expect("#")
    streams, stream = parser.state.streams, parser.argument(STREAMS)
    parser.expect(")")
    return Value(lambda: streams.cursor(stream()).x, INTEGER)


command("CLOSEIN", [], _close_input)
command("CLOSEOUT", [], _close_output)
command("CAT", [], _catalogue)
command("WIDTH", [POSITIVE_BYTE], _set_width)
