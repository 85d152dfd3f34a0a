"""A check's results as one page that needs no other file and runs no script."""

import base64
import html
import io
import string
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from beamcore.errors import InputError, printable
from beamcore.folders import creating
from scenarios.backends.budget import LOWER_LIMITS
from scenarios.checks.chart import COLUMNS, Chart
from scenarios.checks.reports import wording as words
from scenarios.checks.results import STATUSES, Result, exit_status

PROFILE_ROWS = 15
ZOOM = 2
# From no load to a line's limit, the colours only get lighter. Past it, they are one red.
_RAMP = np.array([(28, 32, 44), (38, 84, 140), (79, 159, 209), (226, 243, 255)])
_OVER = (255, 85, 69)
_WIDEST = 320  # a picture wider than this has narrow pixels


def check_name(path: Path) -> None:
    """`--html *.toml` would else take the first scenario for the page."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError("the page's name does not end in .html", file=path, fix="Add that ending.")


def save(path: Path, results: Sequence[Result]) -> None:
    template = string.Template(Path(__file__).with_name("report.html").read_text("utf-8"))
    body = [_contents(results)] if len(results) > 1 else []
    for number, result in enumerate(results):
        body += [f'<section id="s{number}">', *_section(result), "</section>"]
    status, summary = STATUSES[exit_status(results)], words.summary(results)
    with creating(path) as scratch:
        page = template.substitute(status=status, summary=summary, body="\n".join(body))
        scratch.write_text(page, "utf-8")


def _text(value: object) -> str:
    return html.escape(printable(str(value)))


def _cell(value: object, kind: str = "") -> str:
    return f'<td class="{kind}">{_text(value)}</td>'


def _table(head: str, rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table>{head}\n{body}</table>" if body else ""


def _head(*titles: str) -> str:
    return f"<tr>{''.join(f'<th>{_text(title)}</th>' for title in titles)}</tr>"


def _image(picture: np.ndarray | bytes, label: str, attributes: str) -> str:
    if isinstance(picture, np.ndarray):
        Image.fromarray(picture).save(stream := io.BytesIO(), "PNG")
        picture = stream.getvalue()
    source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    return f'<img alt="{_text(label)}" {attributes} src="{source}">'


def _contents(results: Sequence[Result]) -> str:
    def row(number: int, result: Result) -> str:
        link = f'<td><a href="#s{number}">{_text(result.file)}</a></td>'
        return _cell(result.status, f"short {result.status}") + link + _cell(words.facts(result))

    return _table("", (row(*each) for each in enumerate(results)))


def _section(result: Result) -> Iterator[str]:
    status = f'<span class="{result.status}">{result.status}</span>'
    yield f"<h2>{_text(result.file)} {status} <small>{_text(words.facts(result))}</small></h2>"
    if result.error:
        yield f'<pre class="error">{_text(result.error)}</pre>'
    rows = [*map(words.failure_row, result.failures), *map(words.finding_row, result.findings)]
    yield _table(_head("", "Check", "Where", "What, and the fix"), map(_row, rows))
    for failure in result.failures:
        shots = (
            f"<figure>{_image(path.read_bytes(), kind, 'class=shot')}"
            f"<figcaption>{_text(failure.subject)}: {kind}</figcaption></figure>"
            for kind, path in failure.images
        )
        yield f'<div class="row">{"".join(shots)}</div>'
    if result.chart and result.chart.frames:
        yield f'<div class="row">{_heat_map(result.chart)}{_worst_frame(result.chart)}</div>'
    if result.profiles:
        yield f"<p>{words.pace(result)}.</p>"
    yield f'<div class="row">{_peaks(result)}{"".join(_profiles(result))}</div>'
    for notice in (*(f"Wrote {path}" for path in result.updated), *result.notices):
        yield f'<div class="notice">{_text(notice)}</div>'


def _row(row: words.Row) -> str:
    level = _cell("fail", "short failed") if row.fails else _cell("warning", "short warning")
    what = f'<td>{_text(row.what)}<div class="fix">{_text(row.fix)}</div></td>'
    return level + _cell(row.name, "short") + _cell(row.where, "short") + what


def _colours(shares: np.ndarray) -> np.ndarray:
    stops = np.linspace(0, 1, len(_RAMP))
    colours = np.stack([np.interp(shares, stops, channel) for channel in _RAMP.T], axis=-1)
    colours[shares > 1] = _OVER
    return colours.astype(np.uint8)


def _heat_map(chart: Chart) -> str:
    shares = chart.shares
    lines = len(shares)
    heat = _image(_colours(shares), "heat map", f"width={COLUMNS} height={ZOOM * lines}")
    ramp = _image(_colours(np.linspace(0, 1, 64)[None]), "", 'class="key"')
    over = _image(_colours(np.full((1, 1), 2)), "", 'class="key over"')
    merged = f" A column is the worst of {chart.span:,} frames." * (chart.span > 1)
    return (
        f'<figure><div class="plot"><div class="lines"><small>line 0</small>'
        f"<small>{lines // 2}</small><small>{lines - 1}</small></div>{heat}</div>"
        f'<div class="frames"><small>frame 0</small><small>{chart.frames - 1:,}</small></div>'
        f"<figcaption>{_text(chart.title)}.{merged}<br>"
        f"none{ramp}the line's limit &emsp;{over}past it</figcaption></figure>"
    )


def _worst_frame(chart: Chart) -> str:
    assert chart.worst is not None
    frame, load, limit, findings = chart.worst
    height, width = len(load), min(chart.picture.shape[1], _WIDEST)
    picture = _image(
        chart.picture, f"frame {frame}", f"width={ZOOM * width} height={ZOOM * height}"
    )
    bars = np.where(
        np.linspace(0, 1, 12, endpoint=False) < (load / limit)[:, None], (load / limit)[:, None], 0
    )
    meter = _image(_colours(bars), "each line's load", f"width=24 height={ZOOM * height}")
    found = {it.line for it in findings if it.line is not None and it.line < height}
    marks = "".join(f'<i style="top: {ZOOM * line}px"></i>' for line in sorted(found))
    line = int((load / limit).argmax())
    caption = f"Line {line} has {load[line]:,} of {limit[line]:,} {chart.unit}." * bool(load[line])
    caption += " A dashed line marks a finding." * bool(marks)
    return (
        f'<figure><div class="plot"><div class="mark">{picture}{marks}</div>{meter}</div>'
        f"<figcaption>The worst frame, {frame:,}. {_text(caption)}</figcaption></figure>"
    )


def _bar(share: float, over: bool = False) -> str:
    fill = f'<div class="{"over" * over}" style="width: {min(1, share):.0%}"></div>'
    return f'<td><div class="bar">{fill}</div></td>'


def _peaks(result: Result) -> str:
    rows = []
    for name, (value, limit, unit, frame) in result.peaks.items():
        used, room = (limit, value) if name in LOWER_LIMITS else (value, limit)
        numbers = _cell(f"{value:,.12g}", "number") + _cell(f"{limit:,.12g}", "number")
        bar = _bar(used / room if room else bool(used), used > room)
        rows.append(_cell(name, "short") + numbers + _cell(unit) + bar + _cell(frame, "number"))
    return _table(_head("Budget", "Worst", "Limit", "", "", "Frame"), rows)


def _profiles(result: Result) -> Iterator[str]:
    for title, profile in result.profiles.items():
        whole = result.game_cycle or sum(time for _, time in profile)
        rows = (
            _cell(label, "short") + _cell(f"{time:,.0f}", "number") + _bar(time / whole)
            for label, time in profile[:PROFILE_ROWS]
        )
        yield _table(_head(title, "µs", ""), rows)
