"""Moving in time: play and pause, the timeline, and the beam's line and cycle."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.runtime.runner import Runner
from scenarios.studio.session import Session
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.theme import Icon

HEIGHT = 74
STEP_WIDTH, FIELD_WIDTH = 26, 56
STEPPER_WIDTH = 44 + 2 * (STEP_WIDTH + 2) + FIELD_WIDTH + theme.GAP


def play_button(session: Session, *, primary: bool = True) -> None:
    icon, words = (Icon.PAUSE, "Pause") if session.playing else (Icon.PLAY, "Play")
    if widgets.button("Play", "F2", icon=icon, words=words, width=78, primary=primary):
        session.toggle()


def draw(session: Session) -> None:
    if session.playback:
        _frames(session, session.playback.run)
        _beam(session, session.playback.run)


def _frames(session: Session, run: Runner) -> None:
    play_button(session)
    imgui.same_line()
    last = session.length - 1
    frame = _TimeControl("Frame", "F3", session.wanted, last, session.seek)
    frame.stepper(session.step_frames)
    tip = "Drag to any frame, back or forth. Blue marks are the scenario's timeline entries."
    left, top, width, _ = frame.track(tip)
    for entry_frame in {
        table.frame for table in run.source.scenario.timeline if table.frame <= last
    }:
        canvas.fill((left + entry_frame * width // max(1, last) - 1, top - 7, 2, 4), theme.BLUE)
    widgets.label(f"of {last:,}", 0)
    widgets.to_right(62)
    session.looping = widgets.checkbox("Loop", session.looping, "Start again after the last frame")


def _beam(session: Session, run: Runner) -> None:
    beam, (line, cycle) = run.backend.timing, session.beam
    tip = "Take the beam to the end of the frame"
    if widgets.button("Finish", tip, width=78, active=session.offset is not None):
        session.finish_frame()
    imgui.same_line()
    lines = _TimeControl(
        "Line", "F6", line, beam.lines - 1, lambda to: session.seek_beam(to, cycle)
    )
    lines.stepper(session.step_lines)
    tip = "The scanline that the inspectors show. A frame begins in the blank, at the right."
    left, top, width, _ = lines.track(tip)
    shown = width * run.backend.size[1] // beam.lines
    canvas.write((left + (width + shown) / 2, top + 5), "blank", theme.FAINT, 0.5)
    canvas.fill((left + shown, top + 7, 1, 7), theme.FAINT)
    last = beam.line_cycles - 1
    cycles = _TimeControl("Cycle", "F7", cycle, last, lambda to: session.seek_beam(line, to))
    cycles.stepper(session.step_cycles)


class _TimeControl(NamedTuple):
    """A control for the position in time, in frames, lines or cycles."""

    name: str
    key: str
    value: int
    highest: int
    seek: Callable[[int], None]

    def stepper(self, step: Callable[[int], None]) -> None:
        start, unit = imgui.get_cursor_pos_x(), self.name.lower()
        widgets.label(self.name, 0)
        imgui.set_cursor_pos_x(start + 44)
        if _arrow(f"previous {unit}", f"One {unit} back (Shift+{self.key})", Icon.LEFT):
            step(-1)
        imgui.same_line(0, 2)
        imgui.set_next_item_width(FIELD_WIDTH)
        typed = widgets.number(unit, self.value, 0, self.highest, f"Type a {unit}", step=0)
        if typed != self.value:
            self.seek(typed)
        imgui.same_line(0, 2)
        if _arrow(f"next {unit}", f"One {unit} on ({self.key})", Icon.RIGHT):
            step(1)

    def track(self, tip: str) -> Box:
        """Draw a slider, and return its rail's box."""
        imgui.same_line()
        space, height = imgui.get_content_region_avail().x - STEPPER_WIDTH, imgui.get_frame_height()
        box = widgets.surface(f"{self.name} track", space, height, tip)
        rail = left, top, width, _ = box[0] + 6, box[1] + height // 2 - 2, box[2] - 12, 4
        if imgui.is_item_active():
            share = max(0, min(1, (imgui.get_mouse_pos().x - left) / width))
            self.seek(round(share * self.highest))
        done = width * min(1, self.value / max(1, self.highest))
        canvas.fill(rail, theme.HOVERED, 2)
        canvas.fill((left, top, done, 4), theme.ACCENT, 2)
        canvas.dot((left + done, top + 2), 6, theme.ACCENT)
        imgui.same_line()
        return rail


def _arrow(name: str, tip: str, icon: str) -> bool:
    imgui.push_item_flag(imgui.ItemFlags_.button_repeat, True)
    pressed = widgets.button(name, tip, icon=icon, words="", width=STEP_WIDTH)
    imgui.pop_item_flag()
    return pressed
