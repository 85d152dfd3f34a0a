"""What the window shows while kernels compile, which can be in the middle of a redraw."""

import functools
import time
from typing import Any

from scenarios.studio.ui import theme

REPAINT_SECONDS = 0.5
TITLE = "Compiling the simulator for this computer"
# The events that act on the scenario, which is busy.
_POSTPONED = ("on_key_press", "on_key_release", "on_text", "on_file_drop", "on_close")


class CompilingScreen:
    """Drawn with pyglet, because Dear ImGui cannot begin a frame inside another."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._began = time.perf_counter()
        self.painted_at = 0.0

    def show(self) -> None:
        if (now := time.perf_counter()) < self.painted_at + REPAINT_SECONDS:
            return
        self.painted_at = now
        self._answer_desktop()
        self._window.switch_to()
        self._window.clear()
        self._write(TITLE, theme.TITLE_SIZE, 20)
        seconds = f"{now - self._began:.0f} s so far. Later runs start at once."
        self._write(seconds, theme.FONT_SIZE, -20)
        self._window.flip()

    def _write(self, words: str, size: int, above_middle: int) -> None:
        from pyglet.text import Label

        x, y = self._window.width // 2, self._window.height // 2 + above_middle
        label = Label(words, x, y, font_size=size, dpi=72, anchor_x="center")
        label.draw()
        label.delete()

    def _answer_desktop(self) -> None:
        """A window that reads no events is marked as not responding."""
        held: list[tuple[object, ...]] = []

        def hold(*event: object) -> bool:
            held.append(event)
            return True

        self._window.push_handlers(**{name: functools.partial(hold, name) for name in _POSTPONED})
        self._window.dispatch_events()
        self._window.pop_handlers()
        for event in held:
            self._window.dispatch_event(*event)  # queued until events are next read
