"""Timers, DI and EI, ON SQ, ON BREAK and error traps."""

from collections.abc import Callable

from cpcsim.basic import functions, numbers
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.parser import BYTE, POSITIVE_BYTE, STATEMENTS, Parser, compiles
from cpcsim.basic.state import Step
from cpcsim.basic.statements.plain import command

#: How the word after ON is compiled.
ON: dict[str, Callable[[Parser], Step]] = {}


@compiles(STATEMENTS, "AFTER", "EVERY")
def _timer(parser: Parser) -> Step:
    state, repeats = parser.state, parser.keyword == "EVERY"
    delay = parser.argument(range(numbers.HIGHEST + 1))
    timer = parser.argument(functions.TIMERS) if parser.accept(",") else lambda: 0
    parser.expect("GOSUB")
    routine = parser.target()

    def step() -> None:
        frames = delay()
        state.events.start(
            state.events.timers[timer()], routine(), frames, frames if repeats else 0
        )

    return step


@compiles(STATEMENTS, "DI", "EI")
def _enable_events(parser: Parser) -> Step:
    state, enabled = parser.state, parser.keyword == "EI"

    def step() -> None:
        state.events.enabled = enabled
        state.request_poll()

    return step


@compiles(ON, "SQ")
def _on_sound(parser: Parser) -> Step:
    parser.expect("(")
    state, flag = parser.state, parser.argument(BYTE)
    parser.expect(")")
    parser.expect("GOSUB")
    routine = parser.target()

    def step() -> None:
        state.events.start(state.events.sound[functions.channel(flag())], routine())
        state.request_poll()

    return step


@compiles(ON, "BREAK")
def _on_break(parser: Parser) -> Step:
    state, action = parser.state, parser.expect("GOSUB", "CONT", "STOP").kind
    routine = parser.target() if action == "GOSUB" else None

    def step() -> None:
        state.events.escape_ignored = action == "CONT"
        state.events.escape.stop()
        if routine:
            state.events.start(state.events.escape, routine())

    return step


@compiles(ON, "ERROR")
def _on_error(parser: Parser) -> Step:
    parser.expect("GOTO")
    state, routine = parser.state, _target_unless_zero(parser)

    def step() -> None:
        trap = state.trap
        trap.routine = routine() if routine else None
        if not routine and trap.failed is not None:
            raise Fault(trap.number, trap.detail, trap.line)

    return step


@compiles(STATEMENTS, "RESUME")
def _resume(parser: Parser) -> Step:
    state, onwards = parser.state, bool(parser.accept("NEXT"))
    target = None if onwards or parser.at("end") else _target_unless_zero(parser)

    def step() -> int:
        failed = state.trap.failed
        if failed is None:
            raise Fault(Code.UNEXPECTED_RESUME, "no error is being handled")
        first, following = state.program.resume_targets(failed)
        index = target() if target else following if onwards else first
        state.trap.failed, state.trap.number = None, 0
        return index

    return step


def _target_unless_zero(parser: Parser) -> Callable[[], int] | None:
    if parser.at("number") and not numbers.literal(parser.next.value):
        parser.take()
        return None
    return parser.target()


def _raise(_: object, number: int) -> None:
    raise Fault(number)


command("ERROR", [POSITIVE_BYTE], _raise)
