"""Reads JSON that other programs wrote, and reports any malformed content as an InputError."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from beamcore import files
from beamcore.errors import InputError

_WRONG_SHAPE = (TypeError, ValueError, AttributeError, IndexError, ArithmeticError, RuntimeError)
_AGAIN = "Save or export it again."


class RepeatedKeys(dict[str, Any]):
    """A JSON object that has a key more than once. `pairs` keeps every value."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read_json(path: Path) -> dict[str, Any]:
    """A file that holds one JSON object."""
    return parse_json(files.read_text(path), path)


def parse_json(text: str, path: Path) -> dict[str, Any]:
    """The JSON object in `text`, which came from `path`."""

    def build(pairs: list[tuple[str, Any]]) -> Any:
        built = dict(pairs)
        return RepeatedKeys(pairs) if len(built) < len(pairs) else built

    with expecting("JSON", path):
        try:
            document = json.loads(text, object_pairs_hook=build)
        except json.JSONDecodeError as error:
            cause = f"the JSON is broken or cut off ({error.msg})"
            raise InputError(cause, file=path, place=f"line {error.lineno}", fix=_AGAIN) from None
    if not isinstance(document, dict):
        raise InputError("the JSON is not an object in { }", file=path, fix=_AGAIN)
    return document


@contextlib.contextmanager
def expecting(kind: str, path: Path, place: str = "") -> Iterator[None]:
    """Report a missing key or a value of the wrong type in the block as a fault of the file."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.place = path, error.place or place
        raise
    except KeyError as error:
        cause = f'"{error.args[0]}" is missing, which {kind} needs'
        raise InputError(cause, file=path, place=place, fix=_AGAIN) from None
    except _WRONG_SHAPE as error:
        cause = f"a value is wrong for {kind} ({str(error)[:200]})"
        raise InputError(cause, file=path, place=place, fix=_AGAIN) from None
