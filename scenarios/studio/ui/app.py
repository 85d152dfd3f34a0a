"""The studio's window: its events, its loop, and which tab shows."""

import contextlib
import ctypes
import importlib
import logging
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
from imgui_bundle import imgui

from beamcore.errors import InputError
from beamcore.jit.progress import while_compiling
from scenarios.studio.files import Opened, is_picture, open_file
from scenarios.studio.state import ANIMATE, DEBUG, IMPORT, SCENE, StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.animate_tab import AnimateTab
from scenarios.studio.ui.bars import STATUS_HEIGHT, Bars, status_bar
from scenarios.studio.ui.binding_dialog import BindingDialog
from scenarios.studio.ui.compiling import CompilingScreen
from scenarios.studio.ui.debug.tab import DebugTab
from scenarios.studio.ui.dialogs import Dialogs
from scenarios.studio.ui.import_tab import ImportTab
from scenarios.studio.ui.scene_tab import SceneTab
from scenarios.window.player import NoDisplayError, open_window

WIDTH, HEIGHT = 1280, 800
MIN_SIZE = 1180, 660
REDRAW_SECONDS, IDLE_REDRAW_SECONDS, IDLE_POLL_SECONDS = 1 / 60, 1 / 2, 1 / 20
IDLE_AFTER_SECONDS = 1.5
_MODIFIERS = ("CTRL", "COMMAND", "SHIFT", "ALT")


class App:
    """The studio's window. Call `turn` until `closed`."""

    def __init__(self, state: StudioState) -> None:
        self.window = _open_window()
        self.window.set_minimum_size(*MIN_SIZE)
        self.window.push_handlers(self)
        # The backend cannot be imported without a display.
        backend = importlib.import_module("imgui_bundle.python_backends.pyglet_backend")

        imgui.create_context()
        io = imgui.get_io()
        io.set_ini_filename(None)
        io.config_error_recovery_enable_assert = io.config_error_recovery_enable_tooltip = False
        io.config_input_text_cursor_blink = False  # an idle window is not redrawn to blink it
        theme.apply()
        self._renderer = backend.create_renderer(self.window)
        self.closed = False
        self._dropped: Path | None = None
        self._painted: list[object] = []
        self._drawn_at = self._active_at = time.perf_counter()
        self._show(state)

    def _show(self, state: StudioState) -> None:
        self.state = state
        self._keyboard = state.keyboard
        self.dialogs = Dialogs(state)
        self._binding_dialog = BindingDialog(state)
        self._bars = Bars(state, self.dialogs, self.open, self._show_file, self.on_close)
        self.scene_tab = SceneTab(state, self._keyboard, self.guarded)
        self.debug_tab = DebugTab(state, self.guarded)
        self._tabs: dict[str, Callable[[], None]] = {
            SCENE: self.scene_tab.draw,
            DEBUG: self.debug_tab.draw,
            ANIMATE: AnimateTab(state, self.guarded).draw,
            IMPORT: ImportTab(state, self.dialogs).draw,
        }

    def _show_file(self, opened: Opened) -> None:
        self._show(StudioState(opened))

    def open(self, path: Path) -> None:
        """Import a picture, or leave this scenario for another file."""
        if is_picture(path):
            self.state.import_picture(path)
        else:
            self.dialogs.before_leaving(lambda: self._show_file(open_file(str(path))))

    def turn(self) -> None:
        """Handle events, update the state, and redraw if anything may have changed."""
        self.window.dispatch_events()
        began, compiling = time.perf_counter(), CompilingScreen(self.window)
        with while_compiling(compiling.show):
            self._update()
            events = imgui.get_current_context().input_events_queue.size()
            if self.state.moving or events or imgui.is_any_mouse_down():
                self._active_at = began
            idle = began > self._active_at + IDLE_AFTER_SECONDS
            if not idle or began > self._drawn_at + IDLE_REDRAW_SECONDS:
                self.redraw()
                # Painting costs far more than the panels do, above all without a graphics card.
                commands = _draw_commands() if idle else []
                if not idle or commands != self._painted:
                    self.present()
                self._painted = commands
        if compiling.painted_at:
            self._active_at = time.perf_counter()
        pause = IDLE_POLL_SECONDS if idle else REDRAW_SECONDS
        time.sleep(max(0, began + pause - time.perf_counter()))

    def _update(self) -> None:
        dropped, self._dropped = self._dropped, None
        with self.state.guarded():
            if dropped:
                self.open(dropped)
            self.state.update()

    def redraw(self) -> None:
        """Run the panels, which act on the events and list what to paint."""
        now = time.perf_counter()
        imgui.get_io().delta_time, self._drawn_at = max(1e-4, now - self._drawn_at), now
        self.window.switch_to()
        widgets.begin_redraw()
        imgui.new_frame()
        self._lay_out()
        imgui.render()
        canvas.free_unused_textures()
        document = self.state.document
        mark = "*" if document.dirty else ""
        caption = widgets.encodable(f"{mark}{document.path.name} - Beamstep studio")
        if caption != self.window.caption:
            self.window.set_caption(caption)
        if not (imgui.is_any_item_active() or imgui.is_any_mouse_down()):
            document.end_gesture()
        if not self._scene_has_keyboard():
            self._keyboard.release_all()

    def paint(self) -> None:
        self.window.clear()
        self._renderer.render(imgui.get_draw_data())

    def present(self) -> None:
        self.paint()
        self.window.flip()

    def _lay_out(self) -> None:
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size(imgui.get_io().display_size)
        flags = imgui.WindowFlags_
        fixed = flags.no_decoration | flags.no_move | flags.no_scroll_with_mouse | flags.no_nav
        imgui.push_style_var(imgui.StyleVar_.window_rounding, 0)
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 0)
        imgui.begin("studio", None, fixed | flags.menu_bar | flags.no_bring_to_front_on_focus)
        imgui.pop_style_var(2)
        if imgui.is_key_pressed(imgui.Key.escape):
            imgui.internal.close_popups_except_modals()
        with self.guarded():
            self._bars.draw()
        with widgets.area("tab", 0, -STATUS_HEIGHT), self.guarded():
            self._tabs[self.state.tab]()
        with self.guarded():
            status_bar(self.state, self.scene_tab.tool)
        with self.guarded():
            self._binding_dialog.draw()
        with self.guarded():
            self.dialogs.draw()
        imgui.end()

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """A panel that fails is closed where it stopped, and the others are still drawn."""
        recovery = imgui.internal.ErrorRecoveryState()
        imgui.internal.error_recovery_store_state(recovery)
        with self.state.guarded():
            yield
        imgui.internal.error_recovery_try_to_recover_state(recovery)

    def _scene_has_keyboard(self) -> bool:
        return self.state.shows_scene and self.state.scene.playing and not widgets.keys_taken()

    # pyglet's events, after Dear ImGui has had them

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        from pyglet.window import key

        name, playback = key.symbol_string(symbol), self.state.scene.playback
        if not modifiers & key.MOD_ACCEL:
            self._binding_dialog.hear(name)
        shortcut = modifiers & key.MOD_ACCEL or name.endswith(_MODIFIERS)
        for_studio = shortcut and self.scene_tab.tool != "Control"
        if playback and self._scene_has_keyboard() and not for_studio:
            self._keyboard.press(name, playback.run.backend.key_map)
        return True  # or else escape would close the window

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        from pyglet.window import key

        self._keyboard.release(key.symbol_string(symbol))

    def on_text(self, text: str) -> None:
        if self._scene_has_keyboard():
            self._keyboard.type(text)

    def on_deactivate(self) -> None:
        self._keyboard.release_all()
        imgui.get_io().clear_input_keys()

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        self._dropped = Path(paths[0])  # opening may compile, which itself reads events

    def on_expose(self) -> None:
        self._active_at = time.perf_counter()

    def on_resize(self, width: int, height: int) -> None:
        self._active_at = time.perf_counter()

    def on_close(self) -> bool:
        self.dialogs.before_leaving(lambda: setattr(self, "closed", True))
        return True


