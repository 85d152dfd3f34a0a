"""Band-limited synthesis: a sound chip's changes of level become 48 kHz stereo samples.

Sampling a square wave would fold its high harmonics back as other notes. So each change of level
is added as a low-pass filtered step, at its exact place between two samples. The sums are in
integers, so the samples do not depend on how a run is cut into pieces.
"""

import numpy as np

from beamcore import snapshots
from beamcore.jit import entry, inlined, kernel, machine_code

SAMPLE_RATE = 48_000
#: A step is spread over this many samples, and is heard half of them late: a third of a ms.
TAPS = 32

_PHASES = 1024  # places that a step can have between two samples
_CUTOFF_HERTZ = 20_000
_KAISER_BETA = 8.0
_FRACTION_BITS = 20
_HIGH_PASS_SHIFT = 10  # the offset decays by 1/1024 a sample, a corner of 7.5 Hz
_MOST_UNFINISHED = 4096  # samples
_TAIL = 2 * (TAPS + 8)  # what a snapshot keeps, with room for a chip that is a little ahead

# A buffer is one int64 array: these fields, then each sample's left and right change.
_HERTZ = 0
_ORIGIN = 1  # the cycle of the last whole second, which keeps products small
_FIRST = 2  # the first unfinished sample, counted from the origin
_END = 3  # the index after the last change
_LEVELS = 4  # left and right, as the chip last set them
_OUTPUTS = 6  # left and right, filtered
_CHANGES = 8


def _step_table() -> np.ndarray:
    """For each phase, what a filtered step of 1 adds at each sample. Each row's sum is exact."""
    length = (TAPS - 1) * _PHASES
    time = (np.arange(length) - (length - 1) / 2) / _PHASES
    impulse = np.sinc(2 * _CUTOFF_HERTZ / SAMPLE_RATE * time) * np.kaiser(length, _KAISER_BETA)
    step = np.rint(np.cumsum(impulse) / impulse.sum() * (1 << _FRACTION_BITS))
    places = np.arange(1, TAPS + 1) * _PHASES - np.arange(1, _PHASES + 1)[:, None]
    return np.diff(step[np.minimum(places, length - 1)], prepend=0).astype(np.int32)


_STEPS = _step_table()


