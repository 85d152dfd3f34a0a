"""Recorded input, as a text file of JSON lines: a header, and then one event on each line."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from beamcore.errors import InputError, too_new
from beamcore.files import read_text
from beamcore.folders import creating
from scenarios.format.values import MAX_COORDINATE, MAX_FRAMES, MAX_TEXT
from scenarios.inputs import Event, InputLog, key_name

FORMAT, VERSION = "beamstep-recording", 1
MAX_RECORDING_BYTES = 32 << 20

_FIX = "Record it again with: beamstep run --record FILE"
_NO_HEADER = (
    "this is no Beamstep recording, which starts with its format, version, machine, seed and frames"
)
_NO_EVENT = 'this is no event, such as [12, "press", "right"]'


class Recording(NamedTuple):
    """The input of a run, with the machine and seed that it was given to."""

    machine: str
    seed: int
    log: InputLog

    def rows(self) -> list[list[Any]]:
        """Each event that a frame saw, as `[frame, kind, value]`."""
        seen = sorted(frame for frame in self.log.frames if frame < self.log.length)
        return [[frame, *event] for frame in seen for event in self.log.frames[frame]]


def write_recording(path: Path, recording: Recording) -> None:
    machine, seed, log = recording
    header = {"format": FORMAT, "version": VERSION, "machine": machine, "seed": seed}
    rows = [header | {"frames": log.length}, *recording.rows()]
    with creating(path) as scratch:
        scratch.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def read_recording(path: Path) -> Recording:
    lines = enumerate(read_text(path, MAX_RECORDING_BYTES).split("\n"), 1)
    recording = None
    for number, line in ((number, line) for number, line in lines if line.strip()):
        try:
            if recording is None:
                recording = _header(json.loads(line))
            else:
                recording.log.add(*_event(json.loads(line)))
        except InputError as error:
            raise InputError(
                error.cause, file=path, place=f"line {number}", fix=error.fix
            ) from None
        except (ValueError, RecursionError):
            cause = _NO_EVENT if recording else _NO_HEADER
            raise InputError(cause, file=path, place=f"line {number}", fix=_FIX) from None
    if recording is None:
        raise InputError("the recording is empty", file=path, fix=_FIX)
    return recording


def _header(row: Any) -> Recording:
    match row:
        case {"format": str(kind), "version": int(version)} if kind == FORMAT and version > VERSION:
            raise too_new(version, VERSION)
        case {"format": kind, "machine": "gba" | "cpc", "seed": int(seed), "frames": int(frames)}:
            if (kind, row.get("version")) == (FORMAT, VERSION) and 0 <= frames <= MAX_FRAMES:
                return Recording(row["machine"], seed, InputLog(length=frames))
    raise ValueError(row)


def _event(row: Any) -> tuple[int, Event]:
    match row:
        case [int(frame), "press" | "release" as kind, str(key)] if frame >= 0:
            return frame, Event(kind, key_name(key))
        case [int(frame), "type", str(text)] if frame >= 0 and len(text) <= MAX_TEXT:
            return frame, Event("type", text)
        case [int(frame), "click" | "point" as kind, [int(x), int(y)]] if frame >= 0:
            if max(abs(x), abs(y)) <= MAX_COORDINATE:
                return frame, Event(kind, (x, y))
    raise ValueError(row)
