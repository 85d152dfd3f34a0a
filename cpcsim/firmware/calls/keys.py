"""The key manager's calls."""

from cpcsim.firmware.jump_block import WAIT, routine
from cpcsim.firmware.keyboard import KEY_NUMBERS, TOKENS
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers

_SMALLEST_EXPANSION_BUFFER = 49


@routine(0xBB00, time=2500)
def initialise(firmware: Packs, r: Registers) -> None:
    reset(firmware, r)
    firmware.keyboard.reset()
    firmware.keyboard.repeat_frames, firmware.keyboard.locks = (30, 2), 0


@routine(0xBB03, time=600)
def reset(firmware: Packs, r: Registers) -> None:
    firmware.restore_entries(0xBDEE, 0xBDF1)
    flush(firmware, r)


@routine(0xBD3D, time=70)
def flush(firmware: Packs, r: Registers) -> None:
    firmware.keyboard.flush()


def _give(character: str, r: Registers) -> None:
    r.carry = bool(character)
    if character:
        r.a = ord(character)


@routine(0xBB09, time=80)
def read_char(firmware: Packs, r: Registers) -> None:
    _give(firmware.keyboard.take(), r)


@routine(0xBB1B)
def read_key(firmware: Packs, r: Registers) -> None:
    _give(firmware.keyboard.take_key(), r)


@routine(0xBB06, time=100)
def wait_char(firmware: Packs, r: Registers) -> str | None:
    read_char(firmware, r)
    return None if r.carry else WAIT


@routine(0xBB18, time=100)
def wait_key(firmware: Packs, r: Registers) -> str | None:
    read_key(firmware, r)
    return None if r.carry else WAIT


@routine(0xBB0F, time=200)
def set_expand(firmware: Packs, r: Registers) -> None:
    text = firmware.read(r.hl, r.c).decode("latin-1")
    r.carry = r.b | 0x80 in TOKENS and firmware.keyboard.set_expansion(r.b | 0x80, text)


@routine(0xBB12, time=100)
def get_expand(firmware: Packs, r: Registers) -> None:
    _give(firmware.keyboard.expansions.get(r.a | 0x80, "")[r.l : r.l + 1], r)


@routine(0xBB15, time=600)
def exp_buffer(firmware: Packs, r: Registers) -> None:
    """The strings go back to their defaults, but stay outside the buffer that is given."""
    r.carry = r.hl >= _SMALLEST_EXPANSION_BUFFER
    if r.carry:
        firmware.keyboard.reset_expansions()


def _table_calls(set_entry: int, table: int) -> None:
    """Register the calls that set and get what a key gives alone, with Shift or with Control."""

    @routine(set_entry)
    def set_code(firmware: Packs, r: Registers) -> None:
        if r.a < len(KEY_NUMBERS):
            firmware.keyboard.tables[table][r.a] = r.b

    @routine(set_entry + 3)
    def get_code(firmware: Packs, r: Registers) -> None:
        r.a = firmware.keyboard.tables[table][r.a % len(KEY_NUMBERS)]


for _table, _entry in enumerate((0xBB27, 0xBB2D, 0xBB33)):
    _table_calls(_entry, _table)


@routine(0xBB39, time=80)
def set_repeat(firmware: Packs, r: Registers) -> None:
    if r.a < len(KEY_NUMBERS):
        firmware.keyboard.repeats[r.a] = bool(r.b)


@routine(0xBB3C, time=50)
def get_repeat(firmware: Packs, r: Registers) -> None:
    r.carry, r.zero = False, not firmware.keyboard.repeats[r.a % len(KEY_NUMBERS)]


@routine(0xBB0C, time=0)
def char_return(firmware: Packs, r: Registers) -> None:
    firmware.keyboard.put_back(chr(r.a))


@routine(0xBB1E, time=60)
def test_key(firmware: Packs, r: Registers) -> None:
    keyboard = firmware.keyboard
    state = keyboard.state(r.a) if r.a < len(KEY_NUMBERS) else -1
    r.c, r.carry, r.zero = keyboard.modifiers(), False, state < 0
    r.a = 0 if state < 0 else 1 << r.a % 8


@routine(0xBB21, time=0)
def get_state(firmware: Packs, r: Registers) -> None:
    r.hl = firmware.keyboard.locks


@routine(0xBD3A, time=0)
def set_locks(firmware: Packs, r: Registers) -> None:
    firmware.keyboard.locks = r.hl


@routine(0xBB24)
def get_joystick(firmware: Packs, r: Registers) -> None:
    r.a = r.h = firmware.keyboard.joystick(0)
    r.l = firmware.keyboard.joystick(1)
    r.carry, r.zero = False, not r.a


@routine(0xBB3F, time=0)
def set_delay(firmware: Packs, r: Registers) -> None:
    firmware.keyboard.repeat_frames = r.h or 256, r.l or 256


@routine(0xBB42, time=0)
def get_delay(firmware: Packs, r: Registers) -> None:
    r.h, r.l = firmware.keyboard.repeat_frames


@routine(0xBB45, 0xBB48, 0xBB4B, 0xBDEE, time=100)
def break_key(firmware: Packs, r: Registers) -> None:
    """Escape is an ordinary key to machine code: there is no break event to arm or disarm."""
