"""The frame's profile: each function's or line's own share of it, as a bar."""

from imgui_bundle import imgui

from scenarios.studio.debug_view import DebugView
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.debug import rows

BAR = theme.colour("62b8ff", 0.28)


def draw(view: DebugView) -> None:
    if (trace := view.trace) is None:
        return
    whole = trace.ended - trace.began
    imgui.same_line(0, 16)
    widgets.text(f"Own time, of the frame's {whole:,} cycles", theme.MUTED)
    with rows.scrolling("profile"):
        letter = rows.letter_width()
        for number in rows.visible(len(trace.profile)):
            name, cycles, place = trace.profile[number]
            tip = name if place is None else f"{name}. Click to show it in the listing."
            left, top, width, _ = box = rows.row(f"cost {number}", tip)
            if place is not None and imgui.is_item_clicked():
                view.show_place(place)
            start = 16 * letter
            length = max(1, (width - start) * min(1, cycles / whole))
            canvas.fill((left + start, top + 1, length, rows.HEIGHT - 2), BAR, 2)
            rows.write(box, 6 * letter, f"{cycles / whole:.1%}", align=1)
            rows.write(box, 15 * letter, f"{cycles:,}", theme.MUTED, 1)
            rows.write(box, start + 4, name)
