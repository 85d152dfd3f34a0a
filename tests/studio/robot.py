"""Working the studio's window with real mouse and key events, from the process that runs it.

Nothing here sleeps: each action turns the studio until its events have arrived and been used.
"""

import subprocess
import time
from collections.abc import Callable

import numpy as np
from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.files import open_file
from scenarios.studio.state import StudioState
from scenarios.studio.ui import widgets
from scenarios.studio.ui.app import App

PATIENCE_SECONDS = 300  # a first run compiles the kernels

Point = tuple[float, float]


class _Unwatched(App):
    def present(self) -> None:
        """Painting in software is most of a walk's time, so only screenshots do it."""


class Robot:
    def __init__(self, file: str) -> None:
        self.app = _Unwatched(StudioState(open_file(file)))
        self.app.window.set_location(0, 0)
        self._released, self._scrolled = 0, False
        self.app.window.push_handlers(on_mouse_scroll=lambda *_: setattr(self, "_scrolled", True))
        self.app.window.push_handlers(on_key_release=self._count_release)
        self.wait(lambda: self.app.window.get_location() == (0, 0), "the window")
        self.rest()

    def rest(self) -> None:
        """Put the pointer where it raises no tooltip."""
        self.point((1270, 795))

    def _count_release(self, symbol: int, modifiers: int) -> None:
        self._released += 1

    def wait(self, condition: Callable[[], object], what: str = "a condition") -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain for {what}"
            self.app.turn()

    def settle(self) -> None:
        """Until all events are used, a paused scene has caught up, and the layout has followed."""
        self.wait(lambda: not imgui.get_current_context().input_events_queue.size(), "events")
        for _ in range(2):
            self.app.turn()
            state = self.app.state
            session = state.preview if state.tab == "Animate" else state.scene
            self.wait(lambda: not (state.moving and session.busy and not session.playing))  # noqa: B023
            self.app.redraw()

    def place(self, name: str) -> Box:
        self.settle()
        assert name in widgets.places, f"no {name!r} among {sorted(widgets.places)}"
        return widgets.places[name]

    def middle(self, target: str | Point) -> Point:
        if not isinstance(target, str):
            return target
        left, top, width, height = self.place(target)
        return left + width / 2, top + height / 2

    def on_picture(self, x: float, y: float) -> Point:
        """The middle of one of the monitor's pixels, in the window."""
        left, top, width, _ = self.place("picture")
        assert self.app.state.scene.playback is not None
        scale = width / self.app.state.scene.playback.run.backend.monitor_size[0]
        return left + (x + 0.5) * scale, top + (y + 0.5) * scale

    def point(self, target: str | Point) -> None:
        x, y = map(int, self.middle(target))
        _xdotool("mousemove", x, y)
        mouse = imgui.get_io().mouse_pos
        self.wait(lambda: abs(mouse.x - x) + abs(mouse.y - y) <= 1, f"the mouse at {x}, {y}")
        self.settle()

    def button(self, down: bool, which: int = 0) -> None:
        _xdotool("mousedown" if down else "mouseup", (1, 3, 2)[which])
        self.wait(lambda: imgui.is_mouse_down(which) == down, "the mouse button")
        self.settle()

    def click(self, target: str | Point, which: int = 0) -> None:
        self.point(target)
        self.button(True, which)
        self.button(False, which)

    def drag(self, target: str | Point, dx: float, dy: float, which: int = 0) -> None:
        x, y = self.middle(target)
        self.point((x, y))
        self.button(True, which)
        for share in 0.5, 1:
            self.point((x + dx * share, y + dy * share))
        self.button(False, which)

    def wheel(self, steps: int) -> None:
        """Turn the wheel away from the user, or towards them if negative."""
        for _ in range(abs(steps)):
            _xdotool("click", 4 if steps > 0 else 5)
            self.wait(lambda: self._scrolled, "the wheel")
            self._scrolled = False
            self.settle()

    def key(self, *chords: str) -> None:
        for chord in chords:
            expected = self._released + len(chord.split("+"))
            _xdotool("key", "--delay", 0, chord)
            self.wait(lambda: self._released >= expected, f"the keys {chord}")  # noqa: B023
            self.settle()

    def hold(self, key: str, down: bool) -> None:
        _xdotool("keydown" if down else "keyup", key)

    def pick(self, drop_down: str, choice: object) -> None:
        self.click(drop_down)
        self.click(f"{drop_down} {choice}")

    def enter(self, name: str, digits: int) -> None:
        """Type a number into a field."""
        left, top, _, height = self.place(name)
        self.click((left + 8, top + height / 2))
        self.key("ctrl+a", *str(digits), "Return")

    def answer(self, name: str, text: str) -> None:
        """Type text into an empty field, and press Enter."""
        self.click(name)
        typed: list[str] = []
        self.app.window.push_handlers(on_text=typed.append)
        _xdotool("type", "--delay", 0, "--", text)
        self.wait(lambda: len(typed) >= len(text), f"the text {text}")
        self.app.window.pop_handlers()
        self.settle()
        self.key("Return")

    def screenshot(self) -> np.ndarray:
        """The window, as RGB."""
        from pyglet.image import get_buffer_manager

        self.settle()
        self.app.paint()
        image = get_buffer_manager().get_color_buffer().get_image_data()
        pixels = np.frombuffer(image.get_data("RGBA", 4 * image.width), np.uint8)
        return pixels.reshape(image.height, image.width, 4)[::-1, :, :3]


def _xdotool(*arguments: object) -> None:
    subprocess.run(["xdotool", *map(str, arguments)], check=True)
