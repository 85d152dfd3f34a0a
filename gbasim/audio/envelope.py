"""The volume envelopes of the square and noise channels, from GBATEK.

Not modelled: the jumps in volume that a write to a playing envelope causes on a Game Boy.
"""

from beamcore.jit import inlined
from gbasim.audio.state import MAX_VOLUME
from gbasim.system.sound import LENGTH_REGISTERS
from gbasim.system.state import State

TIME_SHIFT, RISING, VOLUME_SHIFT = 8, 0x0800, 12  # in the register that has the channel's length


@inlined
def restart(a: State, channel: int) -> None:
    a.volume[channel] = a.io[LENGTH_REGISTERS[channel]] >> VOLUME_SHIFT
    a.envelope_ticks[channel] = 0


@inlined
def tick(a: State, channel: int) -> None:
    """Call at 64 Hz."""
    setting = a.io[LENGTH_REGISTERS[channel]]
    period = setting >> TIME_SHIFT & 7
    if not period:
        return
    a.envelope_ticks[channel] += 1
    if a.envelope_ticks[channel] >= period:
        a.envelope_ticks[channel] = 0
        volume = a.volume[channel] + (1 if setting & RISING else -1)
        a.volume[channel] = min(max(volume, 0), MAX_VOLUME)
        if volume <= 0:  # nothing more is heard until a restart
            a.playing[channel] = 0
