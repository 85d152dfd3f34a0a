"""Loading programs, and the save chips as a game drives them."""

import contextlib
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beamcore.errors import InputError
from gbasim import Console
from gbasim.system.cartridge import chips
from gbasim.system.cartridge.loading import EWRAM, MAX_ROM_SIZE, ROM, load_rom, parse_rom

SAVE, EEPROM = 0x0E00_0000, 0x0D00_0000
IDLE = struct.pack("<I", 0xEAFF_FFFE)
GAME = struct.pack("<I", 0xEA00_002E).ljust(0xC0, b"\0") + IDLE  # no logo, and no checksum


def elf(*segments, entry=ROM, machine=40, kind=2):
    """Each segment is a load address and its bytes."""
    fields = kind, machine, 1, entry, 52, 0, 0, 52, 32, len(segments), 40, 0, 0
    data = b"\x7fELF\1\1\1".ljust(16, b"\0") + struct.pack("<2H5I6H", *fields)
    offset = 52 + 32 * len(segments)
    for address, contents in segments:
        size = len(contents)
        data += struct.pack("<8I", 1, offset, 0x0300_0000, address, size, size + 8, 7, 4)
        offset += size
    return data + b"".join(contents for _, contents in segments)


def test_an_elf_is_laid_out_by_its_load_addresses():
    program = parse_rom(elf((ROM + 0xC8, b"FLASH1M_V103"), (ROM, GAME), (EWRAM, b"")))
    assert program == (GAME + bytes(4) + b"FLASH1M_V103", b"", ROM, chips.FLASH_128K)
    assert parse_rom(elf((EWRAM, GAME), entry=EWRAM + 0xC0))[:3] == (b"", GAME, EWRAM + 0xC0)


