"""The registers and OAM with their fields decoded, for an inspector. The layouts are GBATEK's."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from gbasim import registers as reg
from gbasim.clock import WIDTH
from gbasim.machine import Machine
from gbasim.oam import ENTRIES, ONE, SIZES, WORDS_PER_ENTRY, WORDS_PER_MATRIX

Value = bool | int | float | str

BACKGROUNDS = ("BG0", "BG1", "BG2", "BG3")
EFFECTS = ("none", "alpha", "brighten", "darken")
SPRITE_MODES = ("normal", "semi-transparent", "window", "prohibited")
PROHIBITED_SIZE = (8, 8)


@dataclass(frozen=True)
class Register:
    """A register as last written, and its fields by name, lowest bits first."""

    name: str
    address: int
    width: int
    value: int
    fields: dict[str, Value]


@dataclass(frozen=True)
class Sprite:
    """An OAM entry."""

    entry: int
    attributes: tuple[int, int, int]
    hidden: bool
    #: The top left of its box on the screen, which may be negative.
    x: int
    y: int
    #: The size of its picture. With `double_size`, its box is twice that.
    width: int
    height: int
    double_size: bool
    tile: int
    colours: int
    #: The bank of a 16-colour sprite.
    palette: int | None
    priority: int
    #: One of SPRITE_MODES.
    mode: str
    mosaic: bool
    flip_x: bool
    flip_y: bool
    #: An affine sprite's matrix: its number, then PA, PB, PC and PD in 256ths.
    matrix_number: int | None
    matrix: tuple[int, ...] | None

    @property
    def box(self) -> tuple[int, int]:
        """The width and height that it covers on the screen."""
        return self.width << self.double_size, self.height << self.double_size


class _Field(NamedTuple):
    name: str
    low: int
    bits: int = 1
    names: tuple[Value, ...] = (False, True)  # empty for a number
    fixed_point: bool = False

    def decode(self, register: int) -> Value:
        value = (register >> self.low) & ((1 << self.bits) - 1)
        if self.fixed_point:
            return (value - (value >> (self.bits - 1) << self.bits)) / ONE
        return self.names[value] if self.names else value


def _number(name: str, low: int, bits: int) -> _Field:
    return _Field(name, low, bits, ())


def _flags(low: int, *names: str, prefix: str = "") -> list[_Field]:
    return [_Field(prefix + name, low + n) for n, name in enumerate(names)]


def _window_controls(first: str, second: str) -> list[_Field]:
    names = (*BACKGROUNDS, "OBJ", "effects")
    return _flags(0, *names, prefix=f"{first}: ") + _flags(8, *names, prefix=f"{second}: ")


def _layouts() -> dict[str, list[_Field]]:
    targets = (*BACKGROUNDS, "OBJ", "backdrop")
    layouts = {
        "DISPCNT": [
            *(_number("mode", 0, 3), _number("page", 4, 1), _Field("H-blank free", 5)),
            _Field("sprite mapping", 6, names=("2D", "1D")),
            *_flags(7, "forced blank", *BACKGROUNDS, "OBJ", "WIN0", "WIN1", "OBJ window"),
        ],
        "GREENSWAP": [_Field("green swap", 0)],
        "DISPSTAT": [
            *_flags(0, "in V-blank", "in H-blank", "V-count match"),
            *_flags(3, "V-blank IRQ", "H-blank IRQ", "V-count IRQ"),
            _number("line to match", 8, 8),
        ],
        "VCOUNT": [_number("line", 0, 8)],
        "WININ": _window_controls("WIN0", "WIN1"),
        "WINOUT": _window_controls("outside", "OBJ window"),
        "MOSAIC": [
            _Field(name, 4 * n, 4, tuple(range(1, 17)))
            for n, name in enumerate(("BG width", "BG height", "OBJ width", "OBJ height"))
        ],
        "BLDCNT": [
            *_flags(0, *targets, prefix="first: "),
            _Field("effect", 6, 2, EFFECTS),
            *_flags(8, *targets, prefix="second: "),
        ],
        "BLDALPHA": [_number("EVA", 0, 5), _number("EVB", 8, 5)],
        "BLDY": [_number("EVY", 0, 5)],
    }
    for bg in BACKGROUNDS:
        layouts[f"{bg}CNT"] = [
            *(_number("priority", 0, 2), _number("character block", 2, 2), _Field("mosaic", 6)),
            *(_Field("colours", 7, names=(16, 256)), _number("screen block", 8, 5)),
            *(_Field("wrap", 13), _number("size", 14, 2)),
        ]
        layouts[f"{bg}HOFS"] = [_number("x", 0, 9)]
        layouts[f"{bg}VOFS"] = [_number("y", 0, 9)]
    steps = {"PA": "x per pixel", "PB": "x per line", "PC": "y per pixel", "PD": "y per line"}
    for bg in BACKGROUNDS[2:]:
        for suffix, name in steps.items():
            layouts[bg + suffix] = [_Field(name, 0, 16, fixed_point=True)]
        for axis in "XY":
            layouts[bg + axis] = [_Field(axis.lower(), 0, 28, fixed_point=True)]
    for window in ("WIN0", "WIN1"):
        layouts[f"{window}H"] = [_number("right", 0, 8), _number("left", 8, 8)]
        layouts[f"{window}V"] = [_number("bottom", 0, 8), _number("top", 8, 8)]
    return layouts


_LAYOUTS = _layouts()


def describe_registers(machine: Machine) -> list[Register]:
    """Every video register, in the order of their addresses."""
    io, registers = machine.peek(reg.IO, reg.IO_SIZE), []
    for name, (address, width) in reg.NAMED.items():
        value = int.from_bytes(io[address - reg.IO :][:width], "little")
        fields = {field.name: field.decode(value) for field in _LAYOUTS[name]}
        registers.append(Register(name, address, width, value, fields))
    return registers


def describe_sprites(machine: Machine) -> list[Sprite]:
    """All 128 OAM entries, hidden ones too."""
    words = struct.unpack(f"<{reg.OAM_SIZE // 2}h", machine.peek(reg.OAM, reg.OAM_SIZE))
    return [_sprite(words, entry) for entry in range(ENTRIES)]


def _sprite(words: tuple[int, ...], entry: int) -> Sprite:
    attr0, attr1, attr2 = (words[WORDS_PER_ENTRY * entry + n] & 0xFFFF for n in range(3))
    shape, size = attr0 >> reg.ATTR0_SHAPE_SHIFT, attr1 >> reg.ATTR1_SIZE_SHIFT
    width, height = SIZES[shape][size] if shape < len(SIZES) else PROHIBITED_SIZE
    affine, is_8bpp = bool(attr0 & reg.ATTR0_AFFINE), bool(attr0 & reg.ATTR0_256_COLORS)
    double = affine and bool(attr0 & reg.ATTR0_DOUBLE)
    x, y = attr1 & reg.ATTR1_X_MASK, attr0 & reg.ATTR0_Y_MASK
    number = (attr1 >> reg.ATTR1_MATRIX_SHIFT) & 31
    matrix = words[WORDS_PER_MATRIX * number + 3 :: WORDS_PER_ENTRY][:4]
    return Sprite(
        entry=entry,
        attributes=(attr0, attr1, attr2),
        hidden=not affine and bool(attr0 & reg.ATTR0_HIDE),
        x=x - 512 if x >= WIDTH else x,
        y=y - 256 if y + (height << double) > 255 else y,
        width=width,
        height=height,
        double_size=double,
        tile=attr2 & reg.ATTR2_TILE_MASK,
        colours=256 if is_8bpp else 16,
        palette=None if is_8bpp else attr2 >> reg.ATTR2_PALETTE_SHIFT,
        priority=(attr2 >> reg.ATTR2_PRIORITY_SHIFT) & 3,
        mode=SPRITE_MODES[(attr0 // reg.ATTR0_BLEND) & 3],
        mosaic=bool(attr0 & reg.ATTR0_MOSAIC),
        flip_x=not affine and bool(attr1 & reg.ATTR1_HFLIP),
        flip_y=not affine and bool(attr1 & reg.ATTR1_VFLIP),
        matrix_number=number if affine else None,
        matrix=matrix if affine else None,
    )
