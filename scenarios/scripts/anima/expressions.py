"""Expressions as closures. Their types are known as they are compiled."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from lark import Transformer, v_args

from beamcore.errors import InputError
from cpcsim.basic.tokens import MAX_NESTING
from scenarios.scripts.anima.sprites import MAX_SPRITES, no_sprite
from scenarios.scripts.anima.state import MAX_INDEX, MAX_INTEGER, State

TRUE = -1
MIN_INTEGER = -MAX_INTEGER - 1
IDLE_KEY_COST = 50  # a loop that only waits for a key soon lets the frame pass
_SHORT_RUN = 8  # of operators. Nested calls are quicker, but Python's stack has a limit.
_ARRAYS = "The arrays are N, X, Y, H, V, K and E1 to E5."

Number = Callable[[], int]


class Expression(NamedTuple):
    evaluate: Callable[[], Any]
    is_text: bool = False
    depth: int = 0
    #: If it is only a number, or only a variable, its value or its key. They save a call.
    constant: int | None = None
    key: str | None = None

    @property
    def number(self) -> Number:
        if self.is_text:
            raise InputError("this needs a number, and has text", fix="Only PRINT takes text.")
        return self.evaluate


def checked(value: int) -> int:
    if not MIN_INTEGER <= value <= MAX_INTEGER:
        raise InputError("overflow", fix=f"Keep numbers within {MAX_INTEGER:,} of 0.")
    return value


def _divide(dividend: int, divisor: int) -> int:
    if not divisor:
        raise InputError("division by zero", fix="Test the divisor first.")
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "and": operator.and_,
    "or": operator.or_,
}
# Keyed by the operator's characters in sorted order, so that >< is the same as <>.
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    "=>": operator.ge,
}


def _character(code: int) -> str:
    if not 0 <= code <= 0xFF:
        raise InputError(f"there is no character {code}", fix="Use 0 to 255.")
    return chr(code)


def scalar(name: str) -> str:
    """A variable's key in the state."""
    if name.endswith("$"):
        raise InputError(f'"{name}" would hold text', fix="Keep character codes in E1() to E5().")
    return name.lower()


def no_array(name: str) -> InputError:
    return InputError(f'there is no array or function "{name}"', fix=_ARRAYS)


def no_element(name: str, index: int) -> InputError:
    return InputError(f"there is no {name.upper()}({index})", fix=f"Use 0 to {MAX_INDEX:,}.")


def _nested(inner: Expression, evaluate: Callable[[], Any], is_text: bool = False) -> Expression:
    if inner.depth >= MAX_NESTING:
        fix = "Put a part of it in a variable."
        raise InputError(f"this is nested more than {MAX_NESTING} deep", fix=fix)
    return Expression(evaluate, is_text, inner.depth + 1)


@v_args(inline=True)
class Expressions(Transformer):
    """Each method is a rule of the grammar."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state

    def number(self, digits: str) -> Expression:
        if "." in digits:
            raise InputError(f"{digits} has a fraction", fix="Anima has only whole numbers.")
        value = checked(int(digits.lstrip("0")[: len(str(MAX_INTEGER)) + 1] or 0))
        return Expression(lambda: value, constant=value)

    def string(self, quoted: str) -> Expression:
        text = quoted[1:-1]
        return Expression(lambda: text, True)

    def variable(self, name: str) -> Expression:
        variables, key = self._state.variables, scalar(name)
        return Expression(lambda: variables[key], key=key)

    def key(self) -> Expression:
        state = self._state

        def next_key() -> int:
            state.frames_since_key_read = 0
            if state.keys:
                return state.keys.popleft()
            state.budget -= IDLE_KEY_COST
            return 0

        return Expression(next_key)

    def element(self, name: str, argument: Expression) -> Expression:
        state, array, index = self._state, name.lower(), argument.number
        sprites, variables, key = state.sprites, state.variables, argument.key
        values = state.arrays.get(array) or sprites.arrays.get(array)

        def read() -> int:
            assert values
            if 0 <= (at := variables[key] if key else index()) < len(values):
                return values[at]
            raise no_element(name, at) if array in state.arrays else no_sprite(at)

        def overlapping() -> int:
            if not 0 <= (sprite := index()) <= MAX_SPRITES:
                raise no_sprite(sprite)
            state.budget -= len(sprites)
            return sprites.overlapping(sprite)

        if values is None and array != "k":
            raise no_array(name)
        return _nested(argument, read if values else overlapping)

    def function(self, name: str, argument: Expression) -> Expression:
        value, between = argument.number, self._state.random.randint
        if name.lower() == "abs":
            return _nested(
                argument, lambda: n if (n := abs(value())) <= MAX_INTEGER else checked(n)
            )
        if name.lower() == "rnd":
            return _nested(argument, lambda: between(n, 0) if (n := value()) < 0 else between(0, n))
        return _nested(argument, lambda: _character(value()), True)

    def brackets(self, inner: Expression) -> Expression:
        return _nested(inner, inner.evaluate, inner.is_text)

    def unary(self, sign: str, operand: Expression) -> Expression:
        value = operand.number
        if sign.lower() == "not":
            return _nested(operand, lambda: 0 if value() else TRUE)
        return _nested(operand, (lambda: checked(-value())) if sign == "-" else value)

    def equals(self) -> str:
        return "="

    def expression(self, first: Expression, *rest: Any) -> Expression:
        """Operands with operators of one precedence between. A long run of them stays flat."""
        depth = max(term.depth for term in (first, *rest[1::2]))
        operations = list(zip(rest[::2], rest[1::2], strict=True))
        if len(operations) == 1 or depth + len(operations) <= _SHORT_RUN:
            for symbol, operand in operations:
                first = _combined(first, symbol, operand)
            return first._replace(depth=depth)
        # Each operation takes its left operand from `total`, so they do not nest.
        total: list[Any] = []
        result, steps = first, [first.evaluate]
        for symbol, operand in operations:
            result = _combined(Expression(total.pop, result.is_text), symbol, operand)
            steps.append(result.evaluate)

        def run() -> Any:
            for step in steps:
                total.append(step())
            return total.pop()

        return Expression(run, result.is_text, depth)

    conjunction = comparison = sum = product = expression


def _combined(first: Expression, symbol: str, second: Expression) -> Expression:
    relation = _RELATIONS.get("".join(sorted(symbol)).strip())
    if first.is_text != second.is_text or (first.is_text and not relation and symbol != "+"):
        fix = "In PRINT, put ; between text and numbers."
        raise InputError(f'"{symbol}" cannot take this text', fix=fix)
    left, right, constant = first.evaluate, second.evaluate, second.constant
    if relation and constant is not None:
        return Expression(lambda: TRUE if relation(left(), constant) else 0)
    if relation:
        return Expression(lambda: TRUE if relation(left(), right()) else 0)
    if first.is_text:
        return Expression(lambda: left() + right(), True)
    function = _ARITHMETIC[symbol.lower()]

    def calculate() -> int:
        value = function(left(), right() if constant is None else constant)
        return value if MIN_INTEGER <= value <= MAX_INTEGER else checked(value)

    return Expression(calculate)
