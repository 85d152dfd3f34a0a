"""Zooming and panning the scene's picture, and the buttons that float over it."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import imgui

from scenarios.studio import map_pictures
from scenarios.studio.picture_import import hex_colour
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.theme import Icon
from scenarios.studio.zoom import Zoom
from scenarios.world.geometry import Box

RIGHT, MIDDLE = 1, 2  # mouse buttons
MARGIN, PADDING, BUTTON = 4, 3, 26
BAR = theme.colour("1f2127", 0.92)


class Navigator:
    def __init__(self) -> None:
        self.zoom = Zoom()
        self.whole_map = self.solid_cells = False
        self._pan_button: int | None = None
        self._wheel = 0.0  # a touchpad gives fractions of a step

    @property
    def panning(self) -> bool:
        return self._pan_button is not None

    def steer(self, hovered: bool, playing: bool, right_pans: bool) -> None:
        """Act on the wheel, drags and keys. `hovered` is whether the pointer is on the picture."""
        io = imgui.get_io()
        if hovered and not imgui.is_mouse_down(0):
            self._wheel += io.mouse_wheel
            self.zoom.step(steps := int(self._wheel), (io.mouse_pos.x, io.mouse_pos.y))
            self._wheel -= steps
        if self._pan_button is not None:
            self.zoom.pan(io.mouse_delta.x, io.mouse_delta.y)
            # Still panning as the button is let go, or that would count as a click.
            if not (
                imgui.is_mouse_down(self._pan_button) or imgui.is_mouse_released(self._pan_button)
            ):
                self._pan_button = None
        elif hovered:
            space = imgui.is_key_down(imgui.Key.space) and not playing
            for button, pans in (0, space), (RIGHT, right_pans), (MIDDLE, True):
                if pans and imgui.is_mouse_clicked(button):
                    self._pan_button = button
        if io.key_ctrl:
            self._keys()

    def _keys(self) -> None:
        key = imgui.Key
        for steps, keys in (1, (key.equal, key.keypad_add)), (-1, (key.minus, key.keypad_subtract)):
            if any(widgets.pressed(each, repeat=True) for each in keys):
                self.zoom.step(steps)
        self.zoom.fitting |= widgets.pressed(key._0)
        self.solid_cells ^= widgets.pressed(key.b)
        self.whole_map ^= widgets.pressed(key.l)

    def bar(self, viewport: Box, has_map: bool, tool: str) -> None:
        """The buttons, in the viewport's bottom left corner."""
        with _floating(viewport):
            if _button("Zoom out", Icon.MINUS, "Zoom out (Ctrl+-, or the wheel)"):
                self.zoom.step(-1)
            tip = "Fit the picture (Ctrl+0). To pan, drag with the middle button, or with Space"
            if _button("Fit", f"{self.zoom.scale:.0%}", tip, self.zoom.fitting, width=52):
                self.zoom.fitting = True
            if _button("Zoom in", Icon.PLUS, "Zoom in (Ctrl+=, or the wheel)"):
                self.zoom.step(1)
            if has_map:
                self._map_buttons(tool)

    def _map_buttons(self, tool: str) -> None:
        editing, blocking = tool in ("Paint", "Block"), tool == "Block"
        words, tip = f"{Icon.MAP}  Whole map", "Show the map beyond the screen's edges (Ctrl+L)"
        if not editing:
            self.whole_map ^= _button("Whole map", words, tip, self.whole_map, width=0)
        words, tip = (
            f"{Icon.BAN}  Solid cells",
            "Show what stops actors, and events' cells (Ctrl+B)",
        )
        if not blocking:
            self.solid_cells ^= _button("Solid cells", words, tip, self.solid_cells, width=0)
        if self.solid_cells or blocking:
            for kind, name in map_pictures.KINDS.items():
                imgui.same_line(0, 8)
                left, top, _, height = widgets.surface(
                    f"legend {name}", 10, imgui.get_frame_height()
                )
                colour = theme.colour(hex_colour(map_pictures.COLOURS[kind]))
                canvas.fill((left, top + height // 2 - 5, 10, 10), colour, 2)
                imgui.same_line(0, 4)
                imgui.align_text_to_frame_padding()
                widgets.text(f"{name} ", theme.MUTED)


@contextmanager
def _floating(viewport: Box) -> Iterator[None]:
    with widgets.font(size=theme.SMALL_SIZE), widgets.coloured(child_bg=BAR):
        height = imgui.get_frame_height() + 2 * PADDING
        imgui.set_cursor_screen_pos(
            (viewport[0] + MARGIN, viewport[1] + viewport[3] - height - MARGIN)
        )
        imgui.push_style_var(imgui.StyleVar_.window_padding, (PADDING, PADDING))
        flags = imgui.ChildFlags_.always_use_window_padding | imgui.ChildFlags_.auto_resize_x
        imgui.begin_child("view", (0, height), flags, imgui.WindowFlags_.no_nav)
        imgui.pop_style_var()
        yield
        imgui.end_child()


def _button(name: str, words: str, tip: str, on: bool = False, width: float = BUTTON) -> bool:
    with widgets.coloured(**{"button": theme.ACCENT_SOFT, "text": theme.ACCENT} if on else {}):
        pressed = widgets.button(name, tip, words=words, width=width)
    imgui.same_line(0, 2)
    return pressed
