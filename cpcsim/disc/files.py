"""A file's contents: AMSDOS's 128-byte header, and the scrambling of SAVE ,P."""

import itertools
import struct
from typing import NamedTuple

from beamcore import kinds
from cpcsim.disc.names import Name

BASIC, BINARY, TEXT = "BASIC", "binary", "text"
RECORD_BYTES = 128  # CP/M's unit of length, and the header's size
END_OF_TEXT = b"\x1a"
MAX_LENGTH = 0xFFFF  # of a file with a header
BASIC_START = 0x170

# The type byte: bit 0 is protection, and bits 1-3 are BASIC, binary, screen or text.
_PROTECTED, _KIND_BITS = 0x01, 0x0E
_TYPES = {BASIC: 0x00, BINARY: 0x02, TEXT: 0x16}
_KINDS = {byte & _KIND_BITS: kind for kind, byte in _TYPES.items()}
# The name, type, load address, "first block" flag, length, entry address and length again.
_FIELDS = struct.Struct("<12s6xB2xHBHH36xHx")
_CHECKSUM = slice(_FIELDS.size, _FIELDS.size + 2)
# Each record of a protected file is XORed with two repeating keys.
_KEYS = bytes.fromhex("e29ddb1a422939c6b3c690458a"), bytes.fromhex("49b136f02e1e062a2819ea")
_MASK = bytes(_KEYS[0][at % 13] ^ _KEYS[1][at % 11] for at in range(RECORD_BYTES))


class DiscFile(NamedTuple):
    """A file without its header. A binary loads at `address`, and RUN jumps to `entry`."""

    name: str
    kind: str
    data: bytes
    address: int = 0
    protected: bool = False
    entry: int = 0

    @classmethod
    def parse(cls, name: str, content: bytes) -> "DiscFile":
        if not has_header(content):
            if kinds.TOKENISED.matches(content):
                return cls(name, BASIC, content, BASIC_START)
            return cls(name, TEXT, content.partition(END_OF_TEXT)[0])
        _, type_byte, address, _, length, entry, real_length = _FIELDS.unpack_from(content)
        data = content[RECORD_BYTES:][: length or real_length]
        kind = _KINDS.get(type_byte & _KIND_BITS, BINARY)
        protected = bool(type_byte & _PROTECTED)
        if protected:
            data = _scrambled(data)
        if kind == TEXT:
            data = data.partition(END_OF_TEXT)[0]
        return cls(name, kind, data, address, protected, entry)

    @classmethod
    def of_type(
        cls, name: str, type_byte: int, data: bytes, address: int, entry: int
    ) -> "DiscFile":
        kind = _KINDS.get(type_byte & _KIND_BITS, BINARY)
        return cls(name, kind, data, address, bool(type_byte & _PROTECTED), entry)

    @property
    def type_byte(self) -> int:
        return _TYPES[self.kind] | self.protected

    def header(self, name: Name) -> bytes:
        length = min(len(self.data), MAX_LENGTH)
        address = self.address or (BASIC_START if self.kind == BASIC else 0)
        fields = _FIELDS.pack(
            name.to_bytes(), self.type_byte, address, 0xFF, length, self.entry, length
        )
        return (fields + sum(fields).to_bytes(2, "little")).ljust(RECORD_BYTES, b"\0")

    def to_bytes(self, name: Name) -> bytes:
        """As it is stored on a disc, where text has no header."""
        if self.kind == TEXT:
            return self.data
        return self.header(name) + (_scrambled(self.data) if self.protected else self.data)


def has_header(content: bytes) -> bool:
    """A file starts with a header if its first 67 bytes are followed by their sum."""
    stated = int.from_bytes(content[_CHECKSUM], "little")
    return len(content) >= RECORD_BYTES and 0 < stated == sum(content[: _FIELDS.size])


def _scrambled(data: bytes) -> bytes:
    """It is its own inverse."""
    return bytes(byte ^ mask for byte, mask in zip(data, itertools.cycle(_MASK)))
