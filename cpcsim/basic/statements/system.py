"""Memory, ports, machine code, RSX (bar) commands and files."""

from collections.abc import Callable
from typing import Any

from beamcore.errors import InputError
from cpcsim.basic import costs
from cpcsim.basic.library import Reference
from cpcsim.basic.numbers import signed, word
from cpcsim.basic.parser import BYTE, STATEMENTS, WORD, Parser, compiles
from cpcsim.basic.state import Step, Waiting
from cpcsim.basic.statements.plain import command
from cpcsim.basic.values import Getter, conversion_time
from cpcsim.basic.variables import INTEGER, STRING
from cpcsim.firmware.system import KEY_WAITS

MAX_ARGUMENTS = 32
_RESET = 0
_DRIVE_COMMANDS = {"A", "B", "DISC", "DISC.IN", "DISC.OUT", "TAPE", "TAPE.IN", "TAPE.OUT"}


command("MEMORY", [WORD], lambda state, top: state.variables.set_himem(top))
command("POKE", [WORD, BYTE], lambda state, address, value: state.variables.poke(address, value))
command("OUT", [WORD, BYTE], lambda state, port, value: state.firmware.write_port(port, value))


@compiles(STATEMENTS, "WAIT")
def _wait(parser: Parser) -> Step:
    state, getters = parser.state, parser.arguments([WORD, BYTE], [BYTE])

    def step() -> int | None:
        port, mask, inverted, *_ = *(get() for get in getters), 0
        return None if (state.firmware.read_port(port) ^ (inverted or 0)) & mask else state.index

    return step


def _parameters(parser: Parser) -> Callable[[], list[Any]]:
    """The arguments after a CALL's address or an RSX's name."""
    getters: list[Getter] = []
    while parser.accept(","):
        if len(getters) == MAX_ARGUMENTS:
            raise parser.error(f"there are more than {MAX_ARGUMENTS} arguments")
        getters.append(_parameter(parser))
        parser.time += costs.CALL_ARGUMENT
    return lambda: [get() for get in getters]


def _parameter(parser: Parser) -> Getter:
    value = parser.expression()
    get, variables = value.get, parser.state.variables
    if value.place:
        variable, index = value.place
        return lambda: Reference(variables, variable, index())
    if value.kind == STRING:
        return get
    parser.time += conversion_time(value, INTEGER)
    return lambda: number if type(number := get()) is int else signed(word(number))


@compiles(STATEMENTS, "command")
def _rsx(parser: Parser) -> Step:
    library, name = parser.state.library, parser.take().value
    arguments = _parameters(parser)
    parser.time += costs.rsx_lookup(name)
    if name in _DRIVE_COMMANDS:
        return lambda: None
    return lambda: library.command(name, arguments())


@compiles(STATEMENTS, "CALL")
def _call(parser: Parser) -> Step:
    state, firmware, target = parser.state, parser.state.firmware, parser.argument(WORD)
    arguments = _parameters(parser)
    parser.time += costs.CALL

    def wait_for_key() -> Waiting:
        while not firmware.keyboard.take():
            yield

    def step() -> int | None:
        address, given = target(), arguments()
        if address in firmware.routines:
            firmware.routines[address](len(given))
        elif address in KEY_WAITS:
            return state.wait(wait_for_key())
        elif address == _RESET:
            return state.end()
        elif not state.library.call(address, given):
            raise InputError(
                f"CALL &{address:04X} ({address}) goes into machine code, and there is no Z80",
                fix="Only 8BP's routines and the usual firmware ones can be called.",
            )
        return None

    return step


@compiles(STATEMENTS, "LOAD")
def _load(parser: Parser) -> Step:
    state, name = parser.state, parser.argument(STRING)
    address = parser.argument(WORD) if parser.accept(",") else lambda: None
    parser.time += costs.OPEN_FILE

    def step() -> int | None:
        if (saved := state.library.load(name(), address())) is None:
            return None
        state.load(state.media.as_program(saved))  # loading a BASIC program ends the run
        return state.end()

    return step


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
    name = parser.argument(STRING)
    parser.time += costs.OPEN_FILE

    def step() -> int:
        state.load(state.media.program(name()))
        return 0

    return step


@compiles(STATEMENTS, "CHAIN")
def _chain(parser: Parser) -> Step:
    if parser.at("MERGE"):
        return _unsupported(parser)
    state, name = parser.state, parser.argument(STRING)
    line = parser.argument(WORD) if parser.accept(",") else lambda: 0
    parser.time += costs.OPEN_FILE

    def step() -> int:
        first, program = line(), state.media.program(name())
        index = program.start_of(first) if first else 0
        state.load(program, keep_variables=True)
        return index

    return step


@compiles(STATEMENTS, "AUTO", "CAT", "CONT", "DELETE", "EDIT", "LIST", "MERGE", "OPENIN")
@compiles(STATEMENTS, "RENUM", "SAVE")
def _unsupported(parser: Parser) -> Step:
    what = "CHAIN MERGE" if parser.keyword == "CHAIN" else parser.keyword

    def step() -> None:
        fix = "Programs here cannot be edited, write files, or open them as streams."
        raise InputError(f"{what} is not supported", fix=fix)

    return step


# Programs open a file for output only to reserve its buffer before MEMORY. PRINT#9 is an error.
command("OPENOUT", [STRING], lambda *_: None)
for _keyword in ("CLOSEIN", "CLOSEOUT", "TRON", "TROFF"):
    command(_keyword, [], lambda _: None)
