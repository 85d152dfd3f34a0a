"""A variable's type, from the debugging information that a compiler's -g adds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from elftools.dwarf.enums import ENUM_DW_ATE

Kind = Literal["signed", "unsigned", "float", "bool", "pointer", "array", "struct"]

MAX_DEPTH = 64  # of types within types, which a damaged file may make endless
_OP_ADDR, _OP_PLUS_UCONST = 0x03, 0x23
_ALIASES = {f"DW_TAG_{tag}" for tag in ("typedef", "const_type", "volatile_type", "atomic_type")}
_ALIASES |= {"DW_TAG_restrict_type"}
_POINTERS = {"DW_TAG_pointer_type", "DW_TAG_reference_type"}
_SCOPES = {"DW_TAG_namespace", "DW_TAG_subprogram", "DW_TAG_lexical_block"}
_ENCODINGS: dict[int, Kind] = {
    ENUM_DW_ATE["DW_ATE_signed"]: "signed",
    ENUM_DW_ATE["DW_ATE_signed_char"]: "signed",
    ENUM_DW_ATE["DW_ATE_float"]: "float",
    ENUM_DW_ATE["DW_ATE_boolean"]: "bool",
}


class Member(NamedTuple):
    """`bits` is a bit-field's width, and otherwise 0."""

    type: "Type"
    bit_offset: int
    bits: int = 0


@dataclass
class Type:
    """Its parts are read when asked for, as a struct may point to its own type."""

    kind: Kind
    size: int
    entry: Any = None
    counts: tuple[int, ...] = ()  # of an array, by dimension

    @cached_property
    def target(self) -> "Type | None":
        """An array's element, or what a pointer points to."""
        if len(self.counts) > 1:
            return Type("array", self.size // max(1, self.counts[0]), self.entry, self.counts[1:])
        return _type_of(self.entry)

    @cached_property
    def members(self) -> dict[str, Member]:
        """With those of base classes and of anonymous structs and unions."""
        members: dict[str, Member] = {}
        for child in self.entry.iter_children() if self.kind == "struct" else ():
            stored = child.tag in ("DW_TAG_member", "DW_TAG_inheritance")
            if not stored or _value(child, "declaration") or not (inner := _type_of(child)):
                continue
            start = _bit_offset(child, inner)
            if name := _value(child, "name"):
                members[name.decode(errors="replace")] = Member(
                    inner, start, _value(child, "bit_size", 0)
                )
            else:
                for name, member in inner.members.items():
                    members[name] = member._replace(bit_offset=start + member.bit_offset)
        return members

    @cached_property
    def enumerators(self) -> dict[str, int]:
        if self.entry is None or self.entry.tag != "DW_TAG_enumeration_type":
            return {}
        return {
            _value(child, "name").decode(errors="replace"): _value(child, "const_value")
            for child in self.entry.iter_children()
            if child.tag == "DW_TAG_enumerator"
        }


class DebugInfo:
    """Parsing all of a C++ game's takes minutes, so only units that hold an address are read."""

    def __init__(self, elf: Any) -> None:
        self._dwarf, self._bytes = None, b""
        if elf.has_dwarf_info(strict=True):
            self._dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
            self._bytes = self._dwarf.debug_info_sec.stream.getvalue()

    def type_at(self, address: int) -> Type | None:
        """The type of the variable that starts at an address."""
        location = bytes([_OP_ADDR]) + address.to_bytes(4, "little")
        offset = 0
        while self._dwarf and (offset := self._bytes.find(location, offset)) >= 0:
            unit = self._dwarf.get_CU_containing(offset)
            for variable in _variables(unit.get_top_DIE()):
                here = _value(variable, "location") == list(location)
                if here and (found := _type_of(variable)) and found.size:
                    return found
            offset = max(offset + 1, unit.cu_offset + unit.size)
        return None


def _variables(scope: Any) -> Iterator[Any]:
    for child in scope.iter_children():
        if child.tag == "DW_TAG_variable":
            yield child
        elif child.tag in _SCOPES:
            yield from _variables(child)


def _value(entry: Any, name: str, default: Any = None) -> Any:
    attribute = entry.attributes.get(f"DW_AT_{name}")
    return default if attribute is None else attribute.value


def _type_of(entry: Any) -> Type | None:
    """The type that an entry has or refers to, past typedefs and qualifiers. None for void."""
    for _ in range(MAX_DEPTH):
        links = ("DW_AT_type", "DW_AT_specification", "DW_AT_abstract_origin")
        if not (link := next((link for link in links if link in entry.attributes), None)):
            break
        entry = entry.get_DIE_from_attribute(link)
        if link == "DW_AT_type" and entry.tag not in _ALIASES:
            return _describe(entry)
    return None


def _describe(entry: Any) -> Type:
    size = _value(entry, "byte_size", 0)
    if entry.tag in _POINTERS:
        return Type("pointer", 4, entry)
    if entry.tag == "DW_TAG_array_type":
        counts = tuple(map(_count, entry.iter_children()))
        size = element.size if (element := _type_of(entry)) else 0
        for count in counts:
            size *= count
        return Type("array", size, entry, counts)
    if entry.tag == "DW_TAG_enumeration_type" and (stored := _type_of(entry)):
        return Type(stored.kind, size, entry)
    if entry.tag in ("DW_TAG_base_type", "DW_TAG_enumeration_type"):
        return Type(_ENCODINGS.get(_value(entry, "encoding"), "unsigned"), size, entry)
    return Type("struct", size, entry)


def _count(subrange: Any) -> int:
    return _value(subrange, "count", _value(subrange, "upper_bound", -1) + 1)


def _bit_offset(member: Any, stored: Type) -> int:
    place = _value(member, "data_member_location", 0)
    if isinstance(place, list):  # DWARF 2 has an expression, with the offset in 7-bit groups
        if place[0] != _OP_PLUS_UCONST:
            return 0
        place = sum((byte & 0x7F) << 7 * n for n, byte in enumerate(place[1:]))
    if (from_top := _value(member, "bit_offset")) is not None:  # before DWARF 5
        unit = 8 * _value(member, "byte_size", stored.size)
        return 8 * place + unit - from_top - _value(member, "bit_size", 0)
    return _value(member, "data_bit_offset", 8 * place)
