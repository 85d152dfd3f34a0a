"""Statements that are only a keyword, some arguments and an action."""

from collections.abc import Callable, Sequence

from cpcsim.basic import costs
from cpcsim.basic.parser import STATEMENTS, Kind, Parser, compiles
from cpcsim.basic.state import Step
from cpcsim.basic.values import Getter

Action = Callable[..., object]


def command(
    keyword: str,
    kinds: Sequence[Kind],
    action: Action,
    optional: Sequence[Kind] = (),
    *,
    stream: bool = False,
) -> None:
    """`action` is given the state, the stream if there may be one, and the arguments."""

    @compiles(STATEMENTS, keyword)
    def compile_command(parser: Parser) -> Step:
        first = [parser.stream()] if stream else []
        return calling(parser, action, first + parser.arguments(kinds, optional))


def calling(parser: Parser, action: Action, getters: Sequence[Getter]) -> Step:
    state = parser.state
    parser.time += costs.keyword(parser.keyword)

    def step() -> None:
        action(state, *[get() for get in getters])

    def step_with_two() -> None:  # as POKE, LOCATE and PLOT have, without making a list
        action(state, getters[0](), getters[1]())

    return step_with_two if len(getters) == 2 else step
