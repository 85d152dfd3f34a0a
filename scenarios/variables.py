"""A program's variables by name, as `[[expect]]` and `Run.vars` read them."""

from typing import Any

from beamcore.errors import InputError


class UnsetVariableError(InputError):
    """A variable that a running program does not have, or does not have yet."""


class Variables:
    """Those of a run that has no program: there are none."""

    def __getitem__(self, name: str) -> Any:
        raise self._none()

    def __setitem__(self, name: str, value: Any) -> None:
        raise InputError("only a ROM's variables can be set", fix="Set it in the program.")

    def address(self, name: str) -> int | None:
        raise InputError("only a ROM's variables have an address", fix="Run a ROM.")

    def as_stored(self, name: str, value: Any) -> Any:
        """A value as reading the variable would give it. Refuses what can never be read."""
        raise self._none()

    def _none(self) -> InputError:
        fix = 'Add actor = "NAME". Only a ROM or a BASIC program has variables of its own.'
        return InputError('"vars" is about no actor', fix=fix)
