"""The menu of a picture, an animation or an actor: rename, duplicate, mirror and remove."""

from imgui_bundle import imgui

from scenarios.studio.naming import NOUNS
from scenarios.studio.state import StudioState
from scenarios.studio.ui import widgets
from scenarios.studio.ui.theme import Icon

BUTTON_WIDTH, MENU_WIDTH = 30, 210
DUPLICATE, MIRROR, MIRRORED_COPY, REMOVE = "Duplicate", "Mirror", "Mirrored copy", "Remove"
#: Each action's icon and tip.
ACTIONS = {
    DUPLICATE: (Icon.CLONE, "Add a copy, under a new name"),
    MIRROR: (Icon.MIRROR, "Flip it left to right. An animation then moves the other way too."),
    MIRRORED_COPY: (Icon.CLONE, "Add a flipped copy: walk_right gives walk_left"),
    REMOVE: (Icon.TRASH, "Take it out, with all that refers to it. Undo brings it back."),
}


def act(state: StudioState, action: str, table: str, name: str) -> str:
    """Do one of the `ACTIONS`. Returns the name to select afterwards, or "" for none."""
    if action == REMOVE:
        state.remove(table, name)
        return ""
    if action == MIRROR:
        state.mirror(table, name)
        return name
    return state.duplicate(table, name, mirrored=action == MIRRORED_COPY)


def item_menu(state: StudioState, table: str, name: str) -> str | None:
    """A button that opens the menu. After an edit, returns what `act` does."""
    title, selected = f"Edit {NOUNS[table]} {name}", None
    tip = f'Rename, duplicate, mirror or remove "{name}"'
    usable = not state.art.problem
    if widgets.button(title, tip, icon=Icon.MORE, words="", width=BUTTON_WIDTH, active=usable):
        imgui.open_popup(title)
    imgui.set_next_window_size((MENU_WIDTH, 0))
    if imgui.begin_popup(title):
        with state.guarded():
            selected = _entries(state, table, name) if usable else None
        if selected is not None:
            imgui.close_current_popup()
        imgui.end_popup()
    return selected


def _entries(state: StudioState, table: str, name: str) -> str | None:
    # An Aseprite tag has no table until it is edited, and so none to rename or remove.
    has_table = state.document.get(table, name) is not None
    widgets.label("Name", 44)
    if imgui.is_window_appearing() and has_table:
        imgui.set_keyboard_focus_here()
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    tip = "Enter renames it. The scenario follows a new name, but your scripts do not."
    with widgets.enabled(has_table):
        entered, typed = widgets.field("new name", name, "", tip, flags)
    imgui.separator()
    chosen = None
    for action, (icon, tip) in ACTIONS.items():
        with widgets.enabled(has_table or action != REMOVE):
            chosen = action if widgets.entry(action, f"{icon}  {action}", tip=tip) else chosen
    if entered:
        state.rename(table, name, typed.strip())
        return typed.strip()
    return act(state, chosen, table, name) if chosen else None
