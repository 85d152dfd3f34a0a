"""A scene's values by name: `hero.x`, `hero.score`, `camera`, `sky.scroll`, a script's variables.

A watch is a name with attributes and indices. It is never evaluated, so it changes nothing.
"""

import re
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from beamcore.errors import InputError, did_you_mean
from scenarios.runtime.runner import Runner
from scenarios.scripts.stage import BaseStage
from scenarios.variables import UnsetVariableError
from scenarios.world.actors import Actor

SHOWN_ITEMS = 16
_PATH = re.compile(r"([^.\[]+)(.*)", re.DOTALL)
_PART = re.compile(r"""\.(\w+)|\[(-?[0-9]{1,9})\]|\[["']([^"']*)["']\]""")
_ABSENT = object()


class Watches:
    def __init__(self, run: Runner) -> None:
        self._run = run

    def names(self) -> dict[str, Any]:
        """What a watch can begin with. A script's variable hides a part of the scene."""
        world = self._run.world
        parts: dict[str, Any] = {"camera": world.view.camera, "screen": world.screen}
        parts |= {**world.windows, **world.texts, **world.layers}
        parts |= {actor.name: actor for actor in world.actors.live}
        for script in reversed(self._run.scripts):
            if program := script.program_state():
                parts |= program.variables
            for name, value in script.visible_names().items():
                # Reading `stage.lib` would install 8BP.
                if not name.startswith("__") and not isinstance(value, BaseStage):
                    parts[name] = value
        return parts

    def value(self, text: str) -> str | None:
        """None if the text begins with no known name."""
        if any(script.runs_to_end for script in self._run.scripts):
            try:
                return _shown(self._run.driver.variables[text])
            except UnsetVariableError:
                pass
        path, names = _PATH.fullmatch(text), self.names()
        if path is None or path[1] not in names:
            return None
        value, rest = names[path[1]], path[2]
        while rest:
            if not (part := _PART.match(rest)):
                fix = "Give a name, with attributes and indices: hero.x, or points[3]."
                raise InputError(f'"{text}" cannot be watched', fix=fix)
            key = int(part[2]) if part[2] else part[1] or part[3]
            value, rest = _member(value, key, text.removesuffix(rest)), rest[part.end() :]
        return _shown(value)


def _member(owner: Any, key: str | int, owner_name: str) -> Any:
    items: Any = owner.vars if isinstance(owner, Actor) else owner
    if isinstance(key, str) and not isinstance(owner, Mapping) and not key.startswith("_"):
        try:
            if (value := getattr(owner, key, _ABSENT)) is not _ABSENT:
                return value
        except Exception as error:  # a property of the script's own
            raise InputError(f"{owner_name}.{key} raises {error!r}") from None
    if isinstance(items, Mapping) and key in items:
        return items[key]
    is_list = isinstance(items, Sequence) or (isinstance(items, np.ndarray) and items.ndim > 0)
    if isinstance(key, int) and is_list:
        if not -len(items) <= key < len(items):
            raise InputError(f"{owner_name} has no item {key}", fix=f"It has {len(items)}.")
        return items[key]
    known = [*map(str, items)] if isinstance(items, Mapping) else []
    known += [name for name in dir(owner) if not name.startswith("_")]
    raise InputError(f'{owner_name} has no "{key}"', fix=did_you_mean(str(key), known))


def _shown(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, Actor) and not depth:
        playing = {"playing": value.playing} if value.playing else {}
        parts = {"at": value.at} | playing | value.vars
        return ", ".join(f"{name} {_shown(part, 1)}" for name, part in parts.items())
    if isinstance(value, list | tuple) and depth < 2:
        items = [_shown(item, depth + 1) for item in value[:SHOWN_ITEMS]]
        more = f", ... ({len(value):,} in all)" if len(value) > SHOWN_ITEMS else ""
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(items) + more)
    if type(value).__repr__ is object.__repr__:  # its address would differ from run to run
        return f"<{type(value).__name__}>"
    return reprlib.repr(value)
