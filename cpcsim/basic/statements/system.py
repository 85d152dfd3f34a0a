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
from cpcsim.firmware import amsdos
from cpcsim.firmware.system import KEY_WAITS

MAX_ARGUMENTS = 32
_RESET = 0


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
    if name in amsdos.COMMANDS:
        firmware = parser.state.firmware
        return lambda: amsdos.run_command(
            firmware,
            name,
            [each.value if type(each) is Reference else each for each in arguments()],
        )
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


@compiles(STATEMENTS, "AUTO", "CONT", "DELETE", "EDIT", "LIST", "RENUM")
def _unsupported(parser: Parser) -> Step:
    def step() -> None:
        raise InputError(
            f"{parser.keyword} is not supported", fix="Programs here cannot be edited."
        )

    return step


for _keyword in ("TRON", "TROFF"):
    command(_keyword, [], lambda _: None)
