"""The cells of a Tiled layer, in every encoding, never unpacked beyond their stated size."""

import base64
import sys
import zlib

import numpy as np

from beamcore.errors import InputError
from scenarios.maps.textures import NUMBER_BITS
from scenarios.maps.tiled.nodes import AGAIN, Node

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_CELL = np.dtype("<u4")


def stored_cells(piece: Node, encoding: str) -> str | list[int]:
    """What a layer's data or a chunk holds, not yet decoded."""
    if not piece.is_xml:
        return piece.values.get("data") or []
    if encoding:
        return (piece.raw.text or "").strip()
    return [int(tile.get("gid", 0)) for tile in piece.raw.iter("tile")]


def decode_cells(
    stored: str | list[int], encoding: str, compression: str, width: int, height: int
) -> np.ndarray:
    """Global tile IDs, as rows. An empty cell is 0, even if it was saved with flips."""
    count = width * height
    if encoding == "base64" and isinstance(stored, str):
        # One cell more than is needed shows that there are too many.
        data = _unpack(base64.b64decode(stored), compression, _CELL.itemsize * (count + 1))
        codes = np.frombuffer(data, _CELL)
    elif encoding in ("", "csv", "base64"):
        text = stored.replace(",", " ").split(maxsplit=count) if isinstance(stored, str) else None
        numbers = stored if text is None else text
        # Past the count, the last item is the rest of the text.
        codes = np.array(numbers, _CELL) if len(numbers) <= count else np.zeros(count + 1, _CELL)
    else:
        raise InputError(f'its encoding is "{encoding}"', fix="Use CSV or Base64.")
    if codes.shape != (count,):
        found = "more" if len(codes) > count else f"{len(codes):,}"
        cause = f"{width}x{height} cells need {count:,} tiles, but it has {found}"
        raise InputError(cause, fix=AGAIN)
    return np.where(codes & NUMBER_BITS, codes, 0).reshape(height, width)


def _unpack(packed: bytes, compression: str, limit: int) -> bytes:
    try:
        if compression == "zstd":
            return zstd.ZstdDecompressor().decompress(packed, limit)
        if compression in ("zlib", "gzip"):
            return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, limit)
    except (zlib.error, zstd.ZstdError) as error:
        raise InputError(f"its {compression} data is damaged ({error})", fix=AGAIN) from None
    if compression:
        raise InputError(f'its compression is "{compression}"', fix="Use zlib, gzip or zstd.")
    return packed
