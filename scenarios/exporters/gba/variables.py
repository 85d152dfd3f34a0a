"""Actors' variables and the strings of texts, as the C player holds them."""

from itertools import chain

from scenarios.exporters.gba.ctext import braces, filled, number
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.population import Population
from scenarios.plan import operations as ops
from scenarios.plan.plan import FIELD
from scenarios.world.fonts import BUILT_IN, Font

FIRST_OTHER_CODE = 128


class VariableWriter:
    """Every actor has a place for each of the scene's variables."""

    def __init__(self, output: Output, population: Population) -> None:
        self._output = output
        self._constants: dict[str, str] = {}
        self._strings: dict[tuple[str, ...], str] = {}
        #: The number of each character that the strings hold.
        self.codes: dict[str, int] = {}
        self._others = 0
        #: All that is ever put into each variable.
        self.values: dict[str, list[object]] = {}
        plan = output.world.context.plan
        for actor in population.everyone:
            for name, value in actor.vars.items():
                self.values.setdefault(name, []).append(value)
        for template, spots in output.world.actors.placed.items():
            variables = output.world.actors.template(template).vars
            for spot in chain.from_iterable(spots.values()):
                for name, value in spot.values(variables).items():
                    self.values.setdefault(name, []).append(value)
        for _, step in (pair for action in plan.actions for pair in action.walk()):
            if isinstance(step, ops.SetVariable):
                self.values.setdefault(step.variable, []).append(step.value)
            elif isinstance(step, ops.AddToVariable):
                self.values.setdefault(step.variable, []).append(step.amount)

    @property
    def count(self) -> int:
        return len(self._constants)

    def constant(self, variable: str) -> str:
        """The C constant for a variable's place in `vars`."""
        if variable not in self._constants:
            name = f"{self._output.names.claim(variable, 'Variable')}Variable"
            self._output.unit.define(name, self.count)
            self._constants[variable] = name
        return self._constants[variable]

    def parts(self, value: float | str) -> tuple[str, str, str]:
        """A `BsValue`'s kind, number and text."""
        if isinstance(value, str):
            return "BS_IS_TEXT", number(bool(value)), self._array(self.spell(value))
        return "BS_IS_BOOL" if isinstance(value, bool) else "BS_IS_NUMBER", number(value), "0"

    def initialiser(self, variables: dict[str, float | str]) -> str | None:
        rows = []
        for name, value in variables.items():
            kind, amount, text = self.parts(value)
            rows.append(f"[{self.constant(name)}] = {braces([amount, text, kind])}")
        return braces(rows) if rows else None

    def string(self, say: str, font: Font) -> str:
        """The C array for a text, with its fields."""
        first, *rest = FIELD.split(say)
        words = self.spell(first, font)
        for tag, variable, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            words += ["BS_FIELD", self._output.tag(tag), self.constant(variable)]
            words += self.spell(following, font)
        return self._array(words)

    def code(self, character: str) -> str:
        """A character as a C constant."""
        if character not in self.codes:
            ascii_ = character == "\n" or " " <= character <= "~"
            self.codes[character] = ord(character) if ascii_ else FIRST_OTHER_CODE + self._others
            self._others += not ascii_
        plain = " " <= character <= "~" and character not in "'\\"
        return f"'{character}'" if plain else str(self.codes[character])

    def spell(self, text: str, font: Font | None = None) -> list[str]:
        """A variable's text is spelt for the font of the first text that shows a variable."""
        labels = self._output.world.texts.values()
        font = font or next((label.font for label in labels if FIELD.search(label.say)), BUILT_IN)
        return [self.code(character) for character in "\n".join(font.lines(text))]

    def _array(self, words: list[str]) -> str:
        if (key := tuple(words)) not in self._strings:
            self._strings[key] = f"string_{len(self._strings)}"
            self._output.unit.private(f"const u16 {self._strings[key]}[]", filled([*words, 0]))
        return self._strings[key]
