"""Playing a run in a window. Importing this module does not need a display; opening one does."""

import itertools
import logging
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from beamcore.errors import InputError
from scenarios.capture.pictures import save_png
from scenarios.inputs import Event
from scenarios.runtime.runner import Runner
from scenarios.window.keyboard import Keyboard
from scenarios.window.pacing import Pacer
from scenarios.window.sound import WindowSound
from scenarios.world import glyphs

INITIAL_HEIGHT = 640  # the window opens at the whole scale nearest to this
FAST_FORWARD = 8
MESSAGE_SECONDS = 3
PANEL_MARGIN = 6

HELP = {
    "F1": "these keys",
    "F2": "pause, or go on",
    "F3": "one frame",
    "F4, held": "fast-forward",
    "F5": "mute, or sound on",
    "F11": "full screen",
    "F12": "screenshot",
    "Ctrl+Q": "close",
    "": "",
}

log = logging.getLogger("beamstep")


class NoDisplayError(Exception):
    """No window can be opened here. The message gives the reason."""


def open_window(**settings: Any) -> Any:
    """A pyglet window, or `NoDisplayError`."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise NoDisplayError("There is no display")
    try:
        import pyglet

        pyglet.options.debug_gl = pyglet.options.shadow_window = False
        return pyglet.window.Window(resizable=True, **settings)
    except (
        Exception
    ) as error:  # each platform raises its own error for no display and for no OpenGL
        raise NoDisplayError(f"There is no display with OpenGL 3.3 ({error})") from error


class Texture:
    """An RGB or RGBA array on the graphics card, with sharp pixels."""

    def __init__(self) -> None:
        self.texture: Any = None

    def load(self, pixels: np.ndarray) -> Any:
        from pyglet import gl, image

        height, width, channels = pixels.shape
        if self.texture is None or (self.texture.width, self.texture.height) != (width, height):
            sharp = {"min_filter": gl.GL_NEAREST, "mag_filter": gl.GL_NEAREST}
            self.texture = image.Texture.create(width, height, **sharp)
        data = image.ImageData(width, height, "RGBA"[:channels], pixels[::-1].tobytes())
        self.texture.blit_into(data, 0, 0, 0)
        return self.texture


class Player:
    """A window that plays `run`, which can be replaced. A `problem` shows until it is cleared."""

    def __init__(self, run: Runner, scale: int | None = None) -> None:
        self.run = run
        self.paused = False
        self.problem = ""
        width, height = run.backend.monitor_size
        scale = scale or round(INITIAL_HEIGHT / height)
        name = run.source.scenario.title or run.source.path.name
        caption = f"{name} - Beamstep (F1: keys)"
        self._window = open_window(width=width * scale, height=height * scale, caption=caption)
        self._window.set_minimum_size(width, height)
        self._window.push_handlers(self)
        self._keyboard = Keyboard(self._send)
        self._screen, self._panel = Texture(), Texture()
        self._closed = self._show_help = self._fast = self._muted = False
        self._pacer = Pacer(float(run.backend.timing.frame_seconds), time.perf_counter())
        self.sound = WindowSound(self._pacer)
        self._steps = 0  # frames requested with F3 while paused
        self._message, self._message_until = "", 0.0

    def play(
        self, step: Callable[[], None], done: Callable[[], bool], idle: Callable[[], None]
    ) -> None:
        """Call `step` for each frame until `done` or closed, and `idle` between frames."""
        pacer = self._pacer
        pacer.next_at = time.perf_counter()
        try:
            while not self._closed and not done():
                self._window.dispatch_events()
                idle()
                self.sound.follow(self.run)
                due = pacer.due(time.perf_counter())
                if due:
                    frames = due * (FAST_FORWARD if self._fast else 1)
                    for _ in range(self._steps if self.paused else frames):
                        if not done():
                            step()
                    self._steps = 0
                    self.sound.play(audible=not (self._muted or self.paused or self._fast))
                    self._draw()
                time.sleep(max(0, pacer.next_at - time.perf_counter()))
        finally:
            self._window.close()
            self.sound.close()

    def _send(self, event: Event) -> None:
        if not self.run.replaying:
            self.run.send_input(event)

    def _layout(self) -> tuple[int, int, int]:
        """The largest whole scale that fits, and the picture's corner, in the display's pixels."""
        width, height = self.run.backend.monitor_size
        across, down = self._window.get_framebuffer_size()
        scale = max(1, min(across // width, down // height))
        return scale, (across - width * scale) // 2, (down - height * scale) // 2

    def _draw(self) -> None:
        from pyglet.math import Mat4

        window, (width, height) = self._window, self.run.backend.monitor_size
        across, down = window.get_framebuffer_size()
        window.switch_to()
        window.projection = Mat4.orthogonal_projection(0, across, 0, down, -1, 1)
        window.clear()
        scale, left, bottom = self._layout()
        picture = self._screen.load(self.run.backend.monitor())
        picture.blit(left, bottom, width=width * scale, height=height * scale)
        if text := self._overlay_text(across):
            dots = np.pad(glyphs.render(text), PANEL_MARGIN)
            panel = self._panel.load(np.array([(16, 16, 32), (255, 255, 255)], np.uint8)[dots])
            zoom = 2 if 2 * panel.width <= across and 2 * panel.height <= down else 1
            size = {"width": panel.width * zoom, "height": panel.height * zoom}
            panel.blit(0, down - size["height"], **size)
        window.flip()

    def _overlay_text(self, across: int) -> str:
        if self.problem and not self._show_help:
            import textwrap

            return textwrap.fill(self.problem, min(80, across // 8 - 2))
        if self._show_help:
            rows = {**HELP, **self.run.backend.key_help}
            return "\n".join(f"{keys:11}{meaning}" for keys, meaning in rows.items())
        if time.perf_counter() < self._message_until:
            return self._message
        return f"Paused before frame {self.run.frame}" if self.paused else ""

    def say(self, message: str) -> None:
        self._message, self._message_until = message, time.perf_counter() + MESSAGE_SECONDS

    def _screenshot(self) -> None:
        stem = f"{self.run.source.path.stem}-{max(0, self.run.frame - 1)}"
        stems = itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))
        names = (Path(f"{name}.png") for name in stems)
        path = next(name for name in names if not name.exists())
        try:
            save_png(path, self.run.backend.picture())
            self.say(f"Saved {path}")
        except InputError as error:
            self.say(error.cause)
            log.warning(str(error))

    # pyglet's events

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        from pyglet.window import key

        match name := key.symbol_string(symbol):
            case "F1":
                self._show_help = not self._show_help
            case "F2" | "PAUSE":
                self.paused = not self.paused
            case "F3":
                self.paused, self._steps = True, self._steps + 1
            case "F4":
                self._fast = True
            case "F5":
                self._muted = not self._muted
                self.say(f"Sound {'off' if self._muted else 'on'}")
            case "F9" if self.run.backend.has_joystick:
                self._keyboard.joystick = not self._keyboard.joystick
                self.say(f"Joystick {'on' if self._keyboard.joystick else 'off'}")
            case "F11":
                self.sound.fade_out()
                self._window.set_fullscreen(not self._window.fullscreen)
            case "F12":
                self._screenshot()
            case "Q" if modifiers & key.MOD_ACCEL:
                self._closed = True
            case _:
                self._keyboard.press(name, self.run.backend.key_map)
        return True  # or else escape would close the window

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        from pyglet.window import key

        self._fast &= symbol != key.F4
        self._keyboard.release(key.symbol_string(symbol))

    def on_text(self, text: str) -> None:
        self._keyboard.type(text)

    def on_deactivate(self) -> None:
        self._fast = False
        self._keyboard.release_all()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._send(Event("click", self._on_screen(x, y)))

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._send(Event("point", self._on_screen(x, y)))

    def on_close(self) -> bool:
        self._closed = True
        return True

    def _on_screen(self, x: int, y: int) -> tuple[int, int]:
        scale, left, bottom = self._layout()
        ratio = self._window.get_framebuffer_size()[0] / self._window.width
        height = self.run.backend.monitor_size[1]
        across, up = (x * ratio - left) / scale, (y * ratio - 0.5 - bottom) / scale
        return self.run.backend.from_monitor(across, height - up)
