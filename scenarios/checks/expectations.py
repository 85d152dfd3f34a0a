"""A scenario's `[[expect]]` entries: validated before the run, and tested during it."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from beamcore.errors import InputError, did_you_mean
from scenarios.checks.goldens import Goldens
from scenarios.checks.results import Failure
from scenarios.format.checks import ExpectTable
from scenarios.runtime.runner import Runner
from scenarios.variables import UnsetVariableError
from scenarios.world.actors import Actor

ACTOR_KEYS = ("at", "cell", "image", "visible", "playing", "vars")
QUOTED_CHARACTERS = 200
_DIGITS = 6  # decimal places compared; any more are rounding error


class Expectations:
    """Call `test_frame` after each frame, and `test_end` after the last."""

    def __init__(self, run: Runner, goldens: Goldens) -> None:
        self._run, self._source, self._goldens = run, run.source, goldens
        self._entries = self._source.scenario.expect
        self._by_frame: dict[int | None, list[int]] = defaultdict(list)
        self.failures: list[Failure] = []
        self.tested = 0
        for number, entry in enumerate(self._entries):
            self._validate_keys(number, entry)
            self._validate_values(number, entry)
            self._by_frame[entry.frame].append(number)
        #: How many frames the entries need.
        self.length = 1 + max((frame for frame in self._by_frame if frame is not None), default=0)
        # A script can give an actor any name, so only the run can tell that one is misspelt.
        named = {entry.actor for entry in self._entries if entry.actor is not None}
        self._unseen = named if self._source.scenario.script_files else set()

    def test_frame(self) -> None:
        if self._unseen:
            self._unseen = {tag for tag in self._unseen if not self._actors(tag)}
        self._test(self._run.frame - 1)

    def test_end(self) -> None:
        self._test(None)
        for number, entry in enumerate(self._entries):
            if entry.actor in self._unseen:
                cause = f'there is no actor or type "{entry.actor}" in any frame'
                fix = did_you_mean(entry.actor, self._run.actors)
                raise self._source.error(("expect", number, "actor"), cause, fix)

    def _validate_keys(self, number: int, entry: ExpectTable) -> None:
        given = [key for key, value in entry if value not in (None, {})]
        actor_keys = [key for key in ACTOR_KEYS if key in given]
        if actor_keys not in ([], ["vars"]) and "actor" not in given:
            cause, fix = f'"{actor_keys[0]}" is about no actor', 'Add actor = "NAME".'
        elif "actor" in given and not actor_keys:
            cause = f'it tests nothing about "{entry.actor}"'
            fix = f"Add one of: {', '.join(ACTOR_KEYS)}."
        elif ("pixel" in given) != ("colour" in given):
            cause, fix = '"pixel" and "colour" go together', "Give both."
        elif set(given) <= {"frame"}:
            cause, fix = "it tests nothing", "Add an actor, vars, a pixel, a golden or a text."
        else:
            return
        raise self._source.error(("expect", number), cause, fix)

    def _validate_values(self, number: int, entry: ExpectTable) -> None:
        run, source = self._run, self._source
        frames, (width, height) = source.scenario.frames, run.backend.size

        def refuse(key: str, cause: str, fix: str) -> InputError:
            return source.error(("expect", number, key), cause, fix)

        if frames is not None and entry.frame is not None and entry.frame >= frames:
            cause = f"frame {entry.frame} is past the run, whose last is {frames - 1}"
            raise refuse("frame", cause, f"Frames count from 0: set frames = {entry.frame + 1}.")
        if entry.pixel and not (entry.pixel[0] < width and entry.pixel[1] < height):
            fix = f"Use up to [{width - 1}, {height - 1}]."
            raise refuse("pixel", f"{list(entry.pixel)} is off the screen", fix)
        if entry.text is not None and not entry.text.strip():
            raise refuse("text", "a blank text tests nothing", "Give a part of what is printed.")
        if entry.actor is not None and run.scene:
            with source.at("expect", number, "actor"):
                run.world.names.expect_actor(entry.actor)
        for name, value in entry.vars.items() if entry.actor is None else ():
            with source.at("expect", number, "vars", name):
                run.driver.variables.as_stored(name, value)
        animations = run.world.animations.named if run.scene else {}
        if entry.playing and not any(_plays(name, entry.playing) for name in animations):
            fix = did_you_mean(entry.playing, animations)
            raise refuse("playing", f'there is no animation "{entry.playing}"', fix)
        if entry.golden is not None:
            with source.at("expect", number, "golden"):
                self._goldens.declare(entry.golden)

    def _test(self, frame: int | None) -> None:
        source = self._source
        for number in self._by_frame.get(frame, ()):
            with source.at("expect", number):
                failures = list(self._failures(self._entries[number]))
            self.tested += 1
            for failure in failures:
                place = source.locations.describe(("expect", number, failure.key))
                self.failures.append(failure._replace(frame=self._run.frame - 1, place=place))

    def _actors(self, tag: str) -> list[Actor]:
        run = self._run
        live = run.world.actors.tagged(tag) if run.scene else []
        return live or ([run.actors[tag]] if tag in run.actors else [])

    def _failures(self, entry: ExpectTable) -> Iterator[Failure]:
        if entry.actor is not None:
            yield from self._test_actors(entry.actor, entry)
        else:
            yield from self._test_variables(entry.vars)
        if entry.pixel and entry.colour:
            yield from self._test_pixel(entry.pixel, entry.colour)
        if entry.golden is not None:
            yield from self._goldens.compare(entry.golden, self._run.backend.picture())
        if entry.text is not None:
            yield from self._test_text(entry.text)

    def _test_actors(self, tag: str, entry: ExpectTable) -> Iterator[Failure]:
        """Test every actor with this name or type, and report only the first that differs."""
        actors = self._actors(tag)
        actor_keys = entry.model_fields_set.intersection(ACTOR_KEYS)
        if not actors and (entry.visible or actor_keys != {"visible"}):
            yield Failure("actor", tag, tag, None, f'"{tag}" is not on the scene')
        yield from next(filter(None, (list(_test_actor(actor, entry)) for actor in actors)), ())

    def _test_variables(self, expectations: dict[str, Any]) -> Iterator[Failure]:
        """Test the variables of the ROM or the BASIC program."""
        variables = self._run.driver.variables
        for name, expected in expectations.items():
            try:
                actual = variables[name]
            except UnsetVariableError as error:
                yield Failure("vars", name, expected, None, error.cause, error.fix)
                continue
            if not _equal(actual, variables.as_stored(name, expected)):
                cause = f"{name} is {_toml(actual)}, not {_toml(expected)}"
                if actual is None:
                    cause = f"{name} is behind a pointer to nothing"
                elif isinstance(actual, float) and not math.isfinite(actual):
                    actual = str(actual)  # JSON has no such number
                yield Failure("vars", name, expected, actual, cause)

    def _test_pixel(
        self, pixel: tuple[int, int], colour: tuple[int, int, int]
    ) -> Iterator[Failure]:
        (x, y), picture = pixel, self._run.backend.picture()
        shown = picture[y, x * picture.shape[1] // self._run.backend.size[0]]
        expected, actual = (
            f"#{bytes(rgb).hex()}" for rgb in (self._run.backend.to_machine(colour), shown)
        )
        if expected != actual:
            subject = f"pixel [{x}, {y}]"
            cause = f"{subject} is {actual}, not {expected}"
            yield Failure("colour", subject, expected, actual, cause)

    def _test_text(self, text: str) -> Iterator[Failure]:
        texts = self._run.world.texts if self._run.scene else {}
        labels = [label for label in texts.values() if label.visible]
        shown = [label.text_on_screen(self._run.backend.size) for label in labels]
        printed = "\n".join(filter(None, [self._run.text, *shown]))
        if _trimmed(text) in _trimmed(printed) or text in printed:
            return
        last = printed[-QUOTED_CHARACTERS:]
        cause = f"{_toml(text)} has not been printed"
        fix = f"The text ends: {_toml(last)}" if last else "Nothing has been printed."
        if clipped := next((label for label in labels if text in label.text), None):
            cause = f'{_toml(text)} is in the text "{clipped.name}", but not all on the screen'
            fix = "Move that text, or break its line."
        yield Failure("text", "text", text, last, cause, fix)


def _test_actor(actor: Actor, entry: ExpectTable) -> Iterator[Failure]:
    def mismatch(key: str, what: str, expected: Any, actual: Any, fix: str = "") -> Failure:
        cause = f'"{actor.name}" has {what} = {_toml(actual)}, not {_toml(expected)}'
        return Failure(key, actor.name, expected, actual, cause, fix)

    if entry.at and not all(map(_is_at, actor.at, entry.at)):
        yield mismatch("at", "at", entry.at, [round(part, _DIGITS) for part in actor.at])
    for key in "cell", "image", "visible":
        if (expected := getattr(entry, key)) is not None and expected != getattr(actor, key):
            yield mismatch(key, key, expected, getattr(actor, key))
    if entry.playing is not None and not _plays(actor.playing or "", entry.playing):
        yield mismatch("playing", "playing", entry.playing, actor.playing or "")
    for name, expected in entry.vars.items():
        if name not in actor.vars:
            cause = f'"{actor.name}" has no variable "{name}"'
            fix = did_you_mean(name, map(str, actor.vars))
            yield Failure("vars", actor.name, expected, None, cause, fix)
        elif not _equal(actor.vars[name], expected):
            yield mismatch("vars", name, expected, actor.vars[name])


def _is_at(actual: float, expected: float) -> bool:
    """A whole number is the pixel at which the actor is drawn."""
    return math.floor(actual) == expected or _equal(actual, expected)


def _equal(actual: Any, expected: Any) -> bool:
    if isinstance(actual, float) and isinstance(expected, int | float):
        return math.isclose(actual, expected, rel_tol=0, abs_tol=10**-_DIGITS)
    return np.array_equal(np.array(actual, object), expected)  # a script's variable is anything


def _plays(name: str, written: str) -> bool:
    """A sheet's tag can be written without the sheet's name."""
    return name == written or (bool(written) and name.endswith(f":{written}"))


def _trimmed(text: str) -> str:
    """BASIC prints a space after a number, which an editor trims from a line of a TOML string."""
    return "\n".join(line.rstrip() for line in text.split("\n")) if "\n" in text else text


def _toml(value: Any) -> str:
    return "none" if value is None else json.dumps(value, ensure_ascii=False, default=str)
