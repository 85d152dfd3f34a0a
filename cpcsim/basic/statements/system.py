"""Memory, ports, and the editor's commands."""

from beamcore.errors import InputError
from cpcsim.basic.parser import BYTE, STATEMENTS, WORD, Parser, compiles
from cpcsim.basic.state import Step
from cpcsim.basic.statements.plain import command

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


@compiles(STATEMENTS, "AUTO", "CONT", "DELETE", "EDIT", "LIST", "RENUM")
def _unsupported(parser: Parser) -> Step:
    def step() -> None:
        raise InputError(
            f"{parser.keyword} is not supported", fix="Programs here cannot be edited."
        )

    return step


for _keyword in ("TRON", "TROFF"):
    command(_keyword, [], lambda _: None)
