"""Scene: the tools, the picture and its timeline, and the inspectors beside them."""

from imgui_bundle import imgui

from scenarios.backends.inspection import Origin
from scenarios.studio.map_edits import InlineMap
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, splitter, theme, transport, widgets
from scenarios.studio.ui.animate_tab import Guard
from scenarios.studio.ui.inspectors import Inspectors
from scenarios.studio.ui.map_brush import MapBrush
from scenarios.studio.ui.monitor import Monitor
from scenarios.studio.ui.theme import Icon
from scenarios.window.keyboard import Keyboard

SIDE_WIDTH, PIXEL_HEIGHT = 392, 190
LAG_FRAMES = 10  # progress is shown when catching up by more than this
TOOLS = {
    "Select": (Icon.POINTER, "Click a pixel to see what made it, and drag actors"),
    "Paint": (Icon.BRUSH, "Paint the cells of a map that the scenario holds"),
    "Block": (Icon.BAN, "Mark the cells that actors cannot enter"),
    "Control": (Icon.GAMEPAD, "Give your clicks to the scene too, as a player"),
}


class SceneTab:
    def __init__(self, state: StudioState, keyboard: Keyboard, guarded: Guard) -> None:
        self._state, self._keyboard, self._guarded = state, keyboard, guarded
        self.tool = "Select"
        self._brush = MapBrush(state)
        self.monitor = Monitor(state, self._brush)
        self.inspectors = Inspectors(state, self.monitor)

    def draw(self) -> None:
        session, guarded = self._state.scene, self._guarded
        with widgets.area("main", splitter.right("inspectors", SIDE_WIDTH, 340, 640)):
            with widgets.panel("picture", 0, -transport.HEIGHT - 6), guarded():
                self._tools()
                self.monitor.draw(self.tool, self._inline_map())
            with widgets.panel("transport"), guarded():
                transport.draw(session)
        imgui.same_line()
        if self.tool in ("Paint", "Block"):
            with widgets.panel("brush"), guarded():
                self._brush.panel(self.tool, self._inline_map())
            return
        with widgets.area("side"):
            origin = self.monitor.origin
            height = splitter.bottom("pixel", PIXEL_HEIGHT, 60, 200) if origin else 0
            with widgets.panel("inspectors", 0, height), guarded():
                self.inspectors.draw()
            if origin:
                with widgets.panel("pixel"), guarded():
                    self._pixel(origin)

    def _inline_map(self) -> InlineMap | None:
        state, playback = self._state, self._state.scene.playback
        if playback is None or state.art.problem:
            return None
        return InlineMap.of(state.document, playback.run)

    def _tools(self) -> None:
        session = self._state.scene
        tips = {tool: tip for tool, (_, tip) in TOOLS.items()}
        words = {tool: f"{icon}  {tool}" for tool, (icon, _) in TOOLS.items()}
        tool = widgets.choose("tool", self.tool, tips, words=words, width=350)
        if tool != self.tool:
            self.tool = tool
            session.play() if tool == "Control" else session.seek(session.wanted)
        if tool == "Control" and self._state.machine == "cpc":
            imgui.same_line(0, 16)
            tip = "The arrows, space and Ctrl work the joystick"
            self._keyboard.joystick = widgets.checkbox("Joystick", self._keyboard.joystick, tip)
        if session.playback:
            line, cycle = session.beam
            place = "finished" if session.offset is None else f"beam at line {line}, cycle {cycle}"
            status = f"Frame {session.frame}" + ("" if session.playing else f", {place}")
            if abs(session.reached - session.wanted) > LAG_FRAMES:
                status = f"Running to frame {session.wanted}: at {max(0, session.reached)}"
            widgets.to_right(imgui.calc_text_size(status).x)
            widgets.text(status, theme.MUTED)

    def _pixel(self, origin: Origin) -> None:
        widgets.heading("Pixel {}, {}".format(*origin.at), f"is from {origin.headline}")
        widgets.to_right(40)
        canvas.fill(swatch := widgets.surface("pixel colour", 40, 24), self.monitor.colour)
        canvas.outline(swatch, theme.HOVERED)
        with widgets.font(size=theme.SMALL_SIZE + 1):
            widgets.facts("origin", origin.facts)
