"""Keys, clicks and typing. All of it passes through a per-frame log, so any run can be replayed."""

import string
from typing import Literal, NamedTuple

from beamcore.errors import InputError, did_you_mean

BUTTONS = ("a", "b", "l", "r", "start", "select", "up", "down", "left", "right")
JOYSTICK = ("joy_up", "joy_down", "joy_left", "joy_right", "joy_fire", "joy_fire2")
#: The key of this computer that works each GBA button, besides the arrows.
HOST_KEYS = {"a": "x", "b": "z", "l": "a", "r": "s", "start": "enter", "select": "backspace"}
#: The other way round. A letter that only shares a button's name does nothing.
GBA_KEY_MAP = dict.fromkeys(("b", "l", "r")) | {key: button for button, key in HOST_KEYS.items()}
# What pressing a key types.
CHARACTERS = {
    **{key: key for key in string.ascii_lowercase + string.digits + "-^@[]:;,./\\"},
    "space": " ",
    "enter": "\r",
    "backspace": "\b",
    "escape": "\x1b",
    "tab": "\t",
}
KEYS = frozenset(
    (*BUTTONS, *JOYSTICK, *CHARACTERS, "shift", "control", "copy", "caps_lock", "delete")
) | {f"f{digit}" for digit in range(10)}
_ALIASES = {"return": "enter", "esc": "escape", "ctrl": "control", "": "space"}


class Event(NamedTuple):
    """`value` is a key's name, typed text, or a point on the screen."""

    kind: Literal["press", "release", "type", "click", "point"]
    value: str | tuple[int, int]


def key_name(word: str) -> str:
    """A key's name, however it was typed."""
    name = word.strip().lower()
    name = _ALIASES.get(name, name)
    if name not in KEYS:
        raise InputError(f'there is no key "{word}"', fix=did_you_mean(word, sorted(KEYS)))
    return name


def check_button(key: str) -> str:
    """Refuse a key that a GBA does not have."""
    if key not in BUTTONS:
        raise InputError(f'the GBA has no button "{key}"', fix=f"Use one of: {', '.join(BUTTONS)}.")
    return key


def keystroke(key: str) -> list[Event]:
    """What a keyboard sends when a key goes down: the press, and the character if it has one."""
    name = key_name(key)
    typed = [Event("type", CHARACTERS[name])] if name in CHARACTERS else []
    return [Event("press", name), *typed]


class Keys:
    """The input of the present frame."""

    def __init__(self) -> None:
        self.held: set[str] = set()
        self.pointer = (0, 0)
        self.begin([])

    def begin(self, events: list[Event]) -> None:
        self.events = events
        self.pressed: set[str] = set()
        self.released: set[str] = set()
        self.clicks: list[tuple[int, int]] = []
        self.typed = ""
        for kind, value in events:
            if isinstance(value, tuple):
                self.pointer = value
                if kind == "click":
                    self.clicks.append(value)
            elif kind == "type":
                self.typed += value.replace("\n", "\r")
            elif kind == "press" and value not in self.held:
                self.held.add(value)
                self.pressed.add(value)
            elif kind == "release" and value in self.held:
                self.held.remove(value)
                self.released.add(value)


class InputLog:
    """The player's or a recording's input, by frame."""

    def __init__(self, frames: dict[int, list[Event]] | None = None, length: int = 0) -> None:
        self.frames = {frame: list(events) for frame, events in (frames or {}).items()}
        self.length = length  # in frames, if it was recorded

    def add(self, frame: int, event: Event) -> None:
        events = self.frames.setdefault(frame, [])
        if events and events[-1].kind == event.kind == "point":
            events.pop()  # only where the pointer ends up matters
        events.append(event)

    def at(self, frame: int) -> list[Event]:
        return self.frames.get(frame, [])
