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
from scenarios.checks.heat_map import COLUMNS, HeatMap
from scenarios.checks.reports import cpu_charts, wording
from scenarios.checks.results import STATUSES, Result, exit_status

PROFILE_ROWS = 15
ZOOM = 2
# From no load to a line's limit, the colours only get lighter. Past it, they are one red.
_RAMP = np.array([(28, 32, 44), (38, 84, 140), (79, 159, 209), (226, 243, 255)])
_OVER = (255, 85, 69)
_WIDEST = 320  # a picture wider than this has narrow pixels


def check_name(path: Path) -> None:
    """Without this check, `--html *.toml` would take the first scenario as the page to write."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError("the page's name does not end in .html", file=path, fix="Add that ending.")


def save(path: Path, results: Sequence[Result]) -> None:
    template = string.Template(Path(__file__).with_name("report.html").read_text("utf-8"))
    body = [_contents(results)] if len(results) > 1 else []
    for number, result in enumerate(results):
        body += [f'<section id="s{number}">', *_section(result), "</section>"]
    status, summary = STATUSES[exit_status(results)], wording.summary(results)
    with creating(path) as scratch:
        page = template.substitute(status=status, summary=summary, body="\n".join(body))
        scratch.write_text(page, "utf-8")


def _escape(value: object) -> str:
    return html.escape(printable(str(value)))


def _cell(value: object, kind: str = "") -> str:
    return f'<td class="{kind}">{_escape(value)}</td>'


def _table(head: str, rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table>{head}\n{body}</table>" if body else ""


def _head(*titles: str) -> str:
    return f"<tr>{''.join(f'<th>{_escape(title)}</th>' for title in titles)}</tr>"


def _image(picture: np.ndarray | bytes, label: str, attributes: str) -> str:
    if isinstance(picture, np.ndarray):
        Image.fromarray(picture).save(stream := io.BytesIO(), "PNG")
        picture = stream.getvalue()
    source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    return f'<img alt="{_escape(label)}" {attributes} src="{source}">'


def _contents(results: Sequence[Result]) -> str:
    def row(number: int, result: Result) -> str:
        link = f'<td><a href="#s{number}">{_escape(result.file)}</a></td>'
        status = _cell(result.status, f"short {result.status}")
        return status + link + _cell(wording.run_summary(result))

    return _table("", (row(*each) for each in enumerate(results)))


def _section(result: Result) -> Iterator[str]:
    status = f'<span class="{result.status}">{result.status}</span>'
    summary = _escape(wording.run_summary(result))
    yield f"<h2>{_escape(result.file)} {status} <small>{summary}</small></h2>"
    if result.error:
        yield f'<pre class="error">{_escape(result.error)}</pre>'
    rows = [*map(wording.failure_row, result.failures), *map(wording.finding_row, result.findings)]
    yield _table(_head("", "Check", "Where", "What, and the fix"), map(_row, rows))
    for failure in result.failures:
        shots = (
            f"<figure>{_image(path.read_bytes(), kind, 'class=shot')}"
            f"<figcaption>{_escape(failure.subject)}: {kind}</figcaption></figure>"
            for kind, path in failure.images
        )
        yield f'<div class="row">{"".join(shots)}</div>'
    if result.cpu:
        yield from cpu_charts.figures(result.cpu)
    if result.heat_map and result.heat_map.frames:
        figures = _heat_map_figure(result.heat_map) + _worst_frame(result.heat_map)
        yield f'<div class="row">{figures}</div>'
    if result.profiles:
        yield f"<p>{wording.profile_heading(result)}.</p>"
    yield f'<div class="row">{_peaks(result)}{_assets(result)}{"".join(_profiles(result))}</div>'
    for notice in (*(f"Wrote {path}" for path in result.updated), *result.notices):
        yield f'<div class="notice">{_escape(notice)}</div>'


def _row(row: wording.Row) -> str:
    level = _cell("fail", "short failed") if row.fails else _cell("warning", "short warning")
    message = f'<td>{_escape(row.message)}<div class="fix">{_escape(row.fix)}</div></td>'
    return level + _cell(row.name, "short") + _cell(row.where, "short") + message


def _colours(loads: np.ndarray) -> np.ndarray:
    stops = np.linspace(0, 1, len(_RAMP))
    colours = np.stack([np.interp(loads, stops, channel) for channel in _RAMP.T], axis=-1)
    colours[loads > 1] = _OVER
    return colours.astype(np.uint8)


def _heat_map_figure(heat_map: HeatMap) -> str:
    loads = heat_map.loads
    lines = len(loads)
    heat = _image(_colours(loads), "heat map", f"width={COLUMNS} height={ZOOM * lines}")
    ramp = _image(_colours(np.linspace(0, 1, 64)[None]), "", 'class="key"')
    over = _image(_colours(np.full((1, 1), 2)), "", 'class="key over"')
    merged = f" A column is the worst of {heat_map.span:,} frames." if heat_map.span > 1 else ""
    return (
        f'<figure><div class="plot"><div class="lines"><small>line 0</small>'
        f"<small>{lines // 2}</small><small>{lines - 1}</small></div>{heat}</div>"
        f'<div class="frames"><small>frame 0</small><small>{heat_map.frames - 1:,}</small></div>'
        f"<figcaption>{_escape(heat_map.title)}.{merged}<br>"
        f"none{ramp}the line's limit &emsp;{over}past it</figcaption></figure>"
    )


def _worst_frame(heat_map: HeatMap) -> str:
    assert heat_map.worst is not None
    frame, load, limit, findings = heat_map.worst
    height, width = len(load), min(heat_map.picture.shape[1], _WIDEST)
    picture = _image(
        heat_map.picture, f"frame {frame}", f"width={ZOOM * width} height={ZOOM * height}"
    )
    loads = (load / limit)[:, None]
    bars = np.where(np.linspace(0, 1, 12, endpoint=False) < loads, loads, 0)
    meter = _image(_colours(bars), "each line's load", f"width=24 height={ZOOM * height}")
    found = {
        finding.line for finding in findings if finding.line is not None and finding.line < height
    }
    marks = "".join(f'<i style="top: {ZOOM * line}px"></i>' for line in sorted(found))
    line = int(loads.argmax())
    busiest = f"Line {line} has {load[line]:,} of {limit[line]:,} {heat_map.unit}."
    caption = busiest if load[line] else ""
    if marks:
        caption += " A dashed line marks a finding."
    return (
        f'<figure><div class="plot"><div class="mark">{picture}{marks}</div>{meter}</div>'
        f"<figcaption>The worst frame, {frame:,}. {_escape(caption)}</figcaption></figure>"
    )


def _bar(share: float, over: bool = False) -> str:
    fill = f'<div class="{"over" if over else ""}" style="width: {min(1, share):.0%}"></div>'
    return f'<td><div class="bar">{fill}</div></td>'


def _peaks(result: Result) -> str:
    rows = []
    for name, (value, limit, unit, frame) in result.peaks.items():
        used, available = (limit, value) if name in LOWER_LIMITS else (value, limit)
        numbers = _cell(f"{value:,.12g}", "number") + _cell(f"{limit:,.12g}", "number")
        bar = _bar(used / available if available else bool(used), used > available)
        rows.append(_cell(name, "short") + numbers + _cell(unit) + bar + _cell(frame, "number"))
    return _table(_head("Budget", "Worst", "Limit", "", "", "Frame"), rows)


def _assets(result: Result) -> str:
    rows = []
    for asset in result.assets:
        name, kind, *figures, banks = wording.asset_cells(asset)
        numbers = "".join(_cell(figure, "number") for figure in figures)
        rows.append(_cell(name, "short") + _cell(kind) + numbers + _cell(banks))
    return _table(_head(*map(str.capitalize, wording.ASSET_TITLES)), rows)


def _profiles(result: Result) -> Iterator[str]:
    for title, profile in result.profiles.items():
        whole = result.game_cycle or sum(time for _, time in profile)
        rows = (
            _cell(label, "short") + _cell(f"{time:,.0f}", "number") + _bar(time / whole)
            for label, time in profile[:PROFILE_ROWS]
        )
        yield _table(_head(title, "µs", ""), rows)
