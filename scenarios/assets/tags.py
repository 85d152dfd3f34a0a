"""Aseprite's tags, unrolled into the order in which their frames play."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean

MAX_TAG_STEPS = 1 << 20  # of all the tags of a sheet

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")  # in the native file's order


@dataclass(frozen=True)
class Tag:
    """A named animation: its images in playing order, and each one's time."""

    images: tuple[int, ...]
    ms: tuple[int, ...]
    loops: bool


class Span(NamedTuple):
    """A tag as a file states it, on the frames `first` to `last` of its sprite."""

    name: str
    first: int
    last: int
    direction: str
    repeat: int


def check(span: Span, steps: int) -> int:
    """Validate a tag, and return the running total `steps` with the tag's own steps added."""
    name, first, last, direction, repeat = span
    if not 0 <= first <= last:
        raise InputError(f'tag "{name}" runs from frame {first} to {last}', fix="Correct the tag.")
    if direction not in DIRECTIONS:
        cause = f'tag "{name}" has the direction "{direction}"'
        raise InputError(cause, fix=did_you_mean(direction, DIRECTIONS))
    steps += (last - first + 1) * max(repeat, 1)
    if steps > MAX_TAG_STEPS:
        cause = f'with tag "{name}" the tags pass the limit of {MAX_TAG_STEPS:,} steps'
        raise InputError(cause, fix="Repeat it less often, or let it loop.")
    return steps


def unroll(spans: Iterable[tuple[Span, Callable[[int], int]]], ms: Sequence[int]) -> dict[str, Tag]:
    """Tags from spans, each with a function from frame to image. A second "walk" is "walk 2"."""
    tags: dict[str, Tag] = {}
    copies: Counter[str] = Counter()
    steps = 0
    for span, image_of in spans:
        steps = check(span, steps)
        name, first, last, direction, repeat = span
        images = _order([image_of(frame) for frame in range(first, last + 1)], direction, repeat)
        unique = name
        while unique in tags:
            copies[name] += 1
            unique = f"{name} {copies[name] + 1}"
        tags[unique] = Tag(tuple(images), tuple(ms[image] for image in images), repeat <= 0)
    return tags


def _order(frames: list[int], direction: str, repeat: int) -> list[int]:
    if direction.endswith("reverse"):
        frames.reverse()
    if not direction.startswith("pingpong"):
        return frames * max(repeat, 1)
    if repeat <= 0:
        return frames + frames[-2:0:-1]
    # Each direction counts as one repeat, and the frame where it reverses shows once.
    order = frames[:1]
    for _ in range(repeat):
        order += frames[1:]
        frames.reverse()
    return order
