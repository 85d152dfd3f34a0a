"""mGBA's debug log, which libtonc, Butano and agb print to. A console has nothing at its addresses.

A game switches it on, puts a line in a buffer, and sends that with a level. The addresses and
values are those that mGBA publishes for games. A fatal line does not stop the game, as it does
in mGBA.
"""

from typing import NamedTuple

from beamcore.jit import kernel
from gbasim.system.state import LOG_LINE_SIZE, LOG_SIZE, State

TEXT, FLAGS, SWITCH = 0x04FF_F600, 0x04FF_F700, 0x04FF_F780
END = SWITCH + 4
SWITCH_ON, SWITCHED_ON = 0xC0DE, 0x1DEA
SEND, LEVEL_MASK = 0x100, 7
FATAL, ERROR, WARNING, INFO, DEBUG = range(5)


class LogLine(NamedTuple):
    level: int
    text: str


@kernel
def is_log(address: int) -> bool:
    return TEXT <= address < END


@kernel
def answers(c: State, address: int) -> bool:
    """Whether a read gives `SWITCHED_ON`. Any other reads the open bus."""
    return address == SWITCH and c.log_on != 0


@kernel
def write_log(c: State, address: int, value: int, width: int) -> None:
    if address == SWITCH:
        c.log_on = value & 0xFFFF == SWITCH_ON
    elif address == FLAGS:
        if c.log_on and value & SEND:
            _send(c, value & LEVEL_MASK)
    elif address < FLAGS and c.log_on:
        for byte in range(width):
            c.log_line[(address + byte) & (LOG_LINE_SIZE - 1)] = value >> 8 * byte & 0xFF


@kernel
def _send(c: State, level: int) -> None:
    """Append the line's characters, a zero, and its level plus one."""
    for index in range(LOG_LINE_SIZE):
        if c.log_line[index] == 0:
            break
        _append(c, c.log_line[index])
    _append(c, 0)
    _append(c, level + 1)
    for index in range(LOG_LINE_SIZE):
        c.log_line[index] = 0


@kernel
def _append(c: State, byte: int) -> None:
    c.log[c.log_length & (LOG_SIZE - 1)] = byte
    c.log_length += 1


def take_lines(record: State) -> list[LogLine]:
    """The lines sent since the last call. Past `LOG_SIZE` bytes, the oldest are lost."""
    length = int(record["log_length"])
    if length == 0:
        return []
    record["log_length"] = 0
    ring, end = record["log"], length % LOG_SIZE
    data = (
        ring[:end].tobytes() if length < LOG_SIZE else ring[end:].tobytes() + ring[:end].tobytes()
    )
    first, *pieces = data.split(b"\0")
    texts = [first, *(piece[1:] for piece in pieces)]
    lines = [
        LogLine(piece[0] - 1, text.decode(errors="replace").removesuffix("\n"))
        for text, piece in zip(texts, pieces, strict=False)
    ]
    return lines[1:] if length > LOG_SIZE else lines  # the first has lost its start
