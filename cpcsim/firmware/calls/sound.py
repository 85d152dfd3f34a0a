"""The sound manager's calls."""

import struct

from cpcsim.firmware import sound_envelopes as envelopes
from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers
from cpcsim.firmware.sound_envelopes import ENVELOPE_BYTES, TONE_TABLE, VOLUME_TABLE
from cpcsim.firmware.sound_voice import Note

_NOTE = struct.Struct("<BBBHBBh")
_ALL_CHANNELS = 7


@routine(0xBCA7, time=2000)
def reset(firmware: Packs, r: Registers) -> None:
    firmware.sound.reset()
    firmware.sound_events.clear()


@routine(0xBCAA, time=100)
def queue(firmware: Packs, r: Registers) -> None:
    block = firmware.read(r.hl, _NOTE.size)
    flags, volumes, tones, period, noise, volume, duration = _NOTE.unpack(block)
    for channel in (1, 2, 4):
        if flags & channel:
            firmware.sound_events.pop(channel, None)
    note = Note(flags, period, duration, volume, volumes & 15, tones & 15, noise)
    r.carry = firmware.sound.add(note)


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
    r.carry = r.a in envelopes.NUMBERS
    if r.carry:
        r.hl, r.bc = envelopes.address(table, r.a), ENVELOPE_BYTES


def _set_envelope(firmware: Packs, table: int, r: Registers) -> None:
    data, end = firmware.read(r.hl, ENVELOPE_BYTES), r.hl + ENVELOPE_BYTES
    _find_envelope(table, r)
    if r.carry:
        firmware.sound.define(table, r.a, data)
        r.hl = end


routine(0xBCBC, time=130)(lambda firmware, r: _set_envelope(firmware, VOLUME_TABLE, r))
routine(0xBCBF, time=130)(lambda firmware, r: _set_envelope(firmware, TONE_TABLE, r))
routine(0xBCC2)(lambda _, r: _find_envelope(VOLUME_TABLE, r))
routine(0xBCC5)(lambda _, r: _find_envelope(TONE_TABLE, r))