@kernel
def add_step(steps: np.ndarray, cycle: int, left: int, right: int) -> None:
    """From this machine cycle on, the levels are higher by so much. Steps may come in any order."""
    place = (cycle - steps[_ORIGIN]) * (SAMPLE_RATE * _PHASES) // steps[_HERTZ]
    # A step outside the reserved time moves to its edge, and so keeps the level right.
    start = _CHANGES + 2 * max(place // _PHASES - steps[_FIRST], 0)
    start = min(start, len(steps) - 2 * TAPS)
    steps[_END] = max(steps[_END], start + 2 * TAPS)
    changes, shape = steps[start:], _STEPS[place % _PHASES]
    left32, right32 = np.int32(left), np.int32(right)  # narrow products vectorise
    for tap in range(TAPS):
        changes[2 * tap] += np.int64(left32) * shape[tap]
        changes[2 * tap + 1] += np.int64(right32) * shape[tap]


@inlined
def set_level(steps: np.ndarray, cycle: int, left: int, right: int) -> None:
    """From this machine cycle on, the chip puts out these levels, in the units of a sample."""
    if left != steps[_LEVELS] or right != steps[_LEVELS + 1]:
        add_step(steps, cycle, left - steps[_LEVELS], right - steps[_LEVELS + 1])
        steps[_LEVELS], steps[_LEVELS + 1] = left, right


@inlined
def _rounded(output: int) -> int:
    return min(max((output + (1 << _FRACTION_BITS - 1)) >> _FRACTION_BITS, -0x8000), 0x7FFF)


@entry
def _sum_changes(steps: np.ndarray, samples: np.ndarray) -> None:
    """Sum the first changes into `samples`, and move the others to the front."""
    left, right = steps[_OUTPUTS], steps[_OUTPUTS + 1]
    changes = steps[_CHANGES:]
    for n in range(len(samples)):
        left += changes[2 * n] - (left >> _HIGH_PASS_SHIFT)
        right += changes[2 * n + 1] - (right >> _HIGH_PASS_SHIFT)
        samples[n, 0], samples[n, 1] = _rounded(left), _rounded(right)
    steps[_OUTPUTS], steps[_OUTPUTS + 1] = left, right
    used = steps[_END] - _CHANGES
    kept = max(used - samples.size, 0)
    for n in range(kept):
        changes[n] = changes[n + samples.size]
    for n in range(np.uint64(kept), np.uint64(used)):  # unsigned, so it compiles to a fill
        changes[n] = 0
    steps[_END] = _CHANGES + kept
    seconds, steps[_FIRST] = divmod(steps[_FIRST] + len(samples), SAMPLE_RATE)
    steps[_ORIGIN] += seconds * steps[_HERTZ]


def sample_at(cycle: int, hertz: int) -> int:
    """How many samples are finished at a cycle of a machine with this clock."""
    return int(cycle) * SAMPLE_RATE // hertz


def silence(count: int) -> np.ndarray:
    return np.zeros((count, 2), np.int16)


class StepBuffer:
    """A chip's output from `cycle` on, on a machine of `hertz` cycles a second.

    To catch up, pass `reserve(cycle)` to the chip's kernel, then call `finish` or `take`.
    Cycles are Python's integers, since their products outgrow NumPy's.
    """

    def __init__(self, hertz: int, cycle: int = 0) -> None:
        self._hertz = hertz
        self._finished: list[np.ndarray] = []
        self._start(cycle)
        self._sum_changes = machine_code(_sum_changes, self._steps, silence(0))

    def _start(self, cycle: int) -> None:
        self._next_sample = sample_at(cycle, self._hertz)
        seconds, first = divmod(self._next_sample, SAMPLE_RATE)
        self._steps = np.zeros(_CHANGES + _TAIL, np.int64)
        self._room = 0  # samples that fit before the tail
        self._steps[:_LEVELS] = self._hertz, seconds * self._hertz, first, len(self._steps)

    def reserve(self, cycle: int) -> np.ndarray:
        """The array for `set_level` and `add_step`, with room up to a cycle. It may be new."""
        count = cycle * SAMPLE_RATE // self._hertz - self._next_sample
        if count > self._room:
            self._grow(count)
        return self._steps

    def _grow(self, room: int) -> None:
        self._steps = np.pad(self._steps, (0, 2 * (room - self._room)))
        self._room = room

    def finish(self, cycle: int) -> None:
        """Say that the chip has added every step before a cycle, which keeps the array small."""
        if cycle * SAMPLE_RATE // self._hertz - self._next_sample > _MOST_UNFINISHED:
            self._finished.append(self._sum(cycle))

    def take(self, cycle: int) -> np.ndarray:
        """The samples since the last call, up to a cycle, as int16 (n, 2): left and right."""
        samples = self._sum(cycle)
        if self._finished:
            samples = np.concatenate([*self._finished, samples])
            self._finished = []
        return samples

    def _sum(self, cycle: int) -> np.ndarray:
        count = max(cycle * SAMPLE_RATE // self._hertz - self._next_sample, 0)
        if count > self._room:
            self._grow(count)
        samples = np.empty((count, 2), np.int16)
        self._sum_changes(self._steps, samples)
        self._next_sample += count
        return samples

    def state(self, cycle: int) -> np.ndarray:
        """What a snapshot keeps at a cycle that the chip has reached."""
        self._finished.append(self._sum(int(cycle)))
        return self._steps[_LEVELS : _CHANGES + _TAIL].copy()

    def restore(self, cycle: int, state: np.ndarray | None = None) -> None:
        """Go on from a snapshot's `state`, or from silence. Samples not yet taken are dropped."""
        size = _CHANGES + _TAIL - _LEVELS
        if state is not None and (state.shape != (size,) or state.dtype != np.int64):
            raise snapshots.damaged("sound")
        self._finished = []
        self._start(cycle)
        if state is not None:
            self._steps[_LEVELS:] = state