def test_multiboot_is_told_by_its_name_or_its_pointers(tmp_path):
    (tmp_path / "game.MB").write_bytes(GAME)
    assert load_rom(tmp_path / "game.MB")[1:3] == (GAME, EWRAM + 0xC0)
    multiboot, cartridge = (GAME + struct.pack("<I", base + 0xC1) for base in (EWRAM, ROM))
    assert parse_rom(multiboot).ewram == multiboot
    assert parse_rom(cartridge).ewram == b""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (GAME[:100], "is cut off: it has 100 bytes"),
        (GAME[:3], "not a GBA ROM"),
        (b"version https://git-lfs", "not a GBA ROM"),
        (b"PK\3\4" + bytes(300), "a zip archive"),
        (b"NES\x1a" + bytes(300), "a NES ROM"),
        (bytes(0x104) + b"\xce\xed\x66\x66\xcc\x0d", "a Game Boy ROM"),
        (GAME[:0xC0] + b"\x24\xff\xae\x51" + bytes(152) + b"\x56\xcf", "a Nintendo DS ROM"),
        (elf((ROM, GAME), machine=3), "a program for x86"),
        (elf((ROM, GAME), kind=1), "not a linked program"),
        (elf((0x8000, GAME)), "load at 0x00008000"),
        (elf((ROM, GAME))[:-1], "cut off"),
        (elf((ROM, GAME))[:60], "cut off"),
        (elf(), "no code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(tmp_path, data, cause):
    (tmp_path / "game.gba").write_bytes(data)
    with pytest.raises(InputError, match=rf"game\.gba: .*{cause}"):
        load_rom(tmp_path / "game.gba")


def test_the_largest_rom():
    assert len(parse_rom(GAME.ljust(MAX_ROM_SIZE)).rom) == MAX_ROM_SIZE
    with pytest.raises(InputError, match="at most 33,554,432"):
        parse_rom(GAME.ljust(MAX_ROM_SIZE + 1))


@settings(max_examples=100)
@given(st.dictionaries(st.integers(4, 115), st.integers(0, 255), max_size=6))
def test_a_damaged_elf_loads_or_is_refused(changes):
    data = bytearray(elf((ROM, GAME), (ROM + 0x100, b"data")))
    for offset, value in changes.items():
        data[offset] = value
    with contextlib.suppress(InputError):
        assert 0 < len(parse_rom(bytes(data)).rom or b"in EWRAM") <= MAX_ROM_SIZE


@pytest.fixture
def console(tmp_path):
    def make(name, save=None):
        (tmp_path / "game.gba").write_bytes(GAME + name)
        return Console(tmp_path / "game.gba", save)

    return make


@pytest.mark.parametrize("name", [b"", b"SRAM_V113", b"SRAM_F_V100"])
def test_sram(console, name):
    gba = console(name)
    gba.write(SAVE, 0xFF, 1)
    assert not gba.save_changed
    gba.write(SAVE + 0x8001, 0x42, 1)
    assert gba.save_changed
    assert gba.save == b"\xff\x42".ljust(0x8000, b"\xff")
    assert console(name, gba.save).read(SAVE + 1, 1) == 0x42


def test_saves_that_other_emulators_padded_or_cut(console):
    save = b"abc".ljust(0x8000, b"\xff")
    for data in save[:512], save + bytes(0x8000), save * 2, save + bytes(range(16)):
        assert console(b"", data).save == save
    with pytest.raises(InputError, match="SRAM holds 32,768"):
        console(b"", save + b"more")


def flash(gba, command, at=0x5555):
    for offset, value in (0x5555, 0xAA), (0x2AAA, 0x55), (at, command):
        gba.write(SAVE + offset, value, 1)


@pytest.mark.parametrize(
    ("name", "chip", "banks"),
    [(b"FLASH_V121", 0x1B32, 1), (b"FLASH512_V131", 0x1B32, 1), (b"FLASH1M_V103", 0x1362, 2)],
)
def test_flash(console, name, chip, banks):
    gba, expected = console(name), bytearray(b"\xff" * (banks << 16))
    flash(gba, 0x90)
    assert gba.read(SAVE, 1) | gba.read(SAVE + 1, 1) << 8 == chip
    flash(gba, 0xF0)
    gba.write(SAVE, 1, 1)  # with no command, nothing is written
    assert gba.read(SAVE, 1) == 0xFF
    for bank in range(banks):
        flash(gba, 0xB0)
        gba.write(SAVE, bank, 1)
        for offset in 0xFFF, 0x1000, 0x5555:
            flash(gba, 0xA0)
            gba.write(SAVE + offset, 0xAA + bank, 1)
            assert gba.read(SAVE + offset, 1) == 0xAA + bank
            expected[bank << 16 | offset] = 0xAA + bank
    flash(gba, 0x80)
    flash(gba, 0x30, at=0x1000)
    expected[banks - 1 << 16 | 0x1000] = 0xFF
    flash(gba, 0x10)  # not prepared for
    assert gba.save == expected
    flash(gba, 0x80)
    flash(gba, 0x10)
    assert gba.save == b"\xff" * len(expected)


def transfer(gba, source, destination, count):
    gba.write(0x0400_00D4, source, 4)
    gba.write(0x0400_00D8, destination, 4)
    gba.write(0x0400_00DC, 0x8000_0000 | count, 4)
    gba.step(2000)


def send(gba, bits):
    gba.load(EWRAM, struct.pack(f"<{len(bits)}H", *map(int, bits)))
    transfer(gba, EWRAM, EEPROM, len(bits))


def receive(gba, count):
    transfer(gba, EEPROM, EWRAM, count)
    return "".join(str(byte & 1) for byte in gba.peek(EWRAM, 2 * count)[::2])


@pytest.mark.parametrize(("width", "size"), [(6, 512), (14, 8192)])
def test_eeprom(console, width, size):
    gba, data = console(b"EEPROM_V124"), 0x0123_4567_89AB_CDEF
    last = f"{size // 8 - 1:0{width}b}"
    for block in last, "0" * width:
        send(gba, f"10{block}{data:064b}0")
        assert receive(gba, 1) == "0"  # busy
        gba.step(120_000)
        assert receive(gba, 1) == "1"
    assert gba.save == data.to_bytes(8) + b"\xff" * (size - 16) + data.to_bytes(8)
    gba = console(b"EEPROM_V124", gba.save)
    send(gba, f"11{last}0")
    assert receive(gba, 68)[4:] == f"{data:064b}"


def test_no_clock_answers(console):
    gba = console(b"SIIRTC_V001\0")
    before = gba.read(ROM + 0xC4)
    for offset in 0xC8, 0xC6, 0xC4:
        gba.write(ROM + offset, 5)
    assert gba.read(ROM + 0xC4) == before
