"""What the frame cost: a bar beside each line of the picture, and the findings in words."""

import numpy as np
from imgui_bundle import imgui

from scenarios.backends.budget import LOWER_LIMITS, Usage
from scenarios.backends.inspection import Box, Row, Section, Table
from scenarios.studio.finding_titles import TITLES
from scenarios.studio.playback import Playback
from scenarios.studio.session import Session
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.canvas import View

WIDTH, BARS = 60, 44
LIMIT_AT = 0.8  # the limit's place along a bar, which leaves space to show an overrun
WARNING_SHARE = 0.8
PROFILE_ROWS = 8
WITHIN = "This frame is within all of the machine's limits."
PASSED = "No findings here. What is marked below is allowed by the scenario, or in another frame."


def strip(session: Session, view: View, picture: Box, viewport: Box, hovered: bool) -> None:
    """Draw to the right of `picture`, level with the lines that `view` shows."""
    playback = session.playback
    if playback is None or playback.reading is None or playback.budget is None:
        return
    load = playback.reading.load
    limit = playback.reading.limit
    first = playback.run.inspector().corner[1]
    left, top = picture[0] + picture[2] + 8, view.point(0, first)[1]
    widgets.places["budget"] = box = left, top, BARS, len(load) * view.down
    canvas.fill(box, theme.PANEL)
    for line in np.flatnonzero(load).tolist():
        share = load[line] / limit[line]
        colour = theme.BAD if share > 1 else theme.ACCENT if share > WARNING_SHARE else theme.GOOD
        length = max(2, min(BARS, round(share * LIMIT_AT * BARS)))
        canvas.fill((left, top + line * view.down, length, view.down), colour)
    canvas.fill((left + round(LIMIT_AT * BARS), top, 1, box[3]), theme.FAINT)
    if top - 17 < viewport[1]:
        canvas.fill((left, viewport[1], BARS, 17), theme.INSET)
    canvas.write((left + BARS / 2, max(viewport[1], top - 17)), "Budget", theme.MUTED, 0.5)
    mouse = imgui.get_mouse_pos()
    if hovered and canvas.inside(box, (mouse.x, mouse.y)):
        line = int((mouse.y - top) // view.down)
        values = f"{load[line]:,} of {limit[line]:,} {playback.budget.unit}"
        widgets.tooltip(f"{playback.budget.title}\nLine {line}: {values}")
        if imgui.is_mouse_down(0):
            session.seek_beam(line)


def _is_passed(name: str, peak: Usage) -> bool:
    return peak.value < peak.limit if name in LOWER_LIMITS else peak.value > peak.limit


def _peak_row(name: str, peak: Usage) -> Row:
    value, limit = f"{peak.value:,g}", f"{peak.limit:,g}"
    if name in LOWER_LIMITS:
        amount = f"{value} {peak.unit}, least {limit}"
    elif peak.value > peak.limit or not peak.limit:
        amount = f"{value} {peak.unit}, limit {limit}"
    else:
        amount = f"{value} of {limit} {peak.unit}"
    if _is_passed(name, peak):
        return Row((TITLES[name], amount), tone="current")
    return Row((TITLES[name], amount), tone="" if peak.value else "idle")


def sections(playback: Playback, line: int) -> list[Section]:
    budget, reading = playback.budget, playback.reading
    if budget is None or reading is None:
        return ["No frame has been measured yet."]
    lines = {"Fullest": int(np.argmax(reading.load / reading.limit))}
    lines |= {"At the beam": line} if line < len(reading.load) else {}
    rows = [
        Row((name, str(at), f"{reading.load[at]:,} of {reading.limit[at]:,} {budget.unit}"))
        for name, at in lines.items()
    ]
    peaks = [_peak_row(name, peak) for name, peak in budget.peaks.items()]
    profiles = [
        Table(title, ("", ""), [Row((what, f"{us:,.0f} µs")) for what, us in rows[:PROFILE_ROWS]])
        for title, rows in budget.profiles().items()
        if rows
    ]
    findings = [f"{theme.Icon.WARNING}  {TITLES[it.name]}, {it}" for it in reading.findings]
    passed = any(_is_passed(name, peak) for name, peak in budget.peaks.items())
    return [
        *(findings or [PASSED if passed else WITHIN]),
        Table(budget.title, ("", "Line", ""), rows),
        Table("The worst in the frames measured", ("", ""), peaks),
        *profiles,
        *playback.run.notices,
    ]
