"""Tokens, and a cursor over them for a recursive-descent parser."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

MAX_NESTING = 64

Item = TypeVar("Item")


class Token(NamedTuple):
    """A keyword's or a symbol's kind is its own text in upper case. Other kinds are lower case."""

    kind: str
    text: str = ""
    value: Any = None


END = Token("end")


class Cursor:
    """Reads a sequence of tokens. A subclass defines `error`, which builds its syntax errors."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = iter(tokens)
        self._depth = 0
        self.next = next(self._tokens, END)

    def error(self, cause: str) -> Exception:
        raise NotImplementedError

    def unexpected(self, wanted: str) -> Exception:
        found = "nothing more" if self.next is END else self.next.text
        return self.error(f"expected {wanted}, but found {found}")

    def at(self, *kinds: str) -> bool:
        return self.next.kind in kinds

    def take(self) -> Token:
        token, self.next = self.next, next(self._tokens, END)
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.next.kind in kinds else None

    def expect(self, *kinds: str) -> Token:
        if self.next.kind not in kinds:
            raise self.unexpected(" or ".join(f"a {k}" if k.islower() else k for k in kinds))
        return self.take()

    def listed(self, read: Callable[[], Item]) -> list[Item]:
        """Read one or more comma-separated items."""
        items = [read()]
        while self.accept(","):
            items.append(read())
        return items

    def descend(self) -> None:
        """Count a recursive step of a parser, so that no input can exhaust Python's stack."""
        if self._depth > MAX_NESTING:
            raise self.error(f"this is nested more than {MAX_NESTING} deep")
        self._depth += 1

    def ascend(self) -> None:
        self._depth -= 1
