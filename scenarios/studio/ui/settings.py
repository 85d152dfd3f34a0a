"""A page of an actor's or a layer's settings."""

from collections.abc import Sequence
from typing import Any

from imgui_bundle import imgui

from beamcore.errors import InputError
from scenarios.studio import settings
from scenarios.studio.scene_edits import WIDE_SCREEN
from scenarios.studio.settings import Setting
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets

LABEL_WIDTH, FIELD_GAP = 84, 4


def page(state: StudioState, table: str, name: str, title: str) -> None:
    document = state.document
    imgui.push_id(f"{table} {name}")
    for setting in settings.shown(document, table, name, title):
        value = settings.value_of(document, table, name, setting.key)
        with state.guarded():
            if (chosen := _control(state, setting, value, name)) != value:
                settings.change(document, state.art, table, name, setting.key, chosen)
    imgui.pop_id()


def _control(state: StudioState, setting: Setting, value: Any, owner: str) -> Any:
    name, tip = f"set {setting.key}", setting.tip
    label(setting.label)
    match setting.kind:
        case "switch":
            return switch(name, value, tip)
        case "switches":
            switched = []
            for part, on in zip(setting.parts, value, strict=True):
                switched.append(switch(f"{name} {part}", on, tip, part))
                imgui.same_line(0, 16)
            imgui.new_line()
            return switched
        case "word":
            typed = _text_field(name, value, "none", tip)
            return value if typed is None else typed
        case "numbers" if setting.parts:
            return numbers(name, value, setting.parts, tip)
        case "numbers":
            return number(name, value, tip)
        case "animation":
            words = {None: "Nothing"} | {each: each for each in state.art.animations}
            return widgets.drop_down(name, value, words, tip)
        case "actor":
            actors = state.document.source.scenario.actors
            tags = [*actors, *(table.type for table in actors.values())]
            words = {None: "Nobody"} | {tag: tag for tag in tags if tag and tag != owner}
            return widgets.drop_down(name, value, words, tip)
    return widgets.drop_down(name, value, setting.choices, tip)


def label(words: str) -> None:
    """A label whose control starts at the same distance from it, in a panel or a dialog."""
    left = imgui.get_cursor_pos_x()
    widgets.label(words, 0)
    imgui.set_cursor_pos_x(left + LABEL_WIDTH)


def switch(name: str, value: bool, tip: str, words: str = "") -> bool:
    _, value = imgui.checkbox(f"{words}##{name}", value)
    widgets.register(name, tip)
    return value


def number(name: str, value: float | None, tip: str, hint: str = "none") -> float | None:
    """A field for a number, which counts once it is left. Emptying it gives None."""
    typed = _text_field(name, "" if value is None else f"{value:.10g}", hint, tip)
    if not typed:
        return value if typed is None else None
    try:
        entered = float(typed.replace(",", "."))
    except ValueError:
        raise InputError(f'"{typed}" is not a number', fix="Type one like 2 or -0.5.") from None
    return int(entered) if entered.is_integer() else entered


def numbers(
    name: str, values: Sequence[float] | None, parts: Sequence[str], tip: str
) -> list[float] | None:
    """A row of numbers. Emptying one empties all; the others of a new area start as the GBA's."""
    width = (imgui.get_content_region_avail().x + FIELD_GAP) / len(parts) - FIELD_GAP
    result = None if values is None else list(values)
    for index, part in enumerate(parts):
        if index:
            imgui.same_line(0, FIELD_GAP)
        imgui.set_next_item_width(width)
        before = None if values is None else values[index]
        after = number(f"{name} {part}", before, f"{tip} ({part})", part)
        if before is not None:  # an empty field shows the whole word
            corner = imgui.get_item_rect_max()
            canvas.write((corner.x - 6, corner.y - 19), part[0], theme.FAINT, 1)
        if after is None and before is not None:
            result = None
        elif after is not None and after != before:
            result = result or list[float]([0, 0, *WIDE_SCREEN][: len(parts)])
            result[index] = after
    return result


def _text_field(name: str, text: str, hint: str, tip: str) -> str | None:
    """What was typed, once the field is left."""
    flags = imgui.InputTextFlags_.auto_select_all
    _, typed = imgui.input_text_with_hint(f"##{name}", hint, text, flags)
    widgets.register(name, tip)
    return typed.strip() if imgui.is_item_deactivated_after_edit() else None
