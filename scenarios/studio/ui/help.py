"""Help: the way from a picture to a playable scene, and every key."""

from collections.abc import Sequence

from imgui_bundle import imgui

from scenarios.studio.ui import theme, widgets

WIDTH = 1040
_STEPS = (
    ("1. Import", "Drop a picture on the window, check how it is cut, and add it to the scenario."),
    ("2. Animate", "Click the sheet's images in order. Drag a phase to set how far it moves."),
    ("3. Play", 'Press "Put it on a key...", then the key, then "Bind and try it".'),
    ("4. Export", "Save writes the scenario, and Export writes sources for the GBA or the CPC."),
)
# The keys that are in no menu.
_PANEL_KEYS = {
    "Animate": [
        ("Arrows", "Nudge the phase; by 8, with Shift"),
        (", and .", "Previous and next phase"),
        ("D, Delete", "Repeat the phase, delete it"),
    ],
    "Scene": [
        ("Ctrl+=, Ctrl+-", "Zoom in and out, as the wheel does"),
        ("Ctrl+0", "Fit the picture"),
        ("Ctrl+L, Ctrl+B", "The whole map, solid cells"),
        ("B, R, F, I", "Pencil, rectangle, fill, pick"),
        ("X, Z, A, S", "The GBA's A, B, L and R"),
    ],
}
_COLUMNS = (("File", "Edit", "Help"), ("Run",), ("View", *_PANEL_KEYS))

#: For each menu, its commands' keys and names.
Keys = dict[str, Sequence[tuple[str, str]]]


def page(menus: Keys) -> None:
    widgets.facts("steps", _STEPS)
    imgui.separator()
    groups = {**menus, **_PANEL_KEYS}
    if imgui.begin_table("keys", len(_COLUMNS)):
        for titles in _COLUMNS:
            imgui.table_next_column()
            for title in titles:
                widgets.heading(title)
                with widgets.font(size=theme.SMALL_SIZE + 1):
                    widgets.facts(title, groups[title])
        imgui.end_table()
