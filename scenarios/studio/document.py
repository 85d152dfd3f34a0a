"""The scenario being edited: its text, its undo history, and its file."""

import functools
import itertools
import os
import tomllib
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from beamcore.errors import InputError
from beamcore.files import as_text, read_bytes, replacing, writing
from scenarios import starters
from scenarios.examples import FOLDER
from scenarios.format.reader import MAX_SCENARIO_BYTES, Source, overlaid
from scenarios.notices import unlogged
from scenarios.runtime.loading import read_source, start
from scenarios.studio import paths
from scenarios.studio.toml_text import Key, look_up, put

BOM = "\ufeff"
_NAMED_TABLES = ("sheets", "images", "layers", "animations", "actors", "templates", "maps")


class Step(NamedTuple):
    """An edit's name, and the text that undoing or redoing it restores."""

    name: str
    text: str
    #: The folder that the text's paths start from, if the scenario has since moved.
    folder: Path | None = None


def unused_path(path: Path) -> Path:
    """This path, or else the first free one of name-2, name-3 and so on."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(free for free in itertools.chain([path], numbered) if not free.exists())


def check_unused(path: Path) -> None:
    """The studio never replaces a file that it did not open."""
    if os.path.lexists(path):
        raise InputError(f"there is already a {path.name}", fix="Use another name.")


class Document:
    """A scenario file. `text` keeps its every byte, and starts as `blank` for a new file."""

    def __init__(self, path: Path, blank: str = "") -> None:
        self.path = path
        self._on_disk = self._read()
        self._saved_text: str | None = blank if self._on_disk is None else self._on_disk
        self.text = self._saved_text
        self.undoable: list[Step] = []
        self.redoable: list[Step] = []
        #: True while the file has changed under unsaved edits, and the user has not chosen.
        self.conflict = False
        #: The machine being looked at, if not the file's own. It is never saved.
        self.viewed_machine: str | None = None
        #: Why the last drag was taken back, until the studio has said so.
        self.refusal: InputError | None = None
        self._gesture: Hashable = None

    @property
    def dirty(self) -> bool:
        return self.text != self._saved_text

    @property
    def exists(self) -> bool:
        return self._on_disk is not None

    @property
    def bundled(self) -> bool:
        """Whether this is one of the package's examples, which are never written to."""
        return self.path.resolve().is_relative_to(FOLDER.resolve())

    @property
    def toml(self) -> str:
        """The text without its byte order mark."""
        return self.text.removeprefix(BOM)

    @property
    def _bom(self) -> str:
        return BOM if self.text.startswith(BOM) else ""

    @property
    def own_machine(self) -> str | None:
        """The machine that the file runs on, or None while it is invalid."""
        checked = _checked(self.path, self.text, None)
        return None if isinstance(checked, InputError) else checked.scenario.machine

    @property
    def machines(self) -> list[str]:
        """The machines that the scenario is written for, and the one being looked at."""
        own = {self.own_machine, self.source.scenario.machine}
        return sorted({*filter(None, own), *_tables(self.source.text).get("on", {})})

    @property
    def plain(self) -> str:
        return as_plain(self.text)

    @property
    def source(self) -> Source:
        """The validated scenario. Raises `InputError` if the text is invalid."""
        checked = _checked(self.path, self.text, self.viewed_machine)
        if isinstance(checked, InputError):
            raise checked.with_traceback(None)
        return checked

    def load_error(self, text: str, machine: str | None = None) -> InputError | None:
        """Why `beamstep run` would refuse this text, with its art and names checked too."""
        try:
            with unlogged():
                start(self.path, as_plain(text), machine=machine)
        except InputError as error:
            return error
        return None

    def get(self, *key: str, machine: str | None = None) -> Any:
        """A value or a table as written, with a machine's `[on]` table laid over it, or None."""
        tables = _tables(self.source.text)
        own = look_up(tables, ("on", machine or self.source.scenario.machine))
        return look_up(overlaid(tables, own) if isinstance(own, dict) else tables, key)

    # Editing

    def edit(self, name: str, changes: Mapping[Key, Any], gesture: Hashable = None) -> None:
        """Set values, or remove them with None, unless that stops the scenario from loading.

        One `gesture` is one step of undo. Loading is too slow for a drag, so it waits for its end.
        """
        if gesture is None or gesture != self._gesture:
            self.end_gesture()
        text = self._bom + self.edited(changes)
        if isinstance(error := _checked(self.path, text, self.viewed_machine), InputError):
            raise error
        if gesture is None and (refusal := self._refusal(self.text, text, self.machines)):
            raise refusal
        self._set_text(name, text, gesture)

    def edited(self, changes: Mapping[Key, Any]) -> str:
        """`toml` with these values set, or removed with None."""
        text = self.toml
        for key, value in changes.items():
            if self.get(*key) != value:
                for place in self._keys_to_edit(key, removing=value is None):
                    text = put(text, place, value)
        return text

    def rewrite(self, name: str, toml: str, machines: Iterable[str] = ("gba", "cpc")) -> None:
        """Replace the text as one step, unless that stops it from loading on either machine."""
        self.end_gesture()
        if refusal := self._refusal(self.text, self._bom + toml, machines):
            raise refusal
        self._set_text(name, self._bom + toml)

    def _refusal(self, before: str, after: str, machines: Iterable[str]) -> InputError | None:
        """An error, if `after` does not load on a machine where `before` does."""
        for machine in machines if after != before else ():
            error = self.load_error(after, machine)
            if error and not self.load_error(before, machine):
                cause = f"that would stop it from loading on the {machine.upper()}: {error.cause}"
                return InputError(cause, fix=f"Nothing was changed. {error.fix}".strip())
        return None

    def key_to_edit(self, key: Key) -> Key:
        """Where a value is set: in the machine's `[on]` table, if that has it."""
        return self._keys_to_edit(key, removing=False)[0]

    def _keys_to_edit(self, key: Key, removing: bool) -> list[Key]:
        """The keys to edit: a value in the machine's `[on]` table is changed in that table."""
        tables, own = _tables(self.source.text), ("on", self.source.scenario.machine, *key)
        if key[0] == "on":
            return [key]
        if removing:
            return [own, key]
        absent = key[0] in _NAMED_TABLES and look_up(tables, key[:2]) is None
        named = absent and look_up(tables, own[:4])
        return [own if named or look_up(tables, own) is not None else key]

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def end_gesture(self) -> None:
        """Take a drag back if it ended where it began, or if the result does not load."""
        if self._gesture is None:
            return
        before, self._gesture = self.undoable[-1].text, None
        self.refusal = self._refusal(before, self.text, self.machines)
        if self.refusal or before == self.text:
            self.text = self.undoable.pop().text

    def undo(self) -> None:
        self._restore(self.undoable, self.redoable)

    def redo(self) -> None:
        self._restore(self.redoable, self.undoable)

    def _set_text(self, name: str, text: str, gesture: Hashable = None) -> None:
        if text != self.text:
            if gesture is None or gesture != self._gesture:
                self.undoable.append(Step(name, self.text))
            self.text, self._gesture = text, gesture
            self.redoable.clear()

    def _restore(self, out_of: list[Step], into: list[Step]) -> None:
        self.end_gesture()
        if out_of:
            step = out_of.pop()
            into.append(Step(step.name, self.text))
            self.text = self._moved(step.text, step.folder or self.path.parent, self.path.parent)

    # The file

    def refresh(self) -> None:
        """Follow the file if another program has saved it. Unsaved edits make that a conflict."""
        theirs = self._read()
        if theirs == self._on_disk:
            return
        self._on_disk = theirs
        if theirs is None:  # deleted, or between an editor's two steps of saving
            self.conflict = False
        elif self.dirty and theirs not in (self.text, self._saved_text):
            self.conflict = True
        elif self.dirty and theirs == self._saved_text:
            self.conflict = False
        else:
            self.load_theirs()

    def load_theirs(self) -> None:
        """Load the file as it is now. Undo brings the edits back."""
        if self._on_disk is not None:
            self._set_text("Reload from disk", self._on_disk)
        self.keep_mine()

    def keep_mine(self) -> None:
        """Go on with the edits. The next save replaces what the other program wrote."""
        self._saved_text, self.conflict = self._on_disk, False

    def save(self) -> None:
        """Write the file, whole or not at all. An example is first copied to the current folder."""
        if self.bundled:
            self.move_aside()
            return
        self.refresh()
        if self.conflict:
            raise InputError("another program has changed it", file=self.path, fix="Choose first.")
        if self.text != self._on_disk:
            self._save_as(self.path)

    def check_before_saving(self) -> InputError | None:
        """Refuse edits that stop the file from loading. Returns an older error, if any."""
        self.end_gesture()
        self.make_folder()
        error = self.load_error(self.text)
        if error and not (self._on_disk is not None and self.load_error(self._on_disk)):
            cause = f"not saved, as it would not load: {error.cause}"
            raise InputError(cause, file=error.file, place=error.place, fix="Undo, or mend it.")
        return error

    def save_copy(self, name: str) -> Path:
        """Write a copy where its relative paths stay valid, and go on editing this file."""
        stem = name[: -len(".toml")] if name.lower().endswith(".toml") else name
        if not stem.strip(". ") or set(stem) & set("/\\\0"):
            raise InputError(
                f'a copy cannot be called "{name}"', fix="Give a name, with no folder."
            )
        target = Path(stem).absolute() if self.bundled else self.path.with_name(f"{stem}.toml")
        if target == self.path:
            raise InputError(f"{target.name} is the file being edited", fix="Use another name.")
        check_unused(target)
        path = self._copy_example(target) if self.bundled else target
        self._write(path, self.text)
        return path

    def save_as(self, path: Path) -> None:
        """Go on in a new file, in any folder. An example's other files are copied beside it."""
        if path == self.path and not self.bundled:
            self.save()
            return
        check_unused(path)
        if self.bundled:
            files = starters.copy_of(self.path.stem)
            del files[self.path.name]
            starters.write_folder(path.parent, files)
            self._save_as(path)
            return
        self._make_folder(path)
        folder = self.path.parent
        text = self._moved(self.text, folder, path.parent)
        self._write(path, text)
        for steps in self.undoable, self.redoable:
            steps[:] = [step._replace(folder=step.folder or folder) for step in steps]
        self.path, self.text, self._on_disk = path, text, text
        self.keep_mine()

    @staticmethod
    def _moved(text: str, old: Path, new: Path) -> str:
        bom = BOM if text.startswith(BOM) else ""
        return bom + paths.moved(text.removeprefix(bom), old, new)

    def make_folder(self) -> None:
        """A new scenario's paths through ".." lead nowhere until its folder exists."""
        self._make_folder(self.path)

    def move_aside(self, label: str = "copy") -> None:
        """Save under an unused name, and edit that file from now."""
        if self.bundled:
            self._save_as(self._copy_example(unused_path(Path(self.path.stem).absolute())))
        else:
            self._save_as(unused_path(self.path.with_stem(f"{self.path.stem}-{label}")))

    def _copy_example(self, folder: Path) -> Path:
        starters.write_folder(folder, starters.copy_of(self.path.stem))
        return folder / self.path.name

    def _save_as(self, path: Path) -> None:
        self.end_gesture()
        self._write(path, self.text)
        self.path, self._on_disk = path, self.text
        self.keep_mine()

    @staticmethod
    def _make_folder(path: Path) -> None:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)

    def _write(self, path: Path, text: str) -> None:
        self._make_folder(path)
        with replacing(path) as scratch:
            scratch.write_bytes(text.encode(errors="surrogateescape"))

    def _read(self) -> str | None:
        if not os.path.exists(self.path):  # noqa: PTH110 - never raises
            return None
        return read_bytes(self.path, MAX_SCENARIO_BYTES).decode(errors="surrogateescape")


def as_plain(text: str) -> str:
    """A text as `beamstep run` would read it."""
    return as_text(text.encode(errors="surrogateescape"))


@functools.lru_cache(4)
def _checked(path: Path, text: str, machine: str | None) -> Source | InputError:
    """Panels ask on every redraw, so an error is cached too."""
    try:
        return read_source(path, as_plain(text), {"machine": machine} if machine else {})
    except InputError as error:
        return error


_tables = functools.lru_cache(4)(tomllib.loads)
