"""Works out from the frames' names which exported images each tag plays.

A tag counts its own sprite's frames. An export may leave some out, repeat them for each layer or
tag, or hold several sprites, and only the names record that. By default they read
`title (layer) #tag frame.aseprite`, less the parts that do not apply.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from beamcore.errors import InputError
from scenarios.assets.tags import Span

_NAME_LENGTH = 255  # only this much of a name's end is read
_DEFAULT_NAME = re.compile(
    r"(?P<title>.*?)(?: \((?P<layer>.*)\))?(?: #(?P<tag>.*?))?(?: (?P<frame>\d+))?\.ase(?:prite)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(\d+)")
_DEFAULT_FORMAT = 'export with the Item Filename "{title} {frame}.{extension}"'

Layers = dict[str, dict[int, int]]  # for each layer from the bottom up, each frame's image


@dataclass(frozen=True)
class _Name:
    image: int
    sprite: str = ""
    layer: str = ""
    tag: str = ""
    frame: int | None = None
    default: bool = False  # in Aseprite's default format, which counts from 0


def frame_column(names: Collection[str]) -> list[int] | None:
    """Each name's frame number, if the names differ in only that number."""
    parts = [_NUMBER.split(name[-_NAME_LENGTH:]) for name in names]
    varying = [
        (at, column) for at, column in enumerate(zip_longest(*parts)) if len(set(column)) > 1
    ]
    if len(varying) != 1 or varying[0][0] % 2 == 0:
        return None
    return [int(number) for number in varying[0][1]]


def timelines(
    texts: list[str], spans: list[Span], layers: list[str]
) -> Iterator[tuple[list[Span], Layers]]:
    """Each exported sprite's tags and frames. A frame that is missing was empty."""
    names = _read_names([text[-_NAME_LENGTH:] for text in texts], spans, layers)
    sprites: defaultdict[str, list[_Name]] = defaultdict(list)
    for name in names:
        sprites[name.sprite].append(name)
    tagged_length = _tagged_length(spans)
    repeated = len({replace(name, image=0) for name in names}) < len(names)
    if repeated and tagged_length != len(names):
        cause = "several frames have one name, so the tags cannot tell them apart"
        raise InputError(cause, fix=f"Turn off Split Layers and Split Tags, and {_DEFAULT_FORMAT}.")
    # Other packers write this format too, with tags that count through the whole file.
    longest = max(map(_length, sprites.values()))
    through_file = tagged_length == len(names) or longest < tagged_length < len(names)
    if repeated or (len(sprites) > 1 and through_file and not names[0].default):
        yield spans, {"": {image: image for image in range(len(names))}}
        return
    for sprite, own in _tags_by_sprite(sprites, spans).items():
        by_tag = any(name.tag for name in sprites[sprite])
        yield (_tag_timeline if by_tag else _sprite_timeline)(sprites[sprite], own)


def _tagged_length(spans: list[Span]) -> int:
    return max(span.last for span in spans) + 1


def _frames(names: list[_Name]) -> list[int]:
    return [name.frame or 0 for name in names]


def _length(names: list[_Name]) -> int:
    return max(_frames(names)) + 1


def _read_names(texts: list[str], spans: list[Span], layers: list[str]) -> list[_Name]:
    tags = {span.name for span in spans}
    matches = [match for text in texts if (match := _DEFAULT_NAME.fullmatch(text))]
    known_layers = set(layers)
    if not layers and any(_restarts(*pair) or pair[0] == pair[1] for pair in pairwise(spans)):
        known_layers = {""}  # several sprites, so "(red)" is part of a title
    names = [_default_name(n, match, tags, known_layers) for n, match in enumerate(matches)]
    numbered = any(name.frame is not None for name in names)
    if len(names) == len(texts) and (numbered or any(name.tag or name.layer for name in names)):
        titles = {name.sprite for name in names}
        if len(titles) == 1 or names[0].tag or not _tags_in_titles(titles, tags):
            return names
    one_tag = len({tag for tag, _ in _extract_words(texts, tags)}) == 1
    if one_tag and (column := frame_column(texts)) is not None:
        return [_Name(image, frame=frame) for image, frame in enumerate(column)]
    return _custom_names(texts, tags, known_layers)


def _default_name(image: int, match: re.Match[str], tags: set[str], layers: set[str]) -> _Name:
    title, layer, tag, frame = match.groups("")
    if tag and frame and tag not in tags and f"{tag} {frame}" in tags:  # "#hit 2", of one frame
        tag, frame = f"{tag} {frame}", ""
    if layer and layers and layer not in layers:
        title, layer = f"{title} ({layer})", ""
    if tag and tag not in tags and not any(tag in known for known in tags):
        title, tag = f"{title} #{tag}", ""
    return _Name(image, title, layer, tag, int(frame) if frame else None, default=True)


def _tags_in_titles(titles: set[str], tags: set[str]) -> bool:
    """Whether the titles differ only in a tag's name, as with `{title} {tag} {frame}`."""
    return len({rest for _, rest in _extract_words(list(titles), tags)}) == 1


def _extract_words(texts: list[str], words: Collection[str]) -> list[tuple[str, str]]:
    """For each text, the last of `words` that is in it, and the text without that."""
    choices = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W\d_])")
    extracted = []
    for text in texts:
        found = [match for match in pattern.finditer(text) if match[0] and not match[0].isdigit()]
        start, end = found[-1].span() if found else (0, 0)
        extracted.append((text[start:end], text[:start] + text[end:]))
    return extracted