def _draw_commands() -> list[object]:
    """The last redraw's vertices and textures. Equal ones paint the same picture."""
    commands: list[object] = []
    for listed in imgui.get_draw_data().cmd_lists:
        vertices = listed.vtx_buffer
        size = vertices.size() * imgui.VERTEX_SIZE
        commands.append(ctypes.string_at(vertices.data_address(), size))
    return [*commands, canvas.texture_names()]


def _open_window() -> Any:
    """On a high-DPI display, the window is laid out in points and drawn in pixels."""
    settings = {"width": WIDTH, "height": HEIGHT, "caption": "Beamstep", "file_drops": True}
    window = open_window(**settings)
    if window.scale < 2:
        return window
    import pyglet

    window.close()
    pyglet.options.dpi_scaling = "stretch"
    return open_window(**settings)


def main(file: str) -> None:
    state = StudioState(open_file(file))
    try:
        app = App(state)
    except NoDisplayError as error:
        fix = "Run it on a desktop. `beamstep run --headless` and `beamstep check` need none."
        raise InputError(f"{error}, and the studio needs a window", fix=fix) from None
    # Notices show in the window, and each rerun would repeat them.
    logging.getLogger("beamstep").setLevel(logging.ERROR)
    hang_up: Any = getattr(signal, "SIGHUP", signal.SIGTERM)
    signal.signal(hang_up, signal.default_int_handler)
    try:
        while not app.closed:
            app.turn()
    finally:
        if not app.closed and (path := app.state.rescue()):
            click.echo(f"Your unsaved work is in {path}", err=True)
        app.window.close()
