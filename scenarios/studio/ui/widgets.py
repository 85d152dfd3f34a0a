"""The controls that panels are made of. Each has a tip, and records where it was drawn."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.ui import theme

TIP_WIDTH = 340
LABEL_WIDTH = 76
DETAILS_MARGIN = 10, 30

Choice = TypeVar("Choice")

#: Where each named control is in this redraw, so that tests can click on it.
places: dict[str, Box] = {}
# Dialogs are drawn after the status bar, so it shows the tip of the redraw before.
_tips = {"shown": "", "next": ""}


def begin_redraw() -> None:
    places.clear()
    _tips.update(shown=_tips["next"], next="")


def show_tip(words: str) -> None:
    """Explain what is under the pointer in the status bar, where that covers nothing."""
    _tips["next"] = words


def current_tip() -> str:
    return _tips["shown"]


def register(name: str, tip: str = "") -> None:
    """Name the control just drawn, and give it its tip."""
    corner, size = imgui.get_item_rect_min(), imgui.get_item_rect_size()
    places[name] = corner.x, corner.y, size.x, size.y
    if tip and imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_disabled):
        show_tip(tip)


def begin_details() -> bool:
    """Begin a tooltip in the window's corner, clear of the inspector that it explains."""
    size = imgui.get_io().display_size
    corner = size.x - DETAILS_MARGIN[0], size.y - DETAILS_MARGIN[1]
    imgui.set_next_window_pos(corner, imgui.Cond_.always, (1, 1))
    return imgui.begin_tooltip()


def tooltip(words: str) -> None:
    if words and imgui.begin_tooltip():
        imgui.push_text_wrap_pos(TIP_WIDTH)
        with font():
            text(words)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


@contextlib.contextmanager
def coloured(**colours: int) -> Iterator[None]:
    for name, value in colours.items():
        imgui.push_style_color(imgui.Col_[name], value)
    yield
    imgui.pop_style_color(len(colours))


@contextlib.contextmanager
def font(name: str = "plain", size: float = theme.FONT_SIZE) -> Iterator[None]:
    imgui.push_font(theme.fonts[name], size)
    yield
    imgui.pop_font()


@contextlib.contextmanager
def enabled(condition: object) -> Iterator[None]:
    imgui.begin_disabled(not condition)
    yield
    imgui.end_disabled()


@contextlib.contextmanager
def area(name: str, width: float = 0, height: float = 0, flags: int = 0) -> Iterator[None]:
    """A part of the window that scrolls by itself. A size of 0 or less is from the far edge."""
    imgui.begin_child(name, (width, height), 0, flags | imgui.WindowFlags_.no_nav)
    yield
    imgui.end_child()


@contextlib.contextmanager
def panel(
    name: str, width: float = 0, height: float = 0, fill: int = theme.PANEL
) -> Iterator[None]:
    with coloured(child_bg=fill):
        padded = imgui.ChildFlags_.always_use_window_padding
        imgui.begin_child(name, (width, height), padded, imgui.WindowFlags_.no_nav)
    yield
    imgui.end_child()


def text(words: str, colour: int = theme.TEXT, *, wrap: bool = False) -> None:
    words = encodable(words)
    with coloured(text=colour):
        imgui.text_wrapped(words) if wrap else imgui.text_unformatted(words)


def encodable(words: str) -> str:
    """A file's name can hold bytes that are no characters."""
    return words.encode(errors="replace").decode()


def signed(*numbers: int) -> str:
    return ", ".join(f"{number:+}" if number else "0" for number in numbers)


def hint(words: str, colour: int = theme.MUTED) -> None:
    with font(size=theme.SMALL_SIZE + 1):
        text(words, colour, wrap=True)


def heading(words: str, aside: str = "") -> None:
    imgui.align_text_to_frame_padding()
    with font("bold"):
        text(words)
    if aside:
        imgui.same_line()
        text(aside, theme.MUTED)


def label(words: str, width: float = LABEL_WIDTH, field: float = -1) -> None:
    """Draw a label to the left of the next control. A `width` of 0 fits the text."""
    imgui.align_text_to_frame_padding()
    text(words, theme.MUTED)
    imgui.same_line(width + imgui.get_style().window_padding.x if width else 0)
    imgui.set_next_item_width(field)


def to_right(width: float) -> None:
    """Continue the same row, `width` from its right end."""
    imgui.same_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - width)


def button(
    name: str,
    tip: str,
    *,
    icon: str = "",
    words: str | None = None,
    width: float = 0,
    primary: bool = False,
    active: object = True,
) -> bool:
    """A button, labelled `words` or else `name`. A `primary` button is highlighted."""
    shown = "  ".join(filter(None, (icon, name if words is None else words)))
    bright = dict.fromkeys(("button_hovered", "button_active"), theme.ACCENT_HOVERED)
    colours = {"button": theme.ACCENT, "text": theme.INSET, **bright} if primary else {}
    with enabled(active), coloured(**colours):
        pressed = imgui.button(f"{encodable(shown)}###{name}", (width, 0))
    register(name, tip)
    return pressed


