"""An animation's phases in a row: choose, reorder, repeat, delete and time them."""

from imgui_bundle import imgui

from scenarios.format.values import MAX_COORDINATE
from scenarios.studio.animator import Animator
from scenarios.studio.art import pixels_of
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.theme import Icon

STRIP_HEIGHT = 164
CARD, PICTURE, CARD_HEIGHT, GAP = 76, 68, 104, 6
_UNITS = {"every": "Count video frames", "ms": "Count milliseconds, the same on both machines"}


def phase_strip(state: StudioState) -> None:
    animator = state.animator
    widgets.heading("Phases")
    if not animator.phases:
        widgets.hint("Each phase is an image, a time, and how far it moves the actor.")
        return
    before = animator.index
    _timing(state)
    _buttons(animator)
    with widgets.area("cards", flags=imgui.WindowFlags_.horizontal_scrollbar):
        _cards(state, follow=animator.index != before)


def _timing(state: StudioState) -> None:
    animator, playback = state.animator, state.preview.playback
    phase = animator.phases[animator.index]
    imgui.same_line(0, 24)
    widgets.label("Time", 0, 112)
    time = widgets.number("time", round(phase.time), 1, MAX_COORDINATE, "How long this phase shows")
    if time != round(phase.time):
        animator.retime(time, gesture="time")
    imgui.same_line()
    unit = widgets.choose("unit", animator.unit, _UNITS, words={"every": "frames"})
    if unit != animator.unit and playback:
        animator.change_unit(1000 * float(playback.run.backend.timing.frame_seconds))
    imgui.same_line()
    if widgets.button("Same time for all", "Give every phase this one's time"):
        animator.retime(phase.time, every_phase=True)


def _buttons(animator: Animator) -> None:
    index, last = animator.index, len(animator.phases) - 1
    widgets.to_right(4 * 88 + 3 * theme.GAP)
    if widgets.button("Earlier", "Or drag its card", icon=Icon.LEFT, width=88, active=index):
        animator.reorder(index - 1)
    imgui.same_line()
    if widgets.button("Later", "Or drag its card", icon=Icon.RIGHT, width=88, active=index < last):
        animator.reorder(index + 1)
    imgui.same_line()
    repeat = widgets.button("Repeat", "Add a copy of this phase (D)", icon=Icon.CLONE, width=88)
    if repeat or widgets.pressed(imgui.Key.d):
        animator.repeat()
    imgui.same_line()
    delete = widgets.button("Delete", "Take this phase out (Delete)", icon=Icon.TRASH, width=88)
    if delete or widgets.pressed(imgui.Key.delete):
        animator.delete()
    for key, step in (imgui.Key.comma, -1), (imgui.Key.period, 1):
        if widgets.pressed(key, repeat=True):
            animator.index = (index + step) % (last + 1)


def _cards(state: StudioState, follow: bool) -> None:
    animator, animation = state.animator, state.animator.animation
    if animation is None:
        return
    phases, unit = animator.phases, "ms" if animator.unit == "ms" else "fr"
    tip = "Click a phase to choose it (, and . also do). Drag it to reorder."
    left, top, _, _ = widgets.surface("cards", len(phases) * (CARD + GAP), CARD_HEIGHT + 2, tip)
    pointed = max(0, min(len(phases) - 1, int(imgui.get_mouse_pos().x - left) // (CARD + GAP)))
    if imgui.is_item_activated():
        animator.index = pointed
    elif imgui.is_item_active() and imgui.is_mouse_dragging(0) and pointed != animator.index:
        animator.reorder(pointed, "reorder")
    if follow:
        imgui.set_scroll_from_pos_x(animator.index * (CARD + GAP) - imgui.get_scroll_x())
    chosen, showing = animator.index, state.previewed_phase
    for index, phase in enumerate(animator.phases):
        x = left + 1 + index * (CARD + GAP)
        widgets.places[f"phase {index}"] = card = x, top + 1, CARD, CARD_HEIGHT
        canvas.fill(card, theme.ACCENT_SOFT if index == chosen else theme.INSET)
        canvas.thumbnail(
            pixels_of(phase.image, animation.mirror),
            (x + 4, top + 5, PICTURE, PICTURE),
            state.art.pixel_width,
        )
        canvas.write((x + 4, top + PICTURE + 7), str(index + 1), theme.MUTED)
        middle, moves = x + CARD / 2, phase.dx or phase.dy
        canvas.write((x + CARD - 4, top + PICTURE + 7), f"{phase.time:g} {unit}", align=1)
        offsets = widgets.signed(phase.dx, phase.dy) if moves else "still"
        canvas.write(
            (middle, top + PICTURE + 21), offsets, theme.BLUE if moves else theme.FAINT, 0.5
        )
        if index == showing:
            canvas.fill((x + 4, top + PICTURE + 2, PICTURE, 3), theme.GOOD)
        if index == chosen:
            canvas.outline(card, theme.ACCENT)
