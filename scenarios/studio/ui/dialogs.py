"""Modal dialogs: choosing and saving files, renaming, an export's result, and help."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from imgui_bundle import imgui

from scenarios.starters import SCENE
from scenarios.studio.document import unused_path
from scenarios.studio.files import Opened, is_picture, new_file, scenario_path
from scenarios.studio.naming import NOUNS
from scenarios.studio.state import Exported, StudioState, relative_path
from scenarios.studio.ui import help as help_page
from scenarios.studio.ui import item_menu, theme, widgets
from scenarios.studio.ui.theme import Icon

WIDTH, LIST_HEIGHT = 560, 320
LISTED_FILES = 14


class Dialogs:
    """The studio's dialogs, of which one shows at a time."""

    def __init__(self, state: StudioState) -> None:
        self._state = state
        self._body: Callable[[], None] | None = None
        self._error, self._width = "", WIDTH
        self._folder = Path.cwd() if state.document.bundled else state.document.path.parent
        self._typed = ""
        self._entries: list[Path] | None = None

    def draw(self) -> None:
        body = self._conflict if self._state.document.conflict else self._body
        if body and not imgui.is_popup_open("dialog"):
            imgui.open_popup("dialog")
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), 0, (0.5, 0.5))
        imgui.set_next_window_size((self._width, 0))
        imgui.push_style_var(imgui.StyleVar_.window_padding, (20, 16))
        showing, _ = imgui.begin_popup_modal("dialog", None, imgui.WindowFlags_.no_decoration)
        imgui.pop_style_var()
        if showing:
            body() if body else imgui.close_current_popup()
            if self._error:
                widgets.problem(self._error)
            imgui.end_popup()

    def _begin(self, body: Callable[[], None] | None, width: int = WIDTH) -> None:
        self._body, self._error, self._width = body, "", width

    @contextlib.contextmanager
    def _answering(self) -> Iterator[None]:
        """The dialog closes, unless the block fails: then it stays, and says why."""
        body = self._body
        self._begin(None)
        with self._state.guarded():
            yield
            return
        self._body, self._error = body, self._state.message.text

    def _cancel(self, name: str = "Cancel") -> None:
        if widgets.button(name, "Escape", width=90) or imgui.is_key_pressed(imgui.Key.escape):
            self._begin(None)

    def before_leaving(self, leave: Callable[[], object]) -> None:
        """Call `leave` now, or after asking what to do with unsaved edits."""

        def body() -> None:
            _heading(f"Save {self._state.document.path.name}?", "It has edits that are not saved.")
            if widgets.button("Save it", "Save, and go on", width=110, primary=True):
                with self._answering():
                    self._state.save()
                    leave()
            imgui.same_line()
            if widgets.button("Discard my edits", "Go on without saving"):
                with self._answering():
                    leave()
            widgets.to_right(90)
            self._cancel()

        self._begin(body) if self._state.document.dirty else leave()

    def _conflict(self) -> None:
        state, document = self._state, self._state.document
        title = f"{document.path.name} was changed by another program"
        _heading(title, "You have edits here that are not saved.")
        for name, tip, answer in (
            ("Keep both", "Go on in a copy beside it", state.keep_both),
            ("Load theirs", "Undo brings your version back", document.load_theirs),
            ("Keep mine", "Your next save replaces their changes", document.keep_mine),
        ):
            if widgets.button(name, tip, width=130, primary=name == "Keep both"):
                with self._answering():
                    answer()
            imgui.same_line()
        imgui.new_line()

    def new(self, show: Callable[[Opened], None]) -> None:
        machine = self._state.machine

        def body() -> None:
            nonlocal machine
            entered = self._destination("New scenario")
            if (
                widgets.button("Create", "It is written when you save", width=110, primary=True)
                or entered
            ):
                with self._answering():
                    opened = new_file(scenario_path(self._folder, self._typed), machine)
                    self.before_leaving(lambda: show(opened))
            imgui.same_line(0, 24)
            widgets.label("Machine", 0)
            tips = {"gba": "For the Game Boy Advance", "cpc": "For the Amstrad CPC"}
            words = {name: name.upper() for name in tips}
            machine = widgets.choose("new for", machine, tips, words=words, width=110)
            widgets.to_right(90)
            self._cancel()

        self._entries, self._typed = None, unused_path(self._folder / SCENE).stem
        self._begin(body)

    def save_as(self) -> None:
        document = self._state.document

        def body() -> None:
            entered = self._destination("Save as")
            tip = "Go on in the new file. Its paths still lead to your art."
            if widgets.button("Save there", tip, width=110, primary=True) or entered:
                with self._answering():
                    self._state.save_as(scenario_path(self._folder, self._typed))
            widgets.to_right(90)
            self._cancel()

        stem = document.path.stem
        # An example's other files go with it, so it is offered a folder of its own.
        self._entries, self._typed = None, f"{stem}/{stem}" if document.bundled else stem
        self._begin(body)

    def _destination(self, title: str) -> bool:
        """Choose a folder, and type a name. Returns whether Enter was pressed."""
        _heading(title, str(self._folder))
        chosen = self._browse(lambda path: path.suffix.lower() == ".toml")
        if chosen and chosen.is_dir():
            self._folder, self._entries = chosen.resolve(), None
        elif chosen:
            self._typed = chosen.stem
        widgets.label("Name", 0)
        return self._name_field(focus=imgui.is_window_appearing())

    def help(self, keys: help_page.Keys) -> None:
        def body() -> None:
            _heading("Help", "Point at any control, and the bottom line says what it does.")
            help_page.page(keys)
            self._cancel("Close")

        self._begin(body, help_page.WIDTH)

    def save_copy(self) -> None:
        document = self._state.document
        where = "in a new folder here" if document.bundled else "beside it"

        def body() -> None:
            _heading("Save a copy", f"You go on editing {document.path.name}. The copy is {where}.")
            entered = self._name_field(focus=imgui.is_window_appearing())
            if widgets.button("Save the copy", "Enter", width=130, primary=True) or entered:
                with self._answering():
                    self._state.save_copy(self._typed.strip())
            widgets.to_right(90)
            self._cancel()

        self._typed = f"{document.path.stem}-copy"
        self._begin(body)

    def rename_or_remove(self) -> None:
        state, scenario = self._state, self._state.document.source.scenario
        named = [(table, name) for table in NOUNS for name in getattr(scenario, table)]
        chosen: tuple[str, str] | None = None

        def body() -> None:
            nonlocal chosen
            _heading("Rename, copy or remove", "All that refers to it follows, except in scripts.")
            with widgets.panel("names", 0, LIST_HEIGHT, theme.INSET):
                for table, name in named:
                    words = f"{name}  ({NOUNS[table]})"
                    if widgets.entry(f"named {table} {name}", words, (table, name) == chosen):
                        chosen, self._typed = (table, name), name
            if chosen:
                entered = self._name_field(focus=False)
                if widgets.button("Rename", "Enter", width=80, primary=True) or entered:
                    with self._answering():
                        state.rename(*chosen, self._typed.strip())
                for action, (_, tip) in item_menu.ACTIONS.items():
                    imgui.same_line()
                    if widgets.button(action, tip):
                        with self._answering():
                            item_menu.act(state, action, *chosen)
                widgets.to_right(90)
            self._cancel()

        self._begin(body)

    def _name_field(self, focus: bool) -> bool:
        """Returns whether Enter was pressed in it."""
        if focus:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        _, self._typed = imgui.input_text("##name", self._typed)
        widgets.register("name")
        return imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)

    def exported(self, result: Exported) -> None:
        def body() -> None:
            count = len(result.files)
            _heading(f"Exported {count} files", f"They are in {relative_path(result.folder)}")
            with widgets.panel("files", 0, 21 * min(LISTED_FILES, count) + 12, theme.INSET):
                for file in result.files:
                    widgets.text(f"{Icon.FILE}  {file.relative_to(result.folder)}")
            for notice in result.notices:
                widgets.hint(notice, theme.ACCENT)
            self._cancel("Close")

        self._begin(body)

    def pick(
        self, title: str, accepts: Callable[[Path], bool], use: Callable[[Path], None]
    ) -> None:
        def body() -> None:
            _heading(title, str(self._folder))
            chosen = self._browse(accepts)
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(-98)
            entered, self._typed = imgui.input_text_with_hint(
                "##path",
                "Or type a path, and Enter",
                self._typed,
                imgui.InputTextFlags_.enter_returns_true,
            )
            widgets.register("path")
            chosen = self._folder / Path(self._typed.strip()).expanduser() if entered else chosen
            imgui.same_line()
            self._cancel()
            if chosen and chosen.is_dir():
                self._folder, self._entries, self._typed = chosen.resolve(), None, ""
            elif chosen:
                with self._answering():
                    use(chosen)

        self._entries, self._typed = None, ""
        self._begin(body)

    def pick_picture(self) -> None:
        self.pick("Import a picture", is_picture, self._state.import_picture)

    def _browse(self, accepts: Callable[[Path], bool]) -> Path | None:
        if self._entries is None:
            self._entries = [self._folder / ".."]
            with contextlib.suppress(OSError):  # a folder that cannot be read shows as empty
                seen = [path for path in self._folder.iterdir() if not path.name.startswith(".")]
                wanted = [path for path in seen if path.is_dir() or accepts(path)]
                self._entries += sorted(
                    wanted, key=lambda path: (accepts(path), path.name.casefold())
                )
        chosen = None
        with widgets.panel("entries", 0, LIST_HEIGHT, theme.INSET):
            for path in self._entries:
                icon = Icon.FILE if accepts(path) else Icon.FOLDER
                if widgets.entry(f"file {path.name}", f"{icon}  {path.name}"):
                    chosen = path
        return chosen


def _heading(title: str, detail: str) -> None:
    with widgets.font("bold", theme.FONT_SIZE + 3):
        widgets.text(title, wrap=True)
    widgets.text(detail, theme.MUTED, wrap=True)
    imgui.dummy((0, 4))
