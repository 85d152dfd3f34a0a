"""LZ77 as the GBA's BIOS unpacks it (GBATEK, "BIOS Decompression Functions")."""

KIND = 0x10
WINDOW, SHORTEST, LONGEST = 4096, 3, 18
NEAREST = 2  # VRAM is written in halfwords, so the last byte may not be there to copy yet


def compress(data: bytes) -> bytes:
    """Data for LZ77UnCompVram or LZ77UnCompWram, padded to whole words."""
    packed = bytearray([KIND, *len(data).to_bytes(3, "little")])
    at = 0
    while at < len(data):
        flags = len(packed)
        packed.append(0)
        for bit in reversed(range(8)):
            length, distance = _longest_match(data, at)
            if length:
                packed[flags] |= 1 << bit
                packed += ((length - SHORTEST) << 12 | distance - 1).to_bytes(2, "big")
            else:
                packed += data[at : at + 1]
            at += length or 1
    return bytes(packed) + bytes(-len(packed) % 4)


def _longest_match(data: bytes, at: int) -> tuple[int, int]:
    best = 0, 0
    if at >= NEAREST:
        for length in range(SHORTEST, min(LONGEST, len(data) - at) + 1):
            found = data.rfind(data[at : at + length], max(0, at - WINDOW), at - NEAREST + length)
            if found < 0:
                break
            best = length, at - found
    return best
