"""The list of breakpoints, and the field that adds one."""

from imgui_bundle import imgui

from scenarios.studio.debug_view import DebugView
from scenarios.studio.ui import theme, widgets
from scenarios.studio.ui.debug import rows

_TIP = "Type a line's number, a function, an address, a register or a variable, and press Enter"


def draw(view: DebugView) -> None:
    debugging = view.debugging
    widgets.heading("Breakpoints")
    imgui.same_line()
    if typed := widgets.prompt("add breakpoint", "Line, function, register, variable", _TIP):
        debugging.add_breakpoint(typed)
    if not debugging.breakpoints:
        widgets.hint("None. Type one, click in the listing's margin, or right-click a write.")
        return
    hits = [hit.breakpoint for hit in view.trace.hits] if view.trace else []
    with rows.scrolling("breakpoint list"):
        for number, stop in enumerate(debugging.breakpoints):
            if rows.margin(f"remove breakpoint {number}", True, "Click to remove it"):
                debugging.remove_breakpoint(stop)
            fill = theme.BAD_SOFT if stop == debugging.stopped_by else theme.CLEAR
            box = rows.row(f"breakpoint {number}", stop.label, fill)
            if imgui.is_item_clicked() and stop.kind == "place":
                view.show_place(int(stop.target))
            met = f"{count:,} in this frame" if (count := hits.count(stop)) else ""
            letters = box[2] / rows.letter_width() - len(met) - 2
            rows.write(box, 4, rows.shortened(stop.label, letters))
            rows.write(box, box[2] - 4, met, theme.MUTED, 1)
