"""A processor's profile as SVG: its load in each frame, and a timeline of the longest update."""

import html
from collections.abc import Iterator

import numpy as np

from beamcore.errors import printable
from scenarios.backends.cpu_profile import CpuProfile, Timeline

LABELS, PLOT, FIGURES = 320, 684, 90  # widths
ROW, HEADING, LOAD_HEIGHT = 20, 22, 80
MAX_LABEL = 44
_COLOURS = {"code": "#4f9fd1", "BIOS": "#c792ea", "DMA": "#f2c55c"}
_WAITING, _FULL, _GROUND, _VBLANK = "#6b7385", "#ff5545", "#1c202c", "#2a3042"


def figures(profile: CpuProfile) -> Iterator[str]:
    if profile.busy:
        yield _load(profile)
    if profile.timeline:
        yield _timeline(profile.timeline)


def _figure(height: int, parts: list[str], caption: str) -> str:
    width = LABELS + PLOT + FIGURES
    return (
        f'<figure class="chart"><svg role="img" viewBox="0 0 {width} {height}">{"".join(parts)}'
        f"</svg><figcaption>{caption}</figcaption></figure>"
    )


def _text(x: float, y: float, text: str, anchor: str = "end") -> str:
    whole = printable(text)
    shown = whole if len(whole) <= MAX_LABEL else f"…{whole[1 - MAX_LABEL :]}"
    title = f"<title>{html.escape(whole)}</title>" if shown != whole else ""
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{html.escape(shown)}{title}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<path fill="{colour}" d="M{x:.1f} {y}h{width:.1f}v{height}h{-width:.1f}z"/>'


def _bars(shares: np.ndarray, bottom: int, height: int, colour: str) -> str:
    """A bar for each share from 0 to 1, across the plot. The least of them still shows."""
    width, heights = PLOT / len(shares), np.ceil(shares.round(6) * height).astype(int)
    steps = np.flatnonzero(np.diff(heights, prepend=-1))
    outline = "".join(f"H{LABELS + n * width:.1f}V{bottom - heights[n]}" for n in steps)
    return f'<path fill="{colour}" d="M{LABELS} {bottom}{outline}H{LABELS + PLOT}V{bottom}z"/>'


def _load(profile: CpuProfile) -> str:
    span = -(-len(profile.busy) // PLOT)
    starts = np.arange(0, len(profile.busy), span)
    loads = np.maximum.reduceat(profile.busy, starts) / profile.frame_cycles
    parts = [
        _box(LABELS, 0, PLOT, LOAD_HEIGHT, _GROUND),
        _bars(loads, LOAD_HEIGHT, LOAD_HEIGHT, _COLOURS["code"]),
        _bars(np.floor(loads), LOAD_HEIGHT, LOAD_HEIGHT, _FULL),
        _text(LABELS - 8, 12, "100%"),
        _text(LABELS - 8, LOAD_HEIGHT, "0%"),
        _text(LABELS, LOAD_HEIGHT + 16, "frame 0", "start"),
        _text(LABELS + PLOT, LOAD_HEIGHT + 16, f"{len(profile.busy) - 1:,}"),
    ]
    merged = f" A bar is the worst of {span:,} frames." if span > 1 else ""
    caption = f"The processor's work in each frame. A red frame has no wait at all.{merged}"
    return _figure(LOAD_HEIGHT + 20, parts, caption)


def _timeline(timeline: Timeline) -> str:
    height, width = ROW * len(timeline.rows), PLOT / timeline.frames
    parts = [
        _box(LABELS, HEADING, PLOT, height, _GROUND),
        _text(LABELS + PLOT + FIGURES, 14, "cycles"),
    ]
    for n in range(timeline.frames):
        x, vblank = LABELS + n * width, width * timeline.vblank
        parts += [
            _box(x, HEADING, vblank, height, _VBLANK),
            _text(x, 14, "V-blank", "start"),
            _text(x + vblank, 14, f"frame {timeline.first_frame + n:,} is drawn", "start"),
        ]
    for n, row in enumerate(timeline.rows, 1):
        bottom = HEADING + ROW * n - 2
        parts += [
            _text(LABELS - 8, bottom - 3, row.name),
            _bars(row.cover, bottom, ROW - 4, _COLOURS.get(row.activity, _WAITING)),
            _text(LABELS + PLOT + FIGURES, bottom - 3, f"{row.cycles:,}"),
        ]
    caption = "The timeline of the longest update, loading aside. Time runs from left to right."
    return _figure(HEADING + height, parts, caption)
