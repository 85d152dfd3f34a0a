"""The sound circuits as `Console` drives them: catching up, starting late, and snapshots."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from beamcore import snapshots
from beamcore.audio import StepBuffer
from beamcore.jit import machine_code
from gbasim import snapshot
from gbasim.audio import envelope, noise, scheduler, sweep
from gbasim.audio.state import CHANNELS, NOISE, SAVED, SQUARE_1, STATE, WAVE
from gbasim.clock import CLOCK_HZ
from gbasim.system import sound_log
from gbasim.system.ports import FIFO_B, SOUND1CNT_L, WAVE_RAM
from gbasim.system.sound import LENGTH_CYCLES, LENGTH_REGISTERS
from gbasim.system.state import STATE as CONSOLE_STATE
from gbasim.system.state import State

ARRAY_NAMES = {name: f"sound_{name}" for name in SAVED}
_LOG_COLUMNS = 4  # a snapshot has the log as a table of integers
_MOST_WAITING_ROWS, _MOST_WAITING_CYCLES = 4096, CLOCK_HZ // 8
_FIELDS: Any = CONSOLE_STATE.fields
_LOG_ROWS = _FIELDS["sound_log_rows"][1] // 8


class Apu:
    """The sound of a console's record `c` from now on, after any `saved` arrays of a snapshot.

    `words` is the running console's record as 64-bit numbers, which are quicker to reach.
    """

    def __init__(self, c: State, words: Any, saved: Mapping[str, np.ndarray]) -> None:
        self._words, self._due = words, 0
        self._state = np.zeros(1, STATE)
        self._log = np.empty(sound_log.MAX_ROWS, sound_log.ROW)
        self._buffer = StepBuffer(CLOCK_HZ, int(c["step_end"]))
        c["sound_log_rows"] = 0
        if saved:
            self._restore(c, saved)
        else:
            _copy_registers(self._state[0], c)
        self._run = machine_code(scheduler.run, self._state, self._log, self._buffer.reserve(0), 0)
        c["sound_log_address"] = self._log.ctypes.data  # last: a failure above would free the log

    def keep_up(self, now: int) -> None:
        """Call after each step. It plays the log only before that or the buffer grows long."""
        if now > self._due or self._words[_LOG_ROWS] > _MOST_WAITING_ROWS:
            self._catch_up(now)
            self._buffer.finish(now)

    def take(self, now: int) -> np.ndarray:
        self._catch_up(now)
        return self._buffer.take(now)

    def _catch_up(self, end: int) -> None:
        """Play the log to the step's end. Later rows, of an instruction that ran past it, stay."""
        rows = self._words[_LOG_ROWS]
        used = self._run(self._state, self._log[:rows], self._buffer.reserve(end), end)
        if used < rows:
            self._log[: rows - used] = self._log[used:rows]
        self._words[_LOG_ROWS] = rows - used
        self._due = end + _MOST_WAITING_CYCLES

    def to_arrays(self, c: State) -> dict[str, np.ndarray]:
        now = int(c["step_end"])
        self._catch_up(now)
        arrays = {ARRAY_NAMES[name]: self._state[0][name] for name in SAVED}
        rows = self._log[: c["sound_log_rows"]]
        arrays["sound_log"] = np.array(rows.tolist(), np.int64).reshape(-1, _LOG_COLUMNS)
        arrays["sound_buffer"] = self._buffer.state(now)
        return arrays

    def _restore(self, c: State, saved: Mapping[str, np.ndarray]) -> None:
        a, now = self._state[0], int(c["step_end"])
        snapshot.fill(a, SAVED, ARRAY_NAMES, dict(saved))
        overdue = a["next_step"][a["playing"] == 1] <= now - scheduler.TONE_CYCLES
        if a["cycle"] != now or overdue.any():
            raise snapshots.damaged(ARRAY_NAMES["cycle"])
        rows = saved.get("sound_log")
        if rows is None or not _is_log(rows, c):
            raise snapshots.damaged("sound_log")
        self._log[: len(rows)] = [tuple(row) for row in rows.tolist()]
        c["sound_log_rows"] = len(rows)
        self._buffer.restore(now, saved.get("sound_buffer", np.empty(0)))


def _is_log(rows: np.ndarray, c: State) -> bool:
    least, most = (0, SOUND1CNT_L, 0, 0), (c["cycle"], FIFO_B, 0xFFFF, 0xFFFF)
    if (
        rows.dtype != np.int64
        or rows.shape[1:] != (_LOG_COLUMNS,)
        or len(rows) > sound_log.MAX_ROWS
    ):
        return False
    return bool(((least <= rows) & (rows <= most)).all())


def _copy_registers(a: State, c: State) -> None:
    """Join a console whose sound was not kept until now.

    Steady notes go on. Nothing says how far a fade or a sweep has got, so those notes are left out.
    """
    now = a["cycle"] = a["next_step"] = c["step_end"]
    a["io"], a["wave"] = c["io"][:WAVE_RAM], c["wave"]
    a["fifo_sample"] = c["fifo_sample"].astype(np.int8)
    a["position"][NOISE] = noise.SHORT_SEED
    for channel in range(CHANNELS):
        setting, end = c["io"][LENGTH_REGISTERS[channel]], c["tone_end"][channel]
        fades = channel != WAVE and setting >> envelope.TIME_SHIFT & 7
        sweeps = channel == SQUARE_1 and c["io"][SOUND1CNT_L] >> sweep.TIME_SHIFT & 7
        if now < end and not fades and not sweeps:
            a["playing"][channel] = 1
            a["volume"][channel] = setting >> envelope.VOLUME_SHIFT
            a["length"][channel] = min((end - now) // LENGTH_CYCLES + 1, 256)
