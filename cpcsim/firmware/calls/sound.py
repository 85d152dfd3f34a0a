"""The sound manager's calls."""

from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers, signed
from cpcsim.firmware.sound import envelope_ticks

_AMPLITUDE_ENVELOPES, _TONE_ENVELOPES = 0xB2A6, 0xB396  # where a 6128 would keep envelope 0
_ENVELOPE_BYTES = 16
_ALL_CHANNELS = 7
_HARDWARE_SECTION = 0x80


@routine(0xBCA7, time=2000)
def reset(firmware: Packs, r: Registers) -> None:
    firmware.sound.reset()
    firmware.sound_events.clear()


@routine(0xBCAA, time=450)
def queue(firmware: Packs, r: Registers) -> None:
    flags, envelope = firmware.read(r.hl, 2)
    for channel in (1, 2, 4):
        if flags & channel:
            firmware.sound_events.pop(channel, None)
    r.carry = firmware.sound.add(flags, signed(firmware.read_word(r.hl + 7)), envelope & 15)


def _first_channel(flags: int) -> int:
    return flags & -flags & _ALL_CHANNELS


@routine(0xBCAD, time=50)
def check(firmware: Packs, r: Registers) -> None:
    if channel := _first_channel(r.a):
        firmware.sound_events.pop(channel, None)
        r.a = firmware.sound.status(channel)


@routine(0xBCB0, time=50)
def arm_event(firmware: Packs, r: Registers) -> None:
    if channel := _first_channel(r.a):
        firmware.sound_events[channel] = r.hl


@routine(0xBCB3, time=80)
def release(firmware: Packs, r: Registers) -> None:
    firmware.sound.release(r.a)


@routine(0xBCB6)
def hold(firmware: Packs, r: Registers) -> None:
    r.carry = firmware.sound.pause()


@routine(0xBCB9)
def resume(firmware: Packs, r: Registers) -> None:
    firmware.sound.resume()


def _find_envelope(table: int, r: Registers) -> None:
    r.carry = 1 <= r.a <= 15
    if r.carry:
        r.hl, r.bc = table + _ENVELOPE_BYTES * r.a, _ENVELOPE_BYTES


def _set_envelope(firmware: Packs, table: int, r: Registers) -> bytes:
    data, end = firmware.read(r.hl, _ENVELOPE_BYTES), r.hl + _ENVELOPE_BYTES
    _find_envelope(table, r)
    if r.carry:
        firmware.write(r.hl, data)
        r.hl = end
    return data


@routine(0xBCBC, time=130)
def ampl_envelope(firmware: Packs, r: Registers) -> None:
    data = _set_envelope(firmware, _AMPLITUDE_ENVELOPES, r)
    sections = [data[start : start + 3] for start in range(1, _ENVELOPE_BYTES, 3)][: data[0]]
    if r.carry:
        timed = [section for section in sections if section[0] < _HARDWARE_SECTION]
        firmware.sound.envelopes[r.a] = envelope_ticks(timed)


routine(0xBCBF, time=130)(lambda firmware, r: _set_envelope(firmware, _TONE_ENVELOPES, r))
routine(0xBCC2)(lambda _, r: _find_envelope(_AMPLITUDE_ENVELOPES, r))
routine(0xBCC5)(lambda _, r: _find_envelope(_TONE_ENVELOPES, r))