def choose(
    name: str,
    chosen: Choice,
    tips: Mapping[Choice, str],
    *,
    words: Mapping[Choice, str] = {},
    width: float = 0,
) -> Choice:
    """A row of radio buttons. Returns the choice. `width` is the whole row's."""
    button_width, result = (width - 2 * (len(tips) - 1)) / len(tips) if width else 0, chosen
    for number, (choice, tip) in enumerate(tips.items()):
        if number:
            imgui.same_line(0, 2)
        down = dict.fromkeys(("button", "button_hovered", "button_active"), theme.ACCENT_SOFT)
        with coloured(**(down | {"text": theme.ACCENT} if choice == chosen else {})):
            shown = words.get(choice, str(choice))
            pressed = imgui.button(f"{shown}###{name} {choice}", (button_width, 0))
        register(f"{name} {choice}", tip)
        result = choice if pressed else result
    return result


def drop_down(name: str, chosen: Choice, words: Mapping[Choice, str], tip: str) -> Choice:
    left, top = imgui.get_cursor_screen_pos()
    arrow, draw = (left + imgui.calc_item_width() - 18, top + 5), imgui.get_window_draw_list()
    flags = imgui.ComboFlags_.no_arrow_button | imgui.ComboFlags_.height_large
    opened = imgui.begin_combo(f"##{name}", words.get(chosen, str(chosen)), flags)
    draw.add_text(arrow, theme.MUTED, theme.Icon.DOWN)
    if opened:
        for choice, shown in words.items():
            if entry(f"{name} {choice}", shown, choice == chosen):
                chosen = choice
        imgui.end_combo()
    else:
        register(name, tip)
    return chosen


def entry(name: str, words: str, chosen: bool = False, tip: str = "") -> bool:
    """A line of a list."""
    pressed, _ = imgui.selectable(encodable(f"{words}###{name}"), chosen)
    register(name, tip)
    return pressed


def number(name: str, value: int, lowest: int, highest: int, tip: str, step: int = 1) -> int:
    """A whole number to type, with buttons unless `step` is 0."""
    changed, typed = imgui.input_int(f"##{name}", value, step, 8 * step)
    register(name, tip)
    return max(lowest, min(highest, typed)) if changed else value


def field(name: str, value: str, example: str, tip: str, flags: int = 0) -> tuple[bool, str]:
    """A text field as wide as the rest of its row. `example` shows while it is empty."""
    imgui.set_next_item_width(-1)
    with coloured(text_disabled=theme.FAINT):
        changed, value = imgui.input_text_with_hint(f"##{name}", example, value, flags)
    register(name, tip)
    return changed, value


def prompt(name: str, example: str, tip: str) -> str:
    """A field that returns its text on Enter, and is then emptied."""
    entered, typed = field(name, "", example, tip, imgui.InputTextFlags_.enter_returns_true)
    return typed.strip() if entered else ""


def checkbox(name: str, value: bool, tip: str) -> bool:
    padding = imgui.get_style().frame_padding.y
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + padding - 1)
    imgui.push_style_var_y(imgui.StyleVar_.frame_padding, 1)
    _, value = imgui.checkbox(name, value)
    imgui.pop_style_var()
    register(name, tip)
    return value


def surface(name: str, width: float, height: float, tip: str = "") -> Box:
    """An empty box to draw in, which receives mouse input."""
    imgui.invisible_button(name, (max(1, width), max(1, height)))
    register(name, tip)
    return places[name]


def facts(name: str, rows: Sequence[tuple[str, ...]]) -> None:
    """Rows of a name and its values."""
    if imgui.begin_table(name, len(rows[0]), imgui.TableFlags_.sizing_fixed_fit):
        for row in rows:
            for column, cell in enumerate(row):
                imgui.table_next_column()
                text(cell, theme.TEXT if column else theme.MUTED)
        imgui.end_table()


def problem(words: str) -> None:
    """Draw an error in a red box."""
    flags = imgui.ChildFlags_.always_use_window_padding | imgui.ChildFlags_.auto_resize_y
    with coloured(child_bg=theme.BAD_SOFT):
        imgui.begin_child("problem", (0, 0), flags)
    text(f"{theme.Icon.WARNING}  {words}", wrap=True)
    imgui.end_child()
    register("problem")


def pressed(key: imgui.Key, *, repeat: bool = False) -> bool:
    """Whether a panel's shortcut key was pressed, outside text fields and dialogs."""
    return not keys_taken() and imgui.is_key_pressed(key, repeat)


def keys_taken() -> bool:
    return imgui.get_io().want_text_input or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
