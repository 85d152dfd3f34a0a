"""Draggable gaps between panels.

Each function is called before the first of two panels is begun, and gives that panel's width or
height. It is named for the side whose panel keeps its size when the window is resized. `size` is
that panel's size until it is dragged, `least` its minimum, and `rest` the other panel's minimum.
"""

from imgui_bundle import imgui

from scenarios.studio.ui import canvas, theme, widgets

_ACROSS, _DOWN = 0, 1
_CURSORS = imgui.MouseCursor_.resize_ew, imgui.MouseCursor_.resize_ns
_TIP = "Drag to resize the panels. A double click restores them."

_dragged_sizes: dict[str, float] = {}


def left(name: str, size: float, least: float, rest: float) -> float:
    return _split(name, _ACROSS, size, least, rest, sizes_first=True)


def right(name: str, size: float, least: float, rest: float) -> float:
    return _split(name, _ACROSS, size, least, rest, sizes_first=False)


def top(name: str, size: float, least: float, rest: float) -> float:
    return _split(name, _DOWN, size, least, rest, sizes_first=True)


def bottom(name: str, size: float, least: float, rest: float) -> float:
    return _split(name, _DOWN, size, least, rest, sizes_first=False)


def _split(
    name: str, axis: int, size: float, least: float, rest: float, *, sizes_first: bool
) -> float:
    corner, space = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
    gap = imgui.get_style().item_spacing[axis]
    both = space[axis] - gap

    def limited(wanted: float) -> float:
        if both < least + rest:  # too small for both minimums, so each gives up its share
            return round(both * least / (least + rest))
        return round(max(least, min(both - rest, wanted)))

    size = limited(_dragged_sizes.get(name, size))
    first = max(1, size if sizes_first else both - size)
    if axis == _ACROSS:
        imgui.set_cursor_screen_pos((corner.x + first, corner.y))
        box = widgets.surface(f"splitter {name}", gap, space.y, _TIP)
    else:
        imgui.set_cursor_screen_pos((corner.x, corner.y + first))
        box = widgets.surface(f"splitter {name}", space.x, gap, _TIP)
    imgui.set_cursor_screen_pos(corner)
    if imgui.is_item_hovered() or imgui.is_item_active():
        imgui.set_mouse_cursor(_CURSORS[axis])
        canvas.fill(canvas.grown(box, 1 - gap / 2), theme.ACCENT)
    if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
        _dragged_sizes.pop(name, None)
    elif imgui.is_item_active() and imgui.is_mouse_dragging(0, 1):
        pointed = imgui.get_mouse_pos()[axis] - corner[axis] - gap / 2
        _dragged_sizes[name] = limited(pointed if sizes_first else both - pointed)
    return first
