"""Finding how far an animation's pictures are out of line, and the offsets that cancel it."""

from collections.abc import Sequence

import numpy as np

from beamcore.errors import InputError

MAX_SIDE = 512
MATCHED_COLOURS = 16
_TRANSPARENT = -1

Offset = tuple[int, int]


def corrections(pictures: Sequence[np.ndarray]) -> list[Offset]:
    """For each RGBA picture, the move that best aligns it with the first picture."""
    side = max(max(picture.shape[:2]) for picture in pictures)
    if side > MAX_SIDE:
        cause = f"an image has a side of {side:,} pixels, and the limit is {MAX_SIDE}"
        raise InputError(cause, fix="Set its offsets by dragging.")
    first, size = _colour_codes(pictures[0]), (2 * side, 2 * side)
    colours, counts = np.unique(first[first != _TRANSPARENT], return_counts=True)
    commonest = colours[np.argsort(-counts)[:MATCHED_COLOURS]]

    def spectrum(codes: np.ndarray) -> np.ndarray:
        # Correlate the outline and each colour, so that a still head outweighs swinging legs.
        masks = [codes != _TRANSPARENT, *(codes == colour for colour in commonest)]
        return np.fft.rfft2(masks, size)

    reference, moves = spectrum(first), np.fft.fftfreq(2 * side, 0.5 / side).round().astype(int)
    distance = np.abs(moves)[:, None] + np.abs(moves)
    found = []
    for picture in pictures:
        product = (reference * spectrum(_colour_codes(picture)).conj()).sum(axis=0)
        matches = np.fft.irfft2(product, size).round()
        best = np.where(matches == matches.max(), distance, distance.max() + 1).argmin()
        down, across = divmod(int(best), 2 * side)
        found.append((int(moves[across]), int(moves[down])))
    return found


def as_steps(moves: Sequence[Offset], loops: bool) -> list[Offset]:
    """Corrections as cumulative dx and dy. In a loop, the first step undoes the last move."""
    before = [moves[-1] if loops else (0, 0), *moves[:-1]]
    return [(x - x0, y - y0) for (x, y), (x0, y0) in zip(moves, before, strict=True)]


def _colour_codes(picture: np.ndarray) -> np.ndarray:
    """A number for each pixel's colour. If none is transparent, the corner's colour is."""
    codes = picture[..., :3] @ np.array([1 << 16, 1 << 8, 1])
    clear = picture[..., 3] == 0
    return np.where(clear if clear.any() else codes == codes[0, 0], _TRANSPARENT, codes)
