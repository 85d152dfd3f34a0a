"""Mountains, clouds and trees, for any example that needs them."""

from collections.abc import Sequence
from math import cos, radians, sin

import numpy as np

from tools.art.pixels import (
    CLEAR,
    Picture,
    Ramp,
    ball,
    blank,
    chance,
    ellipse,
    noise,
    paint,
    places,
    polygon,
    roundness,
    shifted,
    stamp,
    stroke,
    toned,
)


def mountain(width: int, height: int, ramp: Ramp, seed: int, snow: Ramp = ()) -> Picture:
    """A peak whose crooked spine parts a lit face from a shaded one. `ramp` has three colours."""
    picture = blank(width, height)
    x, y = places(picture)
    rough = noise(width, 1, width // 6, 1, seed) * 4 + noise(width, 1, width // 18, 1, seed) * 5
    away = abs(x / width * 2 - 1)
    body = y > height * away**0.85 + rough * np.minimum(1, away * 5) - 2 * away
    spine = width / 2 + (noise(1, height, 1, height // 5, seed + 1) - 0.5) * np.minimum(y, 22) * 0.8
    slope = ((x - spine) / (y + 6) * 9 + 40).astype(int) % 80
    gullies = noise(80, height, 40, 4, seed + 2)[y.astype(int), slope]
    face = np.where(x < spine, 2 - (gullies > 0.66), gullies > 0.72)
    paint(picture, body, np.array(ramp)[face])
    if snow:
        paint(picture, body & (y < height * (0.5 - 0.3 * gullies)), np.array(snow)[face // 2])
    return picture


def cloud(width: int, height: int, ramp: Ramp, seed: int) -> Picture:
    """Heaped on top and flat below."""
    picture = blank(width, height)
    count = width // 5
    for layer, colour in enumerate(ramp[::-1]):
        for n, (luck, nudge) in enumerate(chance(seed + layer, count, 2)):
            along = (n + nudge) / count
            hump = (1 - abs(2 * along - 1)) * (0.55 + 0.45 * luck) * (1 - layer / len(ramp) * 0.9)
            rise, radius = hump * (height - 1), 2 + hump * height * 0.3
            middle = 6 + along * (width - 12), height - rise + radius - 1
            picture[stroke(picture, [middle, (middle[0], height + 2)], radius + 0.5)] = colour
    return picture


def pine(height: int, ramp: Ramp) -> Picture:
    """Tiers of drooping boughs. `ramp` is their colour, the light on them and the shade below."""
    width = height // 2 | 1
    picture = blank(width, height)
    middle, tiers = width / 2, max(4, height // 9)
    picture[stroke(picture, [(middle, height / 2), (middle, height)], 0.6 + height / 50)] = ramp[0]
    x, y = places(picture)
    for tier in reversed(range(tiers)):
        bottom, reach = (tier + 1.3) / (tiers + 1) * height, (tier + 1.2) / (tiers + 0.2) * middle
        top = max(0, bottom - 2.4 * height / tiers)
        boughs = polygon(
            picture, [(middle, top), (middle + reach, bottom), (middle - reach, bottom)]
        )
        boughs &= y < bottom - (abs(x - middle) % 4 < 2) * 1.2
        picture[shifted(boughs, 0, 3) & (picture != CLEAR)] = ramp[2]
        picture[boughs] = ramp[0]
        picture[boughs & ~shifted(boughs, 2 + height // 16, 0) & (x < middle + 1)] = ramp[1]
    return picture


def crown(picture: Picture, ramp: Ramp, clumps: Sequence[tuple[float, float, float]]) -> None:
    """Leafy clumps, each an x, a y and a radius, from back to front."""
    height, width = picture.shape
    leaves = noise(width, height, width // 3, height // 2, 5) - 0.5
    x, y = places(picture)
    for cx, cy, radius in clumps:
        inside = np.hypot(x - cx, (y - cy) * 1.12) < radius + leaves * 2
        light = roundness(picture, (cx, cy), radius + 1) + leaves * 0.35 - 0.12
        paint(picture, inside, toned(ramp, light))


def palm(width: int, height: int, bark: Ramp, leaf: Ramp) -> Picture:
    """Each ramp has three colours."""
    picture = blank(width, height)
    size, top = width / 32, (width / 2 + 1, width * 0.36)
    bend = [(top[0] - 1 - 3.5 * size * sin(t * 3.1) + t, height + (top[1] - height) * t)
            for t in np.linspace(0, 1, 8)]  # fmt: skip
    trunk = stroke(picture, bend, 2.2 * size, 1.2 * size)
    picture[trunk] = bark[1]
    picture[trunk & ~shifted(trunk, 2, 0)] = bark[2]
    picture[trunk & (~shifted(trunk, -1, 0) | (places(picture)[1] % 4 < 1))] = bark[0]
    for angle, reach, tone in (
        (-100, 12, 0), (205, 14, 0), (-25, 13, 0), (150, 11, 0), (35, 10, 0),
        (-62, 16, 1), (-135, 16, 1), (182, 14, 1), (-3, 13, 1),
    ):  # fmt: skip
        dx, dy = cos(radians(angle)) * reach * size, sin(radians(angle)) * reach * size
        rib = [(top[0] + dx * t, top[1] + dy * t + 7 * size * t * t) for t in np.linspace(0, 1, 6)]
        frond = stroke(picture, rib[:3], 1, 2.2 * size) | stroke(picture, rib[2:], 2.2 * size, 0.5)
        fringe = shifted(frond, 0, 1) & (places(picture)[0] % 2 < 1)
        picture[frond | fringe] = leaf[0]
        picture[frond & shifted(frond, 0, -1 - (not tone))] = leaf[1]
        picture[frond & ~shifted(frond, 0, 1) & bool(tone)] = leaf[2]
    for dx in -2, 1.5:
        ball(picture, bark, (top[0] + dx * size, top[1] + 3.5 * size), 2 * size)
    return picture


def moon(radius: int, ramp: Ramp) -> Picture:
    """`ramp` has three colours."""
    picture = blank(2 * radius, 2 * radius)
    disc = ellipse(picture, (radius, radius), radius)
    picture[disc] = ramp[1]
    picture[disc & ellipse(picture, (radius * 0.85, radius * 0.88), radius)] = ramp[2]
    for x, y, size in (0.65, 0.7, 0.24), (1.25, 1.2, 0.3), (0.7, 1.4, 0.13), (1.3, 0.5, 0.11):
        crater = ellipse(picture, (x * radius, y * radius), size * radius)
        picture[crater] = ramp[1]
        picture[crater & ~shifted(crater, 1, 1)] = ramp[0]
    return picture


def stars(picture: Picture, count: int, lines: int, ramp: Ramp, seed: int) -> None:
    """Scatter stars over the top `lines`. `ramp` is a dim colour and a bright one."""
    dim, bright = ramp
    twinkle = np.array([[CLEAR, dim, CLEAR], [dim, bright, dim], [CLEAR, dim, CLEAR]])
    for x, y, size in chance(seed, count, 3):
        star = twinkle if size > 0.9 else blank(1, 1, ramp[int(size > 0.55)])
        stamp(picture, star, int(x * picture.shape[1]), int(y * lines), wrap=True)
