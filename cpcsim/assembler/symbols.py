"""The names that one pass has defined, and the values of expressions that use them."""

from pathlib import Path

from beamcore.errors import InputError, did_you_mean
from cpcsim.assembler import expressions
from cpcsim.assembler.expressions import quoted
from cpcsim.assembler.output import Output

OPTION = "ASSEMBLING_OPTION"

Place = tuple[Path, int]


def key_of(name: str) -> str:
    """A name's key in the symbol table. Maxam's optional dot before a label is dropped."""
    return name.removeprefix(".").upper()


class Symbols:
    """`earlier` has the last pass's values, or is None in the first."""

    def __init__(
        self,
        output: Output,
        earlier: dict[str, int | None] | None,
        option: int | None,
        *,
        final: bool,
    ) -> None:
        self.values: dict[str, int | None] = {OPTION: option or 0}
        self.labels: set[str] = set()
        self.unresolved = False  # whether a name was used before it had a value
        #: The byte of each character, which `charset` changes.
        self.charset = bytearray(range(256))
        #: Whether a value that is too large loses its high bits, or is an error.
        self.truncates = False
        self._output, self._earlier, self._final = output, earlier, final
        self._option_given = option is not None
        self._defined_at: dict[str, Place] = {}  # where each label and equ is defined

    def label(self, name: str, place: Place) -> None:
        self.define(name, self._output.address, place)
        self.labels.add(key_of(name))

    def define(self, name: str, value: int | None, place: Place) -> None:
        key = key_of(name)
        if key == OPTION and self._option_given:
            return
        if key in self._defined_at or (key in self.values and key != OPTION):
            raise self._defined_twice(name)
        self._defined_at[key] = place
        self.values[key] = value

    def assign(self, name: str, tokens: list[str]) -> None:
        key = key_of(name)
        if key in self._defined_at:
            raise self._defined_twice(name)
        if key != OPTION or not self._option_given:
            self.values[key] = self.value(tokens)

    def value(self, tokens: list[str]) -> int | None:
        return expressions.evaluate(tokens, self._lookup)

    def value_now(self, tokens: list[str]) -> int:
        """A value that decides addresses, and so cannot wait for a later pass."""
        return expressions.evaluate(tokens, self._lookup_now) or 0

    def sized(self, value: int | None, size: int) -> bytes:
        if self.truncates:
            value = (value or 0) % (1 << 8 * size)
        return expressions.sized(value, size)

    def string(self, token: str) -> bytes:
        return expressions.string_bytes(token).translate(self.charset)

    def _defined_twice(self, name: str) -> InputError:
        path, line = self._defined_at.get(key_of(name), (None, 0))
        where = f"in {path.name}, line {line}" if path else 'by "let"'
        return InputError(
            f"{quoted(name)} is already defined, {where}",
            fix="Rename one of them: letter case does not tell names apart.",
        )

    def _lookup(self, name: str) -> int | None:
        if name == "$":
            return self._output.address
        if expressions.is_string(name):
            return self.string(name)[0]
        key, earlier = key_of(name), self._earlier
        value = self.values[key] if key in self.values else (earlier or {}).get(key)
        if value is not None:
            return value
        if earlier is not None and key not in earlier:
            raise InputError(f"{quoted(name)} is not defined", fix=did_you_mean(name[:60], earlier))
        if self._final:
            raise InputError(
                f"{quoted(name)} depends on itself, or on too long a chain of later names",
                fix="Define each name before those that use it.",
            )
        self.unresolved = True
        return None

    def _lookup_now(self, name: str) -> int | None:
        if expressions.is_name(name) and self.values.get(key_of(name)) is None:
            raise InputError(
                f"{quoted(name)} is not defined before this line, which needs its value",
                fix=did_you_mean(name[:60], self.values),
            )
        return self._lookup(name)