def _custom_names(texts: list[str], tags: set[str], layers: set[str]) -> list[_Name]:
    """Names in the user's own format: known tags and layers, a last number, and a title."""
    tagged = _extract_words(texts, tags)
    layered = _extract_words([rest for _, rest in tagged], layers)
    column = frame_column([rest for _, rest in layered])
    seen: Counter[tuple[str, str, str]] = Counter()
    names = []
    for image, ((tag, _), (layer, rest)) in enumerate(zip(tagged, layered, strict=True)):
        parts = _NUMBER.split(rest)
        if column:
            title, frame = "", column[image]
        elif len(parts) > 1 and len(set(texts)) > 1:
            title, frame = "".join(parts[:-2] + parts[-1:]), int(parts[-2])
        else:
            title, frame = rest, seen[rest, layer, tag]
            seen[rest, layer, tag] += 1
        names.append(_Name(image, title, layer, tag, frame))
    return names


def _tags_by_sprite(sprites: dict[str, list[_Name]], spans: list[Span]) -> dict[str, list[Span]]:
    """Each sprite's tags. The file lists them sprite by sprite, each sprite's by first frame."""
    if len(sprites) == 1:
        return dict.fromkeys(sprites, spans)
    owners = [title for title, _ in _extract_words([span.name for span in spans], sprites)]
    if not all(owners):
        owners = _owners_by_order(sprites, spans)
    by_sprite = defaultdict(list)
    for owner, span in zip(owners, spans, strict=True):
        by_sprite[owner].append(span)
    return by_sprite


def _restarts(before: Span, span: Span) -> bool:
    """Whether a new sprite begins here. A sprite lists its tags by first frame, longest first."""
    return (span.first, -span.last) < (before.first, -before.last)


def _owners_by_order(sprites: dict[str, list[_Name]], spans: list[Span]) -> list[str]:
    pairs = list(enumerate(pairwise(spans), 1))
    sure_starts = [at for at, (a, b) in pairs if _restarts(a, b)]
    likely_starts = [at for at, (a, b) in pairs if b.first <= a.first]
    animated = [title for title, names in sprites.items() if len(names) > 1]
    for starts in sure_starts, likely_starts:
        for titles in list(sprites), animated:
            if len(titles) == len(starts) + 1:
                runs = zip(titles, pairwise([0, *starts, len(spans)]), strict=True)
                return [title for title, (start, end) in runs for _ in range(start, end)]
    tagged_length = _tagged_length(spans)
    long_enough = [title for title, names in sprites.items() if _length(names) >= tagged_length]
    if not sure_starts and len(long_enough) == 1:
        return long_enough * len(spans)
    raise InputError(
        f"it holds {len(sprites)} sprites or layers, and does not say which one each tag is for",
        fix='Export each sprite alone with Split Layers off, or set Item Tagname to "{title} {tag}"'
        " (--tagname-format).",
    )


def _layers(names: list[_Name], frames: list[int]) -> Layers:
    layers: Layers = {}
    for name, frame in zip(names, frames, strict=True):
        layers.setdefault(name.layer, {}).setdefault(frame, name.image)
    return layers


def _sprite_timeline(names: list[_Name], spans: list[Span]) -> tuple[list[Span], Layers]:
    """The timeline for names that number the sprite's frames."""
    numbers = _frames(names)
    low, high, tagged_length = min(numbers), max(numbers), _tagged_length(spans)
    gaps = len(set(numbers)) <= high - low
    if low == 0 or tagged_length == high + 1:
        base = 0
    elif low == 1 and tagged_length == high:
        base = 1  # {frame1}
    elif names[0].default:
        base = 0
    elif not gaps:
        base = low
    else:
        cause = "frames are left out, and the names do not say whether they count from 0"
        raise InputError(cause, fix=f"Turn off Ignore Empty, or {_DEFAULT_FORMAT}.")
    last = high - base
    # With no gap to show that Ignore Empty was on, these may be any part of the sprite.
    if not gaps and low == base and (past_end := [span for span in spans if span.last > last]):
        raise InputError(
            f'tag "{past_end[0].name}" runs from frame {past_end[0].first} to {past_end[0].last}, '
            f"but the frames are 0 to {last}",
            fix="Export with Frames set to All frames and Ignore Empty off, or with Split Tags.",
        )
    return spans, _layers(names, [number - base for number in numbers])


def _tag_timeline(names: list[_Name], spans: list[Span]) -> tuple[list[Span], Layers]:
    """The timeline for names with a tag. They may count from the sprite's or the tag's start."""
    by_name = {span.name: span for span in spans}
    if unknown := [name.tag for name in names if name.tag and name.tag not in by_name]:
        cause = f'frames are named for the tag "{unknown[0]}", which is not among the tags'
        raise InputError(cause, fix="Export with the default Item Tagname, or without Split Tags.")
    bases = (0,) if min(_frames(names)) == 0 else (0, 1)
    if not names[0].default:
        bases = bases[::-1]
    for base in bases:
        for from_tag in True, False:
            frames = [
                number - base + (by_name[name.tag].first if from_tag and name.tag else 0)
                for name, number in zip(names, _frames(names), strict=True)
            ]
            placed = [(by_name[n.tag], at) for n, at in zip(names, frames, strict=True) if n.tag]
            if all(span.first <= frame <= span.last for span, frame in placed):
                return _exported(spans, {span for span, _ in placed}, frames), _layers(
                    names, frames
                )
    cause = "the frames' names do not agree with the tags"
    raise InputError(cause, fix=f"Turn off Split Tags, and {_DEFAULT_FORMAT}.")


def _exported(spans: list[Span], named: set[Span], frames: list[int]) -> list[Span]:
    """The tags whose frames were exported. An export of one tag still lists every tag."""
    known = set(frames).union(*(range(span.first, span.last + 1) for span in named))
    return [span for span in spans if known.issuperset(range(span.first, span.last + 1))]
