"""One channel's note as it plays: what the firmware writes to the sound chip, tick by tick."""

from typing import NamedTuple

from cpcsim.firmware import sound_envelopes as envelopes
from cpcsim.firmware.sound_envelopes import Envelope
from cpcsim.hardware import PSG
from cpcsim.machine import Machine

_NOISE_PERIOD, _MIXER, _VOLUMES, _ENVELOPE_PERIOD, _ENVELOPE_SHAPE = 6, 7, 8, 11, 13
_ALL_OFF = 0x3F  # in the mixer, a set bit turns a channel's tone (0-2) or noise (3-5) off
_NOISE_SHIFT = 3
_MAX_VOLUME, _FOLLOW_ENVELOPE = 15, 16
_MAX_PERIOD = 0xFFF


class Note(NamedTuple):
    """SOUND's arguments, with its defaults."""

    flags: int
    period: int
    duration: int = 20  # in ticks; 0 is one run of the volume envelope, and -n is n runs
    volume: int = 12
    volume_envelope: int = 0
    tone_envelope: int = 0
    noise: int = 0


class Chip:
    """Gathers writes to the sound chip, to give the machine many at once."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._writes: list[tuple[int, int, int]] = []
        #: The cycle at which the next writes land.
        self.cycle = machine.cycle
        #: The firmware's copy of the mixer, which a program's own writes do not change.
        self.mixer = _ALL_OFF

    def write(self, register: int, value: int) -> None:
        self._writes.append((self.cycle, register, value))

    def write_word(self, register: int, value: int) -> None:
        self.write(register, value & 0xFF)
        self.write(register + 1, value >> 8)

    def send(self) -> None:
        if self._writes:
            now = self._machine.cycle
            rows = [(max(at - now, 0), target, value, PSG) for at, target, value in self._writes]
            self._machine.schedule(rows)
            self._writes.clear()


class Voice:
    """The registers of channel A, B or C (0 to 2), driven by a note and its envelopes."""

    def __init__(self, chip: Chip, ram: memoryview, number: int) -> None:
        self._chip, self._ram, self._number = chip, ram, number
        self._period = self._volume = 0
        self._ticks = 0  # left to play, or 0 if the volume envelope ends the note
        self._volumes = Envelope(ram, envelopes.VOLUME_TABLE, 0)
        self._tones = Envelope(ram, envelopes.TONE_TABLE, 0)

    def start(self, note: Note) -> None:
        self._period, self._volume = note.period & _MAX_PERIOD, note.volume & _MAX_VOLUME
        self._ticks, runs = max(note.duration, 0), max(-note.duration, 1)
        self._volumes = Envelope(self._ram, envelopes.VOLUME_TABLE, note.volume_envelope, runs)
        self._tones = Envelope(self._ram, envelopes.TONE_TABLE, note.tone_envelope)
        has_tone = bool(note.period or note.tone_envelope)
        if has_tone:
            self._chip.write_word(2 * self._number, self._period)
        if note.tone_envelope:
            self._step_tone()
        if note.noise:
            self._chip.write(_NOISE_PERIOD, note.noise)
        self._mix(tone=has_tone, noise=bool(note.noise))
        if note.volume_envelope and self._volumes.is_defined:
            self._step_volume()
        else:
            self._ticks = self._ticks or runs * envelopes.STEADY_TICKS
            self.unmute()

    def tick(self) -> bool:
        """Play on for a hundredth of a second. False if that ends the note."""
        tones, volumes = self._tones, self._volumes
        if tones.wait:
            tones.wait -= 1
            if not tones.wait:
                self._step_tone()
        if self._ticks:
            self._ticks -= 1
            if not self._ticks:
                return False
        if volumes.wait:
            volumes.wait -= 1
            if not volumes.wait:
                self._step_volume()
        return bool(self._ticks or volumes.wait)

    def mute(self) -> None:
        self._chip.write(_VOLUMES + self._number, 0)

    def unmute(self) -> None:
        self._chip.write(_VOLUMES + self._number, self._volume)

    def stop(self) -> None:
        self._mix(tone=False, noise=False)
        self.mute()

    def reset(self) -> None:
        """Silence the channel, and turn the whole mixer off, whoever turned it on."""
        self.mute()
        self._chip.mixer = _ALL_OFF
        self._chip.write(_MIXER, _ALL_OFF)

    def _mix(self, *, tone: bool, noise: bool) -> None:
        chip = self._chip
        both, wanted = 1 | 1 << _NOISE_SHIFT, tone | noise << _NOISE_SHIFT
        mixer = (chip.mixer | both << self._number) & ~(wanted << self._number)
        if mixer != chip.mixer:
            self.mute()
            chip.mixer = mixer
            chip.write(_MIXER, mixer)

    def _step_tone(self) -> None:
        if section := self._tones.step():
            count, size, pause = section
            if count >= envelopes.ABSOLUTE:
                self._period = (count << 8 | size) & _MAX_PERIOD
            else:
                self._period = self._period + (size ^ 0x80) - 0x80 & _MAX_PERIOD
            self._chip.write_word(2 * self._number, self._period)
            self._tones.wait = pause or envelopes.LONGEST_PAUSE

    def _step_volume(self) -> None:
        """A hardware section takes no time, but one that ends the envelope lasts a long pause."""
        for _ in range(2 * envelopes.MAX_SECTIONS):  # bounded, if every section is hardware
            section = self._volumes.step()
            if section is None:
                return
            count, size, pause = section
            if count < envelopes.HARDWARE:
                if not count:
                    self._volume = size & _MAX_VOLUME
                elif size:
                    self._volume = self._volume + size & _MAX_VOLUME
                self.unmute()
                self._volumes.wait = pause or envelopes.LONGEST_PAUSE
                return
            self._chip.write(_ENVELOPE_SHAPE, count & ~envelopes.HARDWARE)
            self._chip.write_word(_ENVELOPE_PERIOD, pause << 8 | size)
            self._volume = _FOLLOW_ENVELOPE
            self.unmute()
            self._volumes.wait = envelopes.LONGEST_PAUSE
