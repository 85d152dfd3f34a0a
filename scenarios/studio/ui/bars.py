"""The menus with their shortcuts, the toolbar, and the status line."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from imgui_bundle import imgui

from scenarios.studio.files import Opened, can_open
from scenarios.studio.state import ANIMATE, DEBUG, IMPORT, SCENE, StudioState
from scenarios.studio.ui import theme, widgets
from scenarios.studio.ui.dialogs import Dialogs
from scenarios.studio.ui.theme import Icon

STATUS_HEIGHT = 22
MESSAGE_SECONDS, ERROR_SECONDS = 8, 16
MACHINES = {"gba": "GBA", "cpc": "CPC"}

_TABS = {
    IMPORT: (Icon.IMAGE, "Bring in a picture, and see what each machine makes of it (Ctrl+1)"),
    ANIMATE: (Icon.FILM, "Build animations from a sheet's images (Ctrl+2)"),
    SCENE: (Icon.SCREEN, "Play the scene, arrange it, and look inside the machine (Ctrl+3)"),
    DEBUG: (Icon.BUG, "See each write of the frame, set breakpoints, and step (Ctrl+4)"),
}
_HINTS = {
    IMPORT: "Drop a picture on this window at any time to import it.",
    ANIMATE: "Click a sheet's images to add phases. Drag a phase, or nudge it with the arrow keys.",
    DEBUG: "Click a write to take the beam there. A click in the listing's margin sets a "
    "breakpoint. While the scene plays, your keys go to it.",
    "Select": "Click a pixel to see what made it. Drag an actor to move it. "
    "While the scene plays, your keys go to it.",
    "Paint": "The right button erases, and Alt picks a tile. The wheel zooms, and the middle "
    "button pans.",
    "Block": "Solid actors, and those that walk to a cell, keep out of blocked cells.",
    "Control": "Your keys and clicks are remembered, and play again when you scrub back. "
    "On the GBA, X and Z are A and B, A and S are L and R, and Enter is Start.",
}
_KEYS = {"Ctrl": imgui.Key.mod_ctrl, "Shift": imgui.Key.mod_shift}


class Command(NamedTuple):
    name: str
    keys: str
    action: Callable[[], object]
    enabled: object = True
    repeats: bool = False


class Bars:
    def __init__(
        self,
        state: StudioState,
        dialogs: Dialogs,
        open_file: Callable[[Path], None],
        show: Callable[[Opened], None],
        close: Callable[[], object],
    ) -> None:
        self._show = show
        self._state, self._dialogs, self._open, self._close = state, dialogs, open_file, close

    def draw(self) -> None:
        menus = self._menus()
        chosen = self._menu_bar(menus) + self._toolbar(menus)
        if not imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            redo = menus["Edit"][1]
            menus["Edit"].append(redo._replace(keys="Ctrl+Shift+Z"))
            if imgui.get_io().want_text_input:  # a field has its own undo
                del menus["Edit"]
            chosen += [
                command
                for menu in menus.values()
                for command in menu
                if command.enabled and _shortcut_pressed(command)
            ]
        if self._state.tab == IMPORT and self._state.problem:  # the other tabs place their own
            widgets.problem(self._state.problem)
        for command in chosen:
            with self._state.guarded():
                command.action()

    def _menus(self) -> dict[str, list[Command]]:
        state, dialogs = self._state, self._dialogs
        document, scene = state.document, state.scene
        undo, redo = (
            f" {steps[-1].name.lower()}" if steps else ""
            for steps in (document.undoable, document.redoable)
        )
        session = state.preview if state.tab == ANIMATE else scene
        running = state.tab != IMPORT and session.playback
        in_scene = state.shows_scene and scene.playback
        return {
            "File": [
                Command("New...", "Ctrl+N", lambda: dialogs.new(self._show)),
                Command("Open...", "Ctrl+O", lambda: dialogs.pick("Open", can_open, self._open)),
                Command("Import a picture...", "Ctrl+I", dialogs.pick_picture),
                Command("Save", "Ctrl+S", state.save),
                Command("Save as...", "F12", dialogs.save_as),
                Command("Save a copy...", "Ctrl+Shift+S", dialogs.save_copy),
                Command("Export", "Ctrl+E", lambda: dialogs.exported(state.export())),
                Command("Quit", "Ctrl+Q", self._close),
            ],
            "Edit": [
                Command(f"Undo{undo}", "Ctrl+Z", document.undo, undo, True),
                Command(f"Redo{redo}", "Ctrl+Y", document.redo, redo, True),
                Command("Rename, copy or remove...", "Ctrl+R", dialogs.rename_or_remove),
                Command(
                    f"Make {MACHINES[state.machine]} the scenario's machine",
                    "Ctrl+M",
                    state.keep_machine,
                    state.machine != document.own_machine and document.viewed_machine,
                ),
            ],
            "View": [
                Command(tab, f"Ctrl+{number}", self._tab_switcher(tab))
                for number, tab in enumerate(_TABS, 1)
            ],
            "Run": [
                Command("Pause" if session.playing else "Play", "F2", session.toggle, running),
                *_steppers("frame", "F3", session.step_frames, running),
                *_steppers("scanline", "F6", scene.step_lines, in_scene),
                *_steppers("cycle", "F7", scene.step_cycles, in_scene),
                *_steppers("statement or instruction", "F8", state.debugging.step, in_scene),
                Command("Back to frame 0", "F5", session.rewind, running),
                Command(
                    "Forget the keys I pressed", "Shift+F5", scene.forget_input, scene.has_input
                ),
            ],
            "Help": [Command("First steps and keys", "F1", self._help)],
        }

    def _help(self) -> None:
        self._dialogs.help(
            {
                title: [(command.keys, command.name.rstrip(".")) for command in commands]
                for title, commands in self._menus().items()
            }
        )

    def _tab_switcher(self, tab: str) -> Callable[[], None]:
        return lambda: setattr(self._state, "tab", tab)

    def _menu_bar(self, menus: dict[str, list[Command]]) -> list[Command]:
        chosen = []
        if imgui.begin_menu_bar():
            for title, commands in menus.items():
                if not imgui.begin_menu(title):
                    widgets.register(f"menu {title}")
                    continue
                for command in commands:
                    if imgui.menu_item(command.name, command.keys, False, bool(command.enabled))[0]:
                        chosen.append(command)
                    widgets.register(f"menu {command.name}")
                imgui.end_menu()
            self._title()
            imgui.end_menu_bar()
        return chosen

    def _title(self) -> None:
        document = self._state.document
        status = "edited" if document.dirty else "saved" if document.exists else "not saved yet"
        status = "example: saving makes a copy" if document.bundled else status
        words = widgets.encodable(f"{document.path.name}  \u00b7  {status}")
        imgui.set_cursor_pos_x((imgui.get_window_width() - imgui.calc_text_size(words).x) // 2)
        widgets.text(words, theme.ACCENT if document.dirty else theme.MUTED)
        widgets.register("title", str(document.path))

    def _toolbar(self, menus: dict[str, list[Command]]) -> list[Command]:
        state = self._state
        tips = {tab: tip for tab, (_, tip) in _TABS.items()}
        words = {tab: f"{icon}  {tab}" for tab, (icon, _) in _TABS.items()}
        with widgets.font("bold"):
            state.tab = widgets.choose("tab", state.tab, tips, words=words, width=440)
        widgets.to_right(464)
        widgets.label("Machine", 0)
        tips = {"gba": "Run the scene on a Game Boy Advance", "cpc": "Run it on an Amstrad CPC"}
        machine = widgets.choose("machine", state.machine, tips, words=MACHINES, width=110)
        chosen = []
        if machine != state.machine:
            chosen.append(Command("", "", lambda: state.set_machine(machine)))
        files = {command.name: command for command in menus["File"]}
        (undo, redo, *_), save, export = menus["Edit"], files["Save"], files["Export"]
        what = "C sources" if state.machine == "gba" else "8BP sources and a BASIC listing"
        for gap, name, command, icon, width, tip in (
            (20, "Undo", undo, Icon.UNDO, 32, undo.name),
            (2, "Redo", redo, Icon.REDO, 32, redo.name),
            (20, "Save", save, Icon.SAVE, 84, "Write only what changed into the scenario"),
            (8, "Export", export, Icon.EXPORT, 94, f"Write the scene as {what}, for your own game"),
        ):
            imgui.same_line(0, gap)
            style = {"icon": icon, "words": "" if command in (undo, redo) else name}
            tip = f"{tip} ({command.keys})"
            if widgets.button(
                name, tip, width=width, active=command.enabled, primary=False, **style
            ):
                chosen.append(command)
        return chosen


def _steppers(unit: str, key: str, step: Callable[[int], None], enabled: object) -> list[Command]:
    return [
        Command(f"Next {unit}", key, lambda: step(1), enabled, repeats=True),
        Command(f"Previous {unit}", f"Shift+{key}", lambda: step(-1), enabled, repeats=True),
    ]


def _shortcut_pressed(command: Command) -> bool:
    *held, last = command.keys.split("+")
    key = imgui.Key[f"_{last}" if last.isdigit() else last.lower()]
    modifiers = sum(_KEYS[name].value for name in held)
    return imgui.get_io().key_mods == modifiers and imgui.is_key_pressed(key, command.repeats)


def status_bar(state: StudioState, tool: str) -> None:
    words, bad, at = state.message
    if words and time.monotonic() < at + (ERROR_SECONDS if bad else MESSAGE_SECONDS):
        widgets.text(words.replace("\n", " "), theme.BAD if bad else theme.GOOD)
        widgets.register("message")
        if imgui.is_item_hovered():
            widgets.tooltip(words)
        imgui.same_line(0, 24)
        widgets.text(widgets.current_tip())
    elif tip := widgets.current_tip():
        widgets.text(tip)
    else:
        widgets.text(_HINTS[tool if state.tab == SCENE else state.tab], theme.MUTED)
