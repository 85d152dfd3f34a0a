"""Writing C: a source file with its header, and the forms that go into them."""

import textwrap
from collections.abc import Iterable, Sequence

import numpy as np

from scenarios.exporters.folder import SourceFile
from scenarios.exporters.gba import lz77

COMMENT = "/* {} */"
LINE_WIDTH = 100
_TYPES = {2: ("unsigned short", 12), 4: ("unsigned int", 8)}  # with how many go on a line


class CUnit:
    """A C file and its header. `header` and `source` are lists of paragraphs."""

    def __init__(self, name: str, about: str, *includes: str) -> None:
        self._name, self._about, self._includes = name, about, includes
        self.header: list[str] = []
        self.source: list[str] = []
        #: How many more bytes of data may be compressed, or None if that is not wanted.
        self.room_to_unpack: int | None = None
        self.packed: dict[str, str] = {}  # the declaration that each array is unpacked into
        self.too_large: list[str] = []

    def define(self, name: str, value: object) -> None:
        self.header.append(f"#define {name} {value}")

    def data(self, name: str, data: bytes, width: int, *, raw: bool = False) -> None:
        """An aligned array and its length in bytes, as grit writes them. `raw` is never packed."""
        kind, per_line = _TYPES[width]
        if self.room_to_unpack is not None and not raw:
            if len(data) > self.room_to_unpack:
                self.too_large.append(name)
            else:
                self.room_to_unpack -= len(data)
                self.packed[name] = f"{kind} {name}[{len(data) // width}]"
                self.define(f"{name}Len", len(data))
                self.data(f"{name}Lz", lz77.compress(data), 4, raw=True)
                return
        values = [f"0x{word:0{2 * width}X}" for word in np.frombuffer(data, f"<u{width}").tolist()]
        rows = (",".join(values[at : at + per_line]) for at in range(0, len(values), per_line))
        self.define(f"{name}Len", len(data))
        declaration = f"const {kind} {name}[{len(values)}]"
        self.header.append(f"extern {declaration};")
        self.source.append(f"{declaration} __attribute__((aligned(4))) = {table(rows)};")

    def public(self, declaration: str, value: str) -> None:
        self.header.append(f"extern {declaration};")
        self.source.append(f"{declaration} = {value};")

    def private(self, declaration: str, value: str) -> None:
        self.source.append(f"static {declaration} = {value};")

    def function(self, signature: str, about: str, lines: Iterable[str]) -> None:
        self.header.append(f"\n{COMMENT.format(about)}\n{signature};")
        self.source.append("\n".join(block(signature, lines)))

    def private_function(self, signature: str, lines: Iterable[str]) -> None:
        self.source.append("\n".join(block(f"static {signature}", lines)))

    def files(self) -> list[SourceFile]:
        guard = f"BEAMSTEP_{self._name.upper()}_H"
        header = [
            COMMENT.format(self._about),
            f"#ifndef {guard}\n#define {guard}",
            *(f'#include "{include}"' for include in self._includes),
            '\n#ifdef __cplusplus\nextern "C" {\n#endif',
            *self.header,
            "\n#ifdef __cplusplus\n}\n#endif\n#endif\n",
        ]
        source = "\n\n".join([f'#include "{self._name}.h"', *self.source]) + "\n"
        return [
            SourceFile(f"{self._name}.h", "\n".join(header), COMMENT),
            SourceFile(f"{self._name}.c", source, COMMENT),
        ]


def block(head: str, lines: Iterable[str]) -> list[str]:
    return [f"{head} {{", *(f"    {line}".rstrip() for line in lines), "}"]


def when(condition: str, body: Iterable[str]) -> list[str]:
    """An `if` statement, or nothing if its body is empty."""
    lines = list(body)
    return block(f"if ({condition})", lines) if lines else []


def table(rows: Iterable[str]) -> str:
    """An initialiser with a line for each row."""
    return "{\n" + textwrap.indent("".join(f"{row},\n" for row in rows), "    ") + "}"


def braces(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def filled(values: Sequence[object]) -> str:
    """An initialiser with as many values on each line as fit."""
    rows = [""]
    for value in map(str, values):
        if len(rows[-1]) + len(value) > LINE_WIDTH - 20:
            rows.append("")
        rows[-1] += f", {value}" if rows[-1] else value
    return table(rows) if len(rows) > 1 else braces(values)


def fields(**values: object) -> str:
    """A structure's initialiser. C makes the fields that are left out zero."""
    given = {key: value for key, value in values.items() if value and value != "0"}
    named = [f".{key} = {'true' if value is True else value}" for key, value in given.items()]
    return filled(named or [f".{next(iter(values))} = 0"])


def number(value: float) -> str:
    """A `BsNumber` constant."""
    if value != int(value):
        return f"BS_REAL({float(value)!r})"
    return {0: "0", 1: "BS_ONE"}.get(int(value), f"BS_INT({int(value)})")


def vector(point: Sequence[float]) -> str | None:
    """A `BsVector`'s initialiser, or None if it is zero."""
    return braces(map(number, point)) if any(point) else None


def transform(angle: float, scale: Sequence[float]) -> str:
    """A `BsTransform`'s initialiser."""
    return fields(angle=number(angle), scale=vector(scale))
