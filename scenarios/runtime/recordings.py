"""Recorded input, as a text file of JSON lines: a header, and then one event on each line."""

import base64
import contextlib
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from beamcore.errors import InputError, too_new
from beamcore.files import read_text
from beamcore.folders import creating
from scenarios.format.values import MAX_COORDINATE, MAX_FRAMES, MAX_TEXT
from scenarios.inputs import Event, InputLog, key_name

FORMAT, VERSION = "beamstep-recording", 1
MAX_RECORDING_BYTES = 32 << 20
MAX_SAVE_BYTES = 256 << 10

_FIX = "Record it again with: beamstep run --record FILE"
_NO_HEADER = (
    "this is no Beamstep recording, which starts with its format, version, machine, seed and frames"
)
_NO_EVENT = 'this is no event, such as [12, "press", "right"]'


class Recording(NamedTuple):
    """The input of a run, with the machine and seed that it was given to.

    A ROM's also has the save memory that it started with, which is empty if that was blank.
    """

    machine: str
    seed: int
    log: InputLog
    save: bytes | None = None

    def rows(self) -> list[list[Any]]:
        """Each event that a frame saw, as `[frame, kind, value]`."""
        seen = sorted(frame for frame in self.log.frames if frame < self.log.length)
        return [[frame, *event] for frame in seen for event in self.log.frames[frame]]


def write_recording(path: Path, recording: Recording) -> None:
    machine, seed, log, save = recording
    header = {"format": FORMAT, "version": VERSION, "machine": machine, "seed": seed}
    header["frames"] = log.length
    if save is not None:
        header["save"] = base64.b64encode(zlib.compress(save)).decode() if save else ""
    rows = [header, *recording.rows()]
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
                return Recording(row["machine"], seed, InputLog(length=frames), _save(row))
    raise ValueError(row)


def _save(header: dict[str, Any]) -> bytes | None:
    if (text := header.get("save")) in (None, ""):
        return None if text is None else b""
    unpacker = zlib.decompressobj()
    with contextlib.suppress(ValueError, TypeError, zlib.error):
        save = unpacker.decompress(base64.b64decode(header["save"]), MAX_SAVE_BYTES)
        if unpacker.eof:
            return save
    raise InputError("the saved game in this recording is damaged", fix=_FIX)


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
