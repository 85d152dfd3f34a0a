"""Layer blend modes, by the formulas of the W3C's Compositing and Blending Level 1.

Addition, subtract and divide are Aseprite's own. In the formulas, `b` is the backdrop and `s` the
source: (n, 3) colours from 0 to 1.
"""

from collections.abc import Callable

import numpy as np

_LUMA = np.array([0.3, 0.59, 0.11])
_TINY = 1e-9


def _divide(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.minimum(top / np.maximum(bottom, _TINY), 1)


def _hard_light(b: np.ndarray, s: np.ndarray) -> np.ndarray:
    return np.where(s <= 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s))


def _soft_light(b: np.ndarray, s: np.ndarray) -> np.ndarray:
    lifted = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return b + (2 * s - 1) * np.where(s <= 0.5, b * (1 - b), lifted - b)


def _with_luma(colour: np.ndarray, model: np.ndarray) -> np.ndarray:
    """`colour` at the luminosity of `model`, greyed as far as it takes to stay in range."""
    luma = (model @ _LUMA)[:, None]
    chroma = colour - (colour @ _LUMA)[:, None]
    room_below = _divide(luma, -chroma.min(axis=1, keepdims=True))
    room_above = _divide(1 - luma, chroma.max(axis=1, keepdims=True))
    return luma + chroma * np.minimum(room_below, room_above)


def _with_saturation(colour: np.ndarray, model: np.ndarray) -> np.ndarray:
    hue = _divide(colour - colour.min(axis=1, keepdims=True), np.ptp(colour, axis=1, keepdims=True))
    return hue * np.ptp(model, axis=1, keepdims=True)


_FORMULAS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "multiply": lambda b, s: b * s,
    "screen": lambda b, s: b + s - b * s,
    "overlay": lambda b, s: _hard_light(s, b),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color dodge": lambda b, s: _divide(b, 1 - s),
    "color burn": lambda b, s: 1 - _divide(1 - b, s),
    "hard light": _hard_light,
    "soft light": _soft_light,
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
    "hue": lambda b, s: _with_luma(_with_saturation(s, b), b),
    "saturation": lambda b, s: _with_luma(_with_saturation(b, s), b),
    "color": lambda b, s: _with_luma(s, b),
    "luminosity": _with_luma,
    "addition": lambda b, s: np.minimum(b + s, 1),
    "subtract": lambda b, s: np.maximum(b - s, 0),
    "divide": _divide,
}
MODES = ("normal", *_FORMULAS)  # in the file's order


def scale(value: np.ndarray | int, opacity: np.ndarray | int) -> np.ndarray:
    """`value` times `opacity` / 255, rounded."""
    return (np.asarray(value, np.int32) * opacity + 127) // 255


def blend(canvas: np.ndarray, source: np.ndarray, mode: str, opacity: int) -> None:
    """Draw `source` on `canvas`. Both are (h, w, 4) bytes, with straight alpha."""
    alpha = scale(source[..., 3], opacity)
    mixed = alpha > 0
    if mode == "normal":  # most pixel art needs no arithmetic
        solid = alpha == 255
        np.copyto(canvas, source, where=solid[..., None])
        mixed &= ~solid
    if mixed.any():
        canvas[mixed] = _mix(canvas[mixed], source[mixed][:, :3], alpha[mixed][:, None], mode)


def _mix(backdrop: np.ndarray, colour: np.ndarray, alpha: np.ndarray, mode: str) -> np.ndarray:
    under, under_alpha = np.hsplit(backdrop.astype(np.int32), [3])
    total = alpha + under_alpha - scale(under_alpha, alpha)

    def over(top: np.ndarray) -> np.ndarray:
        return under + np.trunc((top - under) * alpha / total)

    result = over(colour)
    if mode != "normal":
        blended = over(np.rint(255 * _FORMULAS[mode](under / 255, colour / 255)))
        # A mode fades to normal where the backdrop is translucent, as it does in Aseprite.
        for weight in under_alpha, scale(under_alpha, alpha):
            result += np.rint((blended - result) * weight / 255)
    return np.hstack([result, total])
