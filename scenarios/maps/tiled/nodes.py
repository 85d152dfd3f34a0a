"""Tiled's XML elements and JSON objects behind one interface, which gives values their types."""

import math
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from beamcore import files
from beamcore.errors import InputError
from scenarios.assets.documents import parse_json
from scenarios.maps.tiled.model import Colour

MAX_MAP_BYTES = 32 << 20
MAX_ELEMENTS = 1 << 19  # XML tags, or JSON objects and lists, in one file
MAX_NOTICES = 64

AGAIN = "Save it again in Tiled."


class Notices:
    """Notices of the unsupported features in a map's files, each given once."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, line: str) -> None:
        if len(self.lines) < MAX_NOTICES and line not in self.lines:
            self.lines.append(line)
            if len(self.lines) == MAX_NOTICES:
                self.lines.append("any further notices about the map are left out")


@dataclass(frozen=True)
class Node:
    """An XML element or a JSON object, and its file. A value with no default is required."""

    raw: Any
    path: Path

    @property
    def is_xml(self) -> bool:
        return not isinstance(self.raw, dict)

    @property
    def values(self) -> dict[str, Any]:
        """Its attributes, or its keys."""
        return self.raw.attrib if self.is_xml else self.raw

    @property
    def kind(self) -> str:
        """Its XML tag, or what that would be."""
        kind = self.raw.tag if self.is_xml else self.text("type", "")
        return "layer" if kind == "tilelayer" else kind

    def names(self) -> list[str]:
        """The names of all its attributes, elements or keys."""
        return [*self.values, *(child.tag for child in self.raw)] if self.is_xml else [*self.raw]

    def children(self, key: str, *tags: str) -> list["Node"]:
        """What JSON lists under `key`, and XML in elements with these tags."""
        if self.is_xml:
            return [Node(child, self.path) for child in self.raw if child.tag in tags]
        return [Node(dict(raw), self.path) for raw in self.raw.get(key) or []]

    def child(self, name: str) -> "Node | None":
        """The element or JSON object of this name."""
        raw = self.raw.find(name) if self.is_xml else self.raw.get(name)
        return None if raw is None else Node(raw if self.is_xml else dict(raw), self.path)

    def text(self, key: str, default: str | None = None) -> str:
        value = self._value(key, default)
        if isinstance(value, list | dict):
            raise _wrong(key, value, "text")
        return str(value)

    def number(self, key: str, default: float | None = None) -> float:
        return finite(self._value(key, default), key)

    def whole(self, key: str, default: int | None = None) -> int:
        return round(self.number(key, default))

    def flag(self, key: str, default: bool = False) -> bool:
        word = self.text(key, str(default)).lower()
        if word not in ("0", "1", "false", "true"):
            raise _wrong(key, word, "0 or 1")
        return word in ("1", "true")

    def colour(self, key: str) -> Colour | None:
        return parse_colour(self.text(key, ""), key)

    def _value(self, key: str, default: object) -> Any:
        value = self.values.get(key)
        if value is None and default is None:
            raise KeyError(key)
        return default if value is None else value


def finite(value: Any, name: str) -> float:
    """The number that the attribute `name` holds."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise _wrong(name, value, "a number")
    return number


def parse_colour(text: str, name: str) -> Colour | None:
    """#RRGGBB or #AARRGGBB, with or without the #. An unset colour is empty."""
    try:
        channels = bytes.fromhex(text.removeprefix("#"))
    except ValueError:
        channels = b""
    if len(channels) in (3, 4):
        return Colour(*channels[-3:], *channels[:-3])
    if text:
        raise _wrong(name, text, "a colour such as #ff8000")
    return None


def _wrong(name: str, value: object, wanted: str) -> InputError:
    return InputError(f'"{name}" is "{value!s:.60}", which is not {wanted}', fix=AGAIN)


def linked(owner: Path, written: str, notices: Notices) -> Path:
    """The file that `owner` names; or, if the map has moved, the one of that name beside it."""
    name = PureWindowsPath(written).name
    try:
        return files.locate(owner.parent, written)
    except InputError as error:
        missing = InputError(f'it needs "{written}", but {error.cause}', fix=error.fix)
    try:
        path = files.locate(owner.parent, name)
    except InputError:
        raise missing from None
    notices.add(f'"{written}" is not there, so the "{name}" beside {owner.name} is used')
    return path


def read_node(path: Path) -> Node:
    """A map, a tileset or a template, in either form whatever its name."""
    text = files.read_text(path, MAX_MAP_BYTES)
    if (count := sum(map(text.count, "<{["))) > MAX_ELEMENTS:  # before each becomes an object
        cause = f"it has {count:,} elements, and the limit is {MAX_ELEMENTS:,}"
        raise InputError(cause, file=path, fix="Set the tile layer format to CSV or Base64.")
    body = text.lstrip()
    if body.startswith("{"):
        return Node(parse_json(text, path), path)
    if not body.startswith("<"):
        cause = "this is not a Tiled file in XML or JSON"
        raise InputError(cause, file=path, fix="In Tiled, save it as TMX or JSON.")
    try:
        return Node(ElementTree.fromstring(body), path)
    except ElementTree.ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(body))
        cause = f"the XML is broken or cut off ({ErrorString(error.code)})"
        raise InputError(cause, file=path, place=f"line {line}", fix="Save it again.") from None
