"""Compiles the statements that do not jump, to closures."""

from collections.abc import Callable

from beamcore.errors import InputError
from scenarios.scripts.anima.expressions import Expression, no_array, no_element, scalar
from scenarios.scripts.anima.parser import Statement
from scenarios.scripts.anima.state import MAX_INDEX, State

#: A compiled statement. It returns the index of the step to jump to, or None for the next.
Instruction = Callable[[], int | None]


def assign(state: State, name: str, expression: Expression) -> Instruction:
    variables, key, value = state.variables, scalar(name), expression.number

    def run() -> None:
        variables[key] = value()

    return run


def store(state: State, line: int, name: str, at: Expression, given: Expression) -> Instruction:
    array, index, value = name.lower(), at.number, given.number
    if array in state.sprites.arrays:
        set_sprite = state.sprites.set
        return lambda: set_sprite(array, index(), value(), line)
    if array == "k":
        raise InputError("K() can only be read", fix="Move or hide one of the two sprites.")
    if array not in state.arrays:
        raise no_array(name)
    values = state.arrays[array]

    def run() -> None:
        if not 0 <= (element := index()) <= MAX_INDEX:
            raise no_element(name, element)
        values[element] = value()

    return run


def put(state: State, *arguments: Expression) -> Instruction:
    sheet, image, x, y = (argument.number for argument in arguments)

    def run() -> None:
        cost = state.background.put(sheet(), image(), x(), y())
        state.budget -= cost

    return run


def locate(state: State, *arguments: Expression) -> Instruction:
    row, column = (argument.number for argument in arguments)
    return lambda: state.background.locate(row(), column())


def print_(state: State, *items: Expression | Statement) -> Instruction:
    background = state.background
    parts: list[Callable[[], object]] = [
        item.evaluate if isinstance(item, Expression) else background.to_next_zone
        for item in items
        if isinstance(item, Expression) or item.parts == [","]
    ]
    if not items or isinstance(items[-1], Expression):
        parts.append(lambda: "\n")

    def run() -> None:
        for part in parts:
            cost = background.print(str(part()))
            state.budget -= cost

    return run


def pause(state: State, length: Expression | None = None) -> Instruction:
    ticks = length.number if length else lambda: 1

    def run() -> None:
        if (count := ticks()) > 0:
            state.waiting, state.budget = count, 0

    return run


def end(state: State) -> Instruction:
    def run() -> None:
        state.ended, state.budget = True, 0

    return run


PLAIN: dict[str, Callable[..., Instruction]] = {
    "assign": assign,
    "put": put,
    "locate": locate,
    "print": print_,
    "pause": pause,
    "end": end,
}
