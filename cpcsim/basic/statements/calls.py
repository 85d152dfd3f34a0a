"""CALL and the bar commands (RSXs): the ways from BASIC into machine code."""

import operator
from collections.abc import Callable
from typing import Any

from beamcore.errors import did_you_mean
from cpcsim.basic import costs
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.library import Reference
from cpcsim.basic.numbers import signed, word
from cpcsim.basic.parser import STATEMENTS, WORD, Parser, compiles
from cpcsim.basic.state import State, Step
from cpcsim.basic.values import Getter, conversion_time
from cpcsim.basic.variables import INTEGER, STRING
from cpcsim.firmware import amsdos
from cpcsim.waits import Waiting, wait_then

MAX_ARGUMENTS = 32
_RESET = 0


def _parameters(parser: Parser) -> Callable[[], list[Any]]:
    """The arguments after a CALL's address or an RSX's name."""
    getters: list[Getter] = []
    while parser.accept(","):
        if len(getters) == MAX_ARGUMENTS:
            raise parser.error(f"there are more than {MAX_ARGUMENTS} arguments")
        getters.append(_parameter(parser))
        parser.time += costs.CALL_ARGUMENT
    return (lambda: [get() for get in getters]) if getters else list


def _parameter(parser: Parser) -> Getter:
    value = parser.expression()
    get, variables = value.get, parser.state.variables
    if value.place:
        variable, index = value.place
        return lambda: Reference(variables, variable, index())
    if value.kind == STRING:
        return get
    parser.time += conversion_time(value, INTEGER)
    if value.literal is not None:
        return get
    return lambda: number if type(number := get()) is int else signed(word(number))


def _machine_code(state: State, address: int, arguments: list[Any]) -> Waiting:
    """A string is passed as the address of its descriptor."""
    variables = state.variables
    words = [variables.descriptor(a) if type(a) is str else operator.index(a) for a in arguments]
    variables.to_ram()
    return wait_then(
        lambda: state.library.watch(address, words, state.firmware.call(address, words)),
        lambda: state.end() if state.firmware.was_reset else variables.from_ram(),
    )


@compiles(STATEMENTS, "command")
def _rsx(parser: Parser) -> Step:
    state, name = parser.state, parser.take().value
    firmware, library, arguments = state.firmware, state.library, _parameters(parser)
    parser.time += costs.rsx_lookup(name)

    def step() -> int | None:
        given = arguments()
        if library.command(name, given):
            return None
        if (address := firmware.commands.find(name)) is not None:
            return state.begin(_machine_code(state, address, given))
        if name in amsdos.COMMANDS:
            values = [each.value if type(each) is Reference else each for each in given]
            amsdos.run_command(firmware, name, values)
            return None
        hint = "8BP's commands exist only after CALL &6B78."
        if known := [*library.commands, *firmware.commands.all()]:
            hint = did_you_mean(name, known)
        raise Fault(Code.UNKNOWN_COMMAND, f"|{name}", fix=hint)

    return step


@compiles(STATEMENTS, "CALL")
def _call(parser: Parser) -> Step:
    state, target = parser.state, parser.argument(WORD)
    arguments = _parameters(parser)
    parser.time += costs.CALL

    def step() -> int | None:
        address, given = target(), arguments()
        if address == _RESET:
            return state.end()
        if state.library.call(address, given):
            return None
        return state.begin(_machine_code(state, address, given))

    return step
