"""What the panels showed when the scene last stood still, so that they can mark what changed."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

from scenarios.studio.session import Session

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Stops:
    """A stop is a paused position. The frames that play between two stops do not count."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._position: object = None
        self._before: dict[str, Any] = {}
        self._now: dict[str, Any] = {}

    def previous(self, name: str, value: Value) -> Value | None:
        """Record a value, and give the one that had its name at the previous stop, if any."""
        session = self._session
        if session.playing or session.busy:
            return None
        if self._position != (position := (session.frame, session.offset)):
            self._position, self._before, self._now = position, self._now, {}
        self._now[name] = value
        return self._before.get(name)

    def changed(self, name: str, values: Mapping[Key, Value]) -> dict[Key, Value]:
        """Record values, and give the earlier value of each one that has changed."""
        before = self.previous(name, values) or {}
        return {key: old for key, old in before.items() if values.get(key, old) != old}
