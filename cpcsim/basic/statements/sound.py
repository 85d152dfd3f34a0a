"""SOUND, ENV, ENT and RELEASE."""

from collections.abc import Callable, Sequence

from cpcsim.basic import costs
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.parser import BYTE, STATEMENTS, WORD, Kind, Parser, compiles
from cpcsim.basic.state import State, Step
from cpcsim.basic.statements.plain import calling, command
from cpcsim.basic.values import Getter
from cpcsim.basic.variables import INTEGER
from cpcsim.firmware import sound_envelopes as envelopes
from cpcsim.firmware.sound_envelopes import Section
from cpcsim.firmware.sound_voice import Note

_PERIOD, _NOISE = range(4096), range(32)
_VOLUME = _ENVELOPE = _SHAPE = range(16)
_STEP_SIZE = range(-128, 128)


@compiles(STATEMENTS, "SOUND")
def _sound(parser: Parser) -> Step:
    state, sound = parser.state, parser.state.firmware.sound
    getters = parser.arguments([BYTE, _PERIOD])
    if parser.accept(","):  # unlike those after it, the duration cannot be left empty
        getters += parser.arguments([INTEGER], (_VOLUME, _ENVELOPE, _ENVELOPE, _NOISE))
    fields = list(zip(Note._fields, getters, strict=False))
    parser.time += costs.keyword("SOUND") + costs.SOUND_ARGUMENT * len(getters)

    def step() -> int | None:
        note = Note(**{name: value for name, get in fields if (value := get()) is not None})
        for flag, event in state.events.sound.items():
            if note.flags & flag:
                event.stop()
        if sound.add(note):
            return None
        state.clock.spend(costs.SOUND_RETRY)
        return state.index

    return step


def _sections(
    parser: Parser, steps: range, marked: Sequence[Kind], encode: Callable[[int, int], Section]
) -> Callable[[], list[Section]]:
    """An envelope's sections. One that is marked with = has two arguments, for `encode`."""
    sections: list[list[Getter]] = []
    while len(sections) < envelopes.MAX_SECTIONS and parser.accept(","):
        kinds = marked if parser.accept("=") else (steps, _STEP_SIZE, BYTE)
        sections.append(parser.arguments(kinds))

    def section(first: int, second: int, pause: int | None = None) -> Section:
        return encode(first, second) if pause is None else (first, second, pause)

    return lambda: [section(*(get() for get in getters)) for getters in sections]


@compiles(STATEMENTS, "ENV")
def _volume_envelope(parser: Parser) -> Step:
    number = parser.argument(envelopes.NUMBERS)
    steps = range(envelopes.HARDWARE)
    sections = _sections(parser, steps, (_SHAPE, WORD), envelopes.hardware_section)

    def define(state: State, number: int) -> None:
        state.firmware.sound.define(envelopes.VOLUME_TABLE, number, envelopes.encode(sections()))

    return calling(parser, define, [number])


@compiles(STATEMENTS, "ENT")
def _tone_envelope(parser: Parser) -> Step:
    """A negative number makes the envelope repeat."""
    number = parser.argument(range(-15, 16))
    steps = range(envelopes.ABSOLUTE)
    sections = _sections(parser, steps, (_PERIOD, BYTE), envelopes.absolute_section)

    def define(state: State, number: int) -> None:
        if not number:
            raise Fault(Code.IMPROPER_ARGUMENT, "there is no envelope 0")
        data = envelopes.encode(sections(), repeats=number < 0)
        state.firmware.sound.define(envelopes.TONE_TABLE, abs(number), data)

    return calling(parser, define, [number])


command("RELEASE", [range(8)], lambda state, flags: state.firmware.sound.release(flags))
