"""What the Debug tab's lists have in common: a code font, and drawing only the rows in sight."""

import contextlib
from collections.abc import Iterator

from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.ui import canvas, theme, widgets

HEIGHT, FONT_SIZE = 17, 14
MARGIN = 18  # where breakpoints show


@contextlib.contextmanager
def scrolling(name: str, height: float = 0, flags: int = 0) -> Iterator[None]:
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
    with widgets.font("code", FONT_SIZE), widgets.area(name, 0, height, flags):
        yield
    imgui.pop_style_var()


def visible(count: int) -> Iterator[int]:
    """The numbers of the rows in sight. The caller adds each with `row`."""
    top = imgui.get_cursor_pos_y()
    first = min(count, int(imgui.get_scroll_y() // HEIGHT))
    imgui.set_cursor_pos_y(top + first * HEIGHT)
    yield from range(first, min(count, first + int(imgui.get_window_height() // HEIGHT) + 2))
    imgui.set_cursor_pos_y(top + count * HEIGHT)
    imgui.dummy((0, 0))


def scroll_into_view(number: int) -> None:
    """Centre a row, unless it is well in sight already."""
    top, height = number * HEIGHT - imgui.get_scroll_y(), imgui.get_window_height()
    if not HEIGHT <= top <= height - 2 * HEIGHT:
        imgui.set_scroll_y(max(0, number - int(height / HEIGHT / 2)) * HEIGHT)


def row(name: str, tip: str = "", fill: int = theme.CLEAR) -> Box:
    """A row that can be clicked."""
    box = widgets.surface(name, imgui.get_content_region_avail().x, HEIGHT, tip)
    canvas.fill(box, fill or (theme.CONTROL if imgui.is_item_hovered() else theme.CLEAR))
    return box


def margin(name: str, is_set: bool, tip: str) -> bool:
    """The start of a row, with its breakpoint. Returns whether it was clicked."""
    left, top, _, _ = widgets.surface(name, MARGIN, HEIGHT, tip)
    if is_set or imgui.is_item_hovered():
        canvas.dot((left + 8, top + HEIGHT / 2), 4.5, theme.BEAM if is_set else theme.BAD_SOFT)
    clicked = imgui.is_item_clicked()
    imgui.same_line()
    return clicked


def write(box: Box, x: float, words: str, colour: int = theme.TEXT, align: float = 0) -> None:
    """Draw text in a row, `x` from its left. With `align` 1, the text ends there."""
    words = widgets.encodable(words)
    left = round(box[0] + x - align * imgui.calc_text_size(words).x)
    imgui.get_window_draw_list().add_text((left, box[1] + 1), colour, words)


def letter_width() -> float:
    return imgui.calc_text_size("0" * 100).x / 100


def shortened(words: str, letters: float) -> str:
    return words if len(words) <= letters else f"{words[: max(0, int(letters) - 2)]}.."
