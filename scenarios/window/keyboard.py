"""This computer's keys as a scenario's input. Keys come in by pyglet's names for them."""

from collections.abc import Callable, Mapping

from scenarios.inputs import KEYS, Event

_RENAMED = {
    "return": "enter",
    "num_enter": "enter",
    "capslock": "caps_lock",
    "lalt": "copy",
    "lshift": "shift",
    "rshift": "shift",
    "lctrl": "control",
    "rctrl": "control",
    "minus": "-",
    "equal": "^",
    "bracketleft": "[",
    "bracketright": "]",
    "grave": "@",
    "semicolon": ";",
    "apostrophe": ":",
    "comma": ",",
    "period": ".",
    "slash": "/",
    "backslash": "\\",
    **{f"_{digit}": str(digit) for digit in range(10)},
    **{f"num_{digit}": f"f{digit}" for digit in range(10)},
    **dict.fromkeys((f"f{digit}" for digit in range(10)), ""),  # the window's own shortcuts
}
_JOYSTICK = {key: f"joy_{key}" for key in ("up", "down", "left", "right")}
_JOYSTICK |= {"space": "joy_fire", "control": "joy_fire2"}
_CONTROL_CHARACTERS = {
    "backspace": "\b",
    "escape": "\x1b",
    "tab": "\t",
}  # pyglet sends no text for these


def _host_name(symbol: str) -> str:
    return _RENAMED.get(symbol.lower(), symbol.lower())


def scenario_key(symbol: str, key_map: Mapping[str, str | None]) -> str | None:
    """What a scenario calls one of this computer's keys, if it has a name there."""
    name = _host_name(symbol)
    key = key_map.get(name, name)
    return key if key in KEYS else None


class Keyboard:
    """Turns key presses into events. With `joystick`, arrows, space and control are a joystick."""

    def __init__(self, send: Callable[[Event], None]) -> None:
        self._send = send
        self._held: dict[str, str] = {}
        self.joystick = False

    def press(self, symbol: str, key_map: Mapping[str, str | None]) -> None:
        if key := scenario_key(symbol, _JOYSTICK if self.joystick else key_map):
            self._held[symbol] = key
            self._send(Event("press", key))
        if (name := _host_name(symbol)) in _CONTROL_CHARACTERS:
            self._send(Event("type", _CONTROL_CHARACTERS[name]))

    def release(self, symbol: str) -> None:
        if (key := self._held.pop(symbol, None)) and key not in self._held.values():
            self._send(Event("release", key))

    def release_all(self) -> None:
        for symbol in list(self._held):
            self.release(symbol)

    def type(self, text: str) -> None:
        self._send(Event("type", text))
