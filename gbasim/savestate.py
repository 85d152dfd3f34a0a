"""mGBA save states, PNG and raw kinds, as a machine that shows the game's picture.

Only the video registers and memories are read. A state holds none of the writes that the game
makes during a frame, so its raster effects are missing. The layout is that of mGBA 0.10.
"""

import os
import struct
import zlib
from pathlib import Path

from beamcore.errors import InputError
from beamcore.files import read_bytes
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME
from gbasim.machine import Machine

MAX_STATE_BYTES = 16 << 20

STATE_SIZE = 0x6_1000
# A state begins with a word: the console in its top byte, the format's version in its lowest.
GBA_MAGIC, GAME_BOY_MAGIC = b"\x00\x00\x01", b"\x00\x40\x00"
REGISTERS_AT = 0x400
MEMORIES = (
    (reg.PALETTE, 0x800, reg.PALETTE_SIZE),
    (reg.OAM, 0xC00, reg.OAM_SIZE),
    (reg.VRAM, 0x1000, reg.VRAM_SIZE),
)

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
STATE_CHUNK, LAST_CHUNK = b"gbAs", b"IEND"
_CHUNK_HEAD = struct.Struct(">I4s")
_CHECKSUM_SIZE = 4

_FIX = "Save the state of a GBA game in mGBA, and give that .ss0 to .ss9 file."


def load_state(path: str | os.PathLike[str]) -> Machine:
    """A machine at cycle 0 of line 0, whose next frame is the picture of an mGBA save state."""
    file = Path(path)
    data = read_bytes(file, MAX_STATE_BYTES)
    if data.startswith(PNG_SIGNATURE):
        data = _inflate(_state_chunk(data, file), file)
    _check(data, file)
    machine = Machine()
    for address, start, size in MEMORIES:
        machine.load(address, data[start : start + size])
    for n, value in enumerate(struct.unpack_from(f"<{reg.IO_SIZE // 2}H", data, REGISTERS_AT)):
        machine.write(reg.IO + 2 * n, value)
    # Layers come on two lines late, and line 0's sprites are drawn in the frame before.
    machine.step(CYCLES_PER_FRAME)
    return machine


def _state_chunk(png: bytes, file: Path) -> bytes:
    """The state's PNG chunk. Pillow would refuse a damaged thumbnail, and name no cause."""
    at = len(PNG_SIGNATURE)
    while at + _CHUNK_HEAD.size <= len(png):
        size, kind = _CHUNK_HEAD.unpack_from(png, at)
        at += _CHUNK_HEAD.size
        if kind == STATE_CHUNK:
            return png[at : at + size]
        if kind == LAST_CHUNK:
            raise InputError("this is a picture with no save state in it", file=file, fix=_FIX)
        at += size + _CHECKSUM_SIZE
    raise InputError("the save state is cut off", file=file, place=f"byte {len(png):,}", fix=_FIX)


def _inflate(chunk: bytes, file: Path) -> bytes:
    inflater = zlib.decompressobj()
    try:
        state = inflater.decompress(chunk, STATE_SIZE + 1)
    except zlib.error:
        cause = "the save state is damaged"
    else:
        if len(state) > STATE_SIZE:
            cause = f"the save state is oversized: a GBA's has {STATE_SIZE:,} bytes"
        elif not inflater.eof:
            cause = "the save state is cut off"
        else:
            return state
    raise InputError(cause, file=file, place=f"chunk {STATE_CHUNK.decode()}", fix=_FIX)


def _check(state: bytes, file: Path) -> None:
    if not state:
        cause = "the file is empty"
    elif state[1:4] == GAME_BOY_MAGIC:
        cause = "this is a Game Boy's save state, not a GBA's"
    elif state[1:4] != GBA_MAGIC:
        cause = "this is not an mGBA save state"
    elif len(state) < STATE_SIZE:
        cause = f"the save state is cut off: it has {len(state):,} of {STATE_SIZE:,} bytes"
    else:
        return
    raise InputError(cause, file=file, fix=_FIX)
