"""Lists a program that a CPC saved in its own tokenised form."""

import contextlib
import io
from pathlib import Path

from beamcore.errors import InputError
from cpcsim.basic.keywords import FUNCTION_BYTES, STATEMENT_BYTES
from cpcsim.basic.numbers import HIGHEST
from cpcsim.reals import real_from_bytes

_COLON, _QUOTE, _BAR, _FUNCTION = 0x01, 0x22, 0x7C, 0xFF
_SUFFIXES = {0x02: "%", 0x03: "$", 0x04: "!", 0x0B: "", 0x0C: "", 0x0D: ""}
_DIGITS = range(0x0E, 0x19)
_REAL = 0x1F
_NO_NAME = b"\x80"
_INTEGERS = {0x19: (1, "{}"), 0x1A: (2, "{}"), 0x1B: (2, "&X{:b}"), 0x1C: (2, "&{:X}")}
_INTEGERS[0x1E] = (2, "{}")  # a line number
_HEADER_BYTES = 4  # a line's length and number


def listing(data: bytes, path: Path | str) -> list[str]:
    """The numbered lines of text."""
    lines, start = [], 0
    while length := int.from_bytes(data[start : start + 2], "little"):
        number = int.from_bytes(data[start + 2 : start + _HEADER_BYTES], "little")
        try:
            if length <= _HEADER_BYTES or start + length > len(data):
                raise EOFError
            reader = _Reader(data[start + _HEADER_BYTES : start + length - 1])
            lines.append(f"{number} {_line(reader)}")
        except (EOFError, KeyError):
            cause, fix = "this tokenised line is damaged", "Save the program again."
            raise InputError(cause, file=path, place=f"line {number}", fix=fix) from None
        lines += _hidden_lines(reader)
        start += length
    return lines


def _hidden_lines(reader: "_Reader") -> list[str]:
    """A line's length may take in further lines, which LIST then skips but a CPC still runs."""
    lines = []
    with contextlib.suppress(EOFError, KeyError):  # what is hidden need not be BASIC
        while any(reader.exactly(2)):
            number = int.from_bytes(reader.exactly(2), "little")
            lines.append(f"{number} {_line(reader)}")
    return lines


class _Reader(io.BytesIO):
    def exactly(self, count: int) -> bytes:
        if len(data := self.read(count)) < count:
            raise EOFError
        return data

    def name(self) -> str:
        """Characters up to one with its top bit set."""
        text = ""
        while (byte := self.exactly(1)[0]) < 0x80:
            text += chr(byte)
        return text + chr(byte & 0x7F)

    def data(self) -> str:
        """The text of a DATA statement, with the colon that ends it."""
        text, quoted = "", False
        while byte := self.read(1):
            if byte[0] == _COLON and not quoted:
                return text + ":"
            quoted ^= byte[0] == _QUOTE
            text += chr(byte[0])
        return text

    def until(self, stop: int) -> str:
        text = ""
        while (byte := self.read(1)) and byte[0] != stop:
            text += chr(byte[0])
        return text


def _line(reader: _Reader) -> str:
    """The text up to the zero that ends a line."""
    text = ""
    while any(byte := reader.read(1)):
        word = _word(byte[0], reader)
        if word in ("ELSE", "'"):
            text = text.removesuffix(":")  # the CPC adds this colon, and hides it
        if word[0].isalnum() and text[-1:].isalnum() and byte[0] not in range(0x20, 0x80):
            text += " "
        text += word
        if word in ("REM", "'"):
            return text + _apart(word, reader.until(0))
        if word == "DATA":
            text += _apart(word, reader.data())
    return text


def _apart(keyword: str, text: str) -> str:
    """Packed programs leave out the space that keeps text from joining its keyword."""
    return " " + text if keyword.isalpha() and (text[:1].isalnum() or text[:1] == ".") else text


def _word(byte: int, reader: _Reader) -> str:
    if byte == _COLON:
        return ":"
    if byte in _SUFFIXES:
        reader.exactly(2)  # where the variable was when the program last ran
        return reader.name() + _SUFFIXES[byte]
    if byte in _DIGITS:
        return str(_DIGITS.index(byte))
    if byte in _INTEGERS:
        size, form = _INTEGERS[byte]
        return form.format(int.from_bytes(reader.exactly(size), "little"))
    if byte == _REAL:
        value = real_from_bytes(reader.exactly(5))
        text = repr(value).upper()
        return text.removesuffix(".0") if value > HIGHEST else text  # 1.0 must stay a real
    if byte == _QUOTE:
        return f'"{reader.until(_QUOTE)}"'
    if byte == _BAR:
        return "|" if reader.exactly(1) == _NO_NAME else "|" + reader.name()
    if byte == _FUNCTION:
        return FUNCTION_BYTES[reader.exactly(1)[0]]
    return chr(byte) if 0x20 <= byte < 0x80 else STATEMENT_BYTES[byte]
