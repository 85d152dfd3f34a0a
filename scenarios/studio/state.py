"""The studio's open document and tabs, and its menu commands."""

import contextlib
import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError
from scenarios.exporters import export
from scenarios.runtime.loading import start
from scenarios.runtime.reload import FileWatcher
from scenarios.runtime.run import Run
from scenarios.runtime.runner import Runner
from scenarios.studio import copying, naming
from scenarios.studio.animation_preview import preview
from scenarios.studio.animator import Animator
from scenarios.studio.art import Art
from scenarios.studio.bindings import Binding, Draft
from scenarios.studio.debugging import Debugging
from scenarios.studio.files import Opened, is_blank
from scenarios.studio.key_names import need_joystick
from scenarios.studio.picture_import import Import
from scenarios.studio.scene_edits import add_actor
from scenarios.studio.session import Session
from scenarios.studio.stops import Stops
from scenarios.window.keyboard import Keyboard

SCENE, ANIMATE, IMPORT, DEBUG = "Scene", "Animate", "Import", "Debug"

log = logging.getLogger("beamstep")


class Message(NamedTuple):
    text: str
    bad: bool
    at: float


class Exported(NamedTuple):
    folder: Path
    files: list[Path]
    notices: list[str]


def relative_path(path: Path) -> Path:
    """The path relative to the current folder, if it is inside it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


class StudioState:
    """The open document and its editors. `update`, between redraws, runs only the current tab."""

    def __init__(self, opened: Opened) -> None:
        self.document = document = opened.document
        self.art = Art(document)
        self.animator = Animator(document, self.art)
        self.scene = Session(self._run, metered=True)
        self.debugging = Debugging(self.scene)
        self.stops = Stops(self.scene)
        self.keyboard = Keyboard(self.scene.send_input)
        self.preview = Session(self._preview)
        self.importing: Import | None = None
        #: The key binding being edited, and the last one that was made.
        self.binding: Draft | None = None
        self.bound: Draft | None = None
        self.message, self._text_at_message = Message("", False, 0), ""
        self.tab = IMPORT if is_blank(document) else SCENE
        self.preview_machine = self.machine
        self._watched = FileWatcher()
        self._watched.add({document.path})
        self._built: tuple[object, object] = None, None
        self._previewed = ""
        self.internal_errors: set[str] = set()
        self.scene.play()
        self.preview.play()
        if opened.picture:
            self.import_picture(opened.picture)

    @property
    def machine(self) -> str:
        """The scenario's machine, or the last good run's while the file is broken."""
        try:
            return self.document.source.scenario.machine
        except InputError:
            if self.document.viewed_machine:
                return self.document.viewed_machine
            return self.scene.playback.run.source.scenario.machine if self.scene.playback else "gba"

    @property
    def problem(self) -> str:
        """Why the scenario does not run, whichever tab shows."""
        return self.shorten_paths(self.art.problem or self.scene.problem)

    @property
    def shows_scene(self) -> bool:
        return self.tab in (SCENE, DEBUG)

    @property
    def moving(self) -> bool:
        """Whether the current tab is animating, and so needs redrawing without input."""
        if self.tab == ANIMATE and self.animator.animation:
            return self.preview.playing or self.preview.busy
        return self.shows_scene and (self.scene.playing or self.scene.busy)

    @property
    def previewed_phase(self) -> int | None:
        actor = self.preview.playback.run.world.actors["actor"] if self.preview.playback else None
        return actor.step - 1 if actor and actor.playing == self.animator.name else None

    def update(self) -> None:
        if self._watched.changed():
            self.document.refresh()
        if refusal := self.document.refusal:
            self.document.refusal = None
            self.show_message(self.shorten_paths(str(refusal)), bad=True)
        self.art.update()
        self._choose_animation()
        scene = self.document.path, self.document.text, self.document.viewed_machine
        built = scene, (scene, self.animator.name, self.preview_machine)
        sessions = self.scene, self.preview
        for session, now, before in zip(sessions, built, self._built, strict=True):
            if now != before:
                session.reload()
        self._built = built
        if self.message.text and self._text_at_message != self.document.text:
            self.show_message("")  # "Saved" no longer holds
        if self._previewed != self.animator.name:
            self._previewed = self.animator.name
            self.preview.rewind()
        if self.shows_scene:
            self.debugging.update()
        elif self.tab == ANIMATE and self.animator.animation:
            self.preview.update()
        elif self.tab == IMPORT and self.importing:
            self.importing.update()
        if not self.shows_scene and not self.document.in_gesture:
            self.scene.load()

    def _choose_animation(self) -> None:
        animator, art = self.animator, self.art
        if not animator.name and art.animations:
            own = [name for name in art.animations if ":" not in name and name not in art.timed]
            animator.select(next(iter(own or art.animations)))
        elif not animator.name and art.images:
            animator.begin()
        if animator.sheet not in art.images:
            animator.sheet = next(iter(art.images), "")

    def _run(self) -> Runner:
        return start(self.document.path, self.document.plain, machine=self.document.viewed_machine)

    def _preview(self) -> Runner:
        return preview(self.document, self.animator.name, self.preview_machine)

    # Telling the user

    def show_message(self, text: str, bad: bool = False) -> None:
        self.message = Message(text, bad, time.monotonic())
        self._text_at_message = self.document.text

    def shorten_paths(self, problem: str) -> str:
        """A message, without the scenario's folder in front of each file."""
        return problem.replace(f"{self.document.path.parent}{os.sep}", "")

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """Whatever goes wrong in the block is reported, and the studio and its edits go on."""
        try:
            yield
        except InputError as error:
            self.show_message(self.shorten_paths(str(error)), bad=True)
        except Exception as error:
            if (fault := f"{type(error).__name__}: {error}") not in self.internal_errors:
                self.internal_errors.add(fault)
                log.exception("A fault in the studio:")
            self.show_message(f"A fault in the studio ({fault}). Your edits are safe.", bad=True)

    # The menus

    def import_picture(self, path: Path) -> None:
        self.importing, self.tab = Import.of(self.document, path), IMPORT

    def accept_import(self) -> None:
        """Add the picture, and open the tab where it is used."""
        if self.importing is None:
            return
        new, name = self.importing.existing is None, self.importing.accept()
        if new and self.importing.settings.kind == "layers":
            self.tab = SCENE
        elif new:
            self._start_animating(name)
        self.show_message(f'{"Added" if new else "Changed"} "{name}".')

    def _start_animating(self, sheet: str) -> None:
        """Open Animate, on the sheet's first animation if its file defines any."""
        self.art.update()
        tags = [name for name in self.art.animations if name.startswith(f"{sheet}:")]
        if sheet in self.art.timed:
            self.animator.select(tags[0] if tags else sheet)
            if not self.document.source.scenario.actors:
                add_actor(self.document, self.art.images[sheet][0], self.animator.name)
        else:
            self.animator.begin(sheet if self.art.animations else "walk")
        self.tab, self.animator.sheet = ANIMATE, sheet

    def rename(self, table: str, old: str, new: str) -> None:
        naming.rename(self.document, self.art, table, old, new)
        self.importing = None  # it may be of the old table
        if (table, old) == ("animations", self.animator.name):
            self.animator.name = new
        self.show_message(f'"{old}" is now "{new}".{self._scripts_warning()}')

    def remove(self, table: str, name: str) -> None:
        changed = naming.remove(self.document, self.art, table, name)
        self.importing = None
        if self.animator.animation is None:
            self.animator.name = ""
        uses = f", and its uses in {', '.join(changed)}" if changed else ""
        self.show_message(f'Removed "{name}"{uses}.{self._scripts_warning()}')

    def duplicate(self, table: str, name: str, mirrored: bool = False) -> str:
        new = copying.duplicate(self.document, self.art, table, name, mirrored)
        if table == "animations":
            self.animator.select(new)
        self.show_message(f'"{new}" is a {"mirrored " if mirrored else ""}copy of "{name}".')
        return new

    def mirror(self, table: str, name: str) -> None:
        copying.mirror(self.document, self.art, table, name)
        self.show_message(f'Mirrored "{name}".')

    def _scripts_warning(self) -> str:
        return " Scripts were not changed." if self.document.source.scenario.script_files else ""

    def begin_binding(self, actor: str, binding: Binding | None = None) -> Draft:
        self.binding = Draft(self.document, self.art, actor, binding)
        return self.binding

    def bind(self, draft: Draft) -> None:
        draft.apply()
        self.binding, self.bound = None, draft
        self.try_keys()

    def try_keys(self) -> None:
        self.tab = SCENE
        entries = self.document.source.scenario.keys if self.machine == "cpc" else []
        self.keyboard.joystick = any(need_joystick(entry.key) for entry in entries)
        self.scene.forget_input()
        self.scene.rewind()
        self.scene.play()
        self.show_message("The scene is playing, and takes your keys.")

    def set_machine(self, machine: str) -> None:
        """Look at the scene on a machine. The file is not edited."""
        self.document.viewed_machine = None if machine == self.document.own_machine else machine
        self.preview_machine = machine
        self.keyboard.joystick &= machine == "cpc"

    def keep_machine(self) -> None:
        """Make the machine being looked at the file's own."""
        self.document.edit("Change machine", {("machine",): self.machine})
        self.document.viewed_machine = None

    def save(self) -> None:
        error = self.document.check_before_saving()
        self._saved_by(self.document.save, error)

    def save_copy(self, name: str) -> None:
        error = self.document.check_before_saving()
        self._report_saved(self.document.save_copy(name), error)

    def save_as(self, path: Path) -> None:
        self._saved_by(lambda: self.document.save_as(path), self.document.check_before_saving())

    def keep_both(self) -> None:
        """Leave the file to the program that changed it, and go on in a copy."""
        self._saved_by(self.document.move_aside, self.document.check_before_saving())

    def _saved_by(self, write: Callable[[], None], error: InputError | None) -> None:
        before = self.document.path
        write()
        self._watched.add({self.document.path})
        if self.document.path != before:
            self.importing = None  # an example's pictures are now the copy's
        self._report_saved(self.document.path, error)

    def _report_saved(self, path: Path, error: InputError | None) -> None:
        if error:
            why = self.shorten_paths(str(error))
            self.show_message(f"Wrote {path.name}, which still does not load: {why}", bad=True)
        else:
            self.show_message(f"Saved {relative_path(path)}")

    def export(self) -> Exported:
        """Write the scene as it stands, saved or not, as source for its machine."""
        parent = Path.cwd() if self.document.bundled else self.document.path.parent
        folder = parent / f"{self.document.path.stem}-{self.machine}"
        run = self._run()
        known = len(run.notices)
        files = export(Run(run), folder)
        self.show_message(f"Exported to {relative_path(folder)}")
        return Exported(folder, files, run.notices[known:])

    def rescue(self) -> Path | None:
        """Write unsaved edits to a new file, for when the studio is killed or crashes."""
        document = self.document
        if not document.dirty:
            return None
        try:
            document.move_aside("unsaved")
        except InputError:
            fallback = Path(tempfile.mkdtemp(prefix="beamstep-"), document.path.name)
            fallback.write_bytes(document.text.encode(errors="surrogateescape"))
            return fallback
        return document.path
