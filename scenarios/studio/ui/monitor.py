"""The machine's picture, with the beam and the marks over it, and what the mouse does there."""

import numpy as np
from imgui_bundle import imgui

from scenarios.backends.inspection import Box, Inspector, Origin
from scenarios.inputs import Event
from scenarios.maps.grid import around
from scenarios.maps.tilemap import TileMap
from scenarios.runtime.runner import Runner
from scenarios.studio.map_edits import InlineMap
from scenarios.studio.picture_import import hex_colour
from scenarios.studio.scene_edits import Drag, actor_at, screen_box
from scenarios.studio.state import StudioState
from scenarios.studio.ui import budget, canvas, theme, widgets
from scenarios.studio.ui.canvas import View
from scenarios.studio.ui.map_brush import MapBrush
from scenarios.studio.ui.map_layers import MapLayers, draw_grid, map_view
from scenarios.studio.ui.navigator import Navigator
from scenarios.world.geometry import Point

BEAM, OFF_SCREEN = theme.colour("ff4d6d"), theme.colour("0e0f12", 0.3)


def _map_of(run: Runner) -> TileMap | None:
    return run.world.view.map if run.scene else None


class Monitor:
    def __init__(self, state: StudioState, brush: MapBrush) -> None:
        self._state, self._session, self._brush = state, state.scene, brush
        #: What made the pixel that was clicked.
        self.origin: Origin | None = None
        self.colour = theme.CLEAR
        #: The chosen actor, and the box of the inspector's row under the pointer.
        self.actor = ""
        self.highlight: Box | None = None
        self._picked: Point | None = None
        self._explained: Inspector | None = None
        self._drag: Drag | None = None
        self.navigator, self._layers = Navigator(), MapLayers()
        self._map_corner: Point | None = None  # on the monitor, at the last redraw

    def draw(self, tool: str, inline_map: InlineMap | None) -> None:
        session = self._session
        corner, space = imgui.get_cursor_pos(), imgui.get_content_region_avail()
        imgui.set_next_item_allow_overlap()
        viewport = widgets.surface("monitor", space.x, space.y)
        canvas.fill(viewport, theme.INSET, 4)
        if session.playback and session.monitor is not None:
            run = session.playback.run
            with canvas.clipped(viewport):
                self._draw_scene(tool, inline_map, run, session.monitor, viewport)
            self.navigator.bar(viewport, _map_of(run) is not None, tool)
        self._explain()
        if session.problem:
            imgui.set_cursor_pos(corner)
            has_scene = session.playback and not session.playback.error
            kept = "\nThe last good scene still shows." if has_scene else ""
            widgets.problem(self._state.shorten_paths(session.problem) + kept)

    def _draw_scene(
        self, tool: str, inline: InlineMap | None, run: Runner, pixels: np.ndarray, viewport: Box
    ) -> None:
        navigator, hovered = self.navigator, imgui.is_item_hovered()
        editing, tilemap = tool in ("Paint", "Block"), _map_of(run)
        whole = tilemap if editing or navigator.whole_map else None
        stage = *viewport[:2], max(1, viewport[2] - budget.WIDTH), viewport[3]
        navigator.steer(hovered, self._session.playing, right_pans=not editing)
        view = self._lay_out(run, stage, whole)
        widgets.places["picture"] = monitor = view.box((0, 0, *run.backend.monitor_size))
        screen = view.box(run.inspector().on_monitor((0, 0, *run.backend.size)))
        # The CPC's border would hide the map around the screen.
        picture = canvas.overlap(screen if whole else monitor, stage)
        shown = stage if whole else picture
        mouse = imgui.get_mouse_pos()
        pointed = hovered and not navigator.panning
        over = pointed and canvas.inside(shown, (mouse.x + 0.5, mouse.y - 0.5))
        with canvas.clipped(shown):
            if whole:
                self._layers.draw_art(run, map_view(run, view), stage)
                canvas.fill(stage, theme.CLEAR if editing else OFF_SCREEN)
            with canvas.clipped(picture):
                canvas.picture(pixels, monitor)
                self._dim(run, view, monitor)
            if tilemap and (navigator.solid_cells or tool == "Block"):
                walled = stage if whole else canvas.overlap(screen, stage)
                with canvas.clipped(walled):
                    self._layers.draw_collisions(run, map_view(run, view), walled)
            if whole:
                canvas.outline(screen, theme.TEXT)
                canvas.tag((screen[0] - 1, screen[1] - 18), "Screen")
            if editing and inline and tilemap:
                draw_grid(tilemap, map_view(run, view), stage)
                self._brush.use(tool, inline, tilemap, map_view(run, view), over)
            elif not editing:
                self._use_tool(tool, run, view, over)
            self._draw_marks(view)
        self._draw_beam(run, view, picture)
        budget.strip(self._session, view, shown, viewport, pointed and not self._holding)

    @property
    def _holding(self) -> bool:
        return bool(self._drag or self._brush.brush.stroke)

    def _lay_out(self, run: Runner, stage: Box, whole: TileMap | None) -> View:
        """The monitor's place. With the whole map, that stays still, and the screen moves."""
        zoom, inspector = self.navigator.zoom, run.inspector()
        content: Box = 0, 0, *run.backend.monitor_size
        last, self._map_corner = self._map_corner, None
        if whole:
            x, y = run.world.view.camera
            picture = around([(-x, -y, *whole.pixel_size), (0, 0, *run.backend.size)])
            content = inspector.on_monitor(picture)
            self._map_corner = corner = inspector.on_monitor((-x, -y, 0, 0))[:2]
            if last:
                zoom.follow(corner[0] - last[0], corner[1] - last[1])
        zoom.lay_out(stage, content)
        return View(*zoom.corner, zoom.scale, zoom.scale)

    def _use_tool(self, tool: str, run: Runner, view: View, over: bool) -> None:
        pointer, inspector = view.pointer(), run.inspector()
        if self.navigator.whole_map and _map_of(run):
            screen = inspector.on_monitor((0, 0, *run.backend.size))
        else:
            screen = 0, 0, *run.backend.monitor_size
        on_screen = over and canvas.inside(screen, pointer)
        point: Point | None = None
        if on_screen:
            point = run.backend.from_monitor(*pointer)
        elif over:
            left, top = inspector.corner
            point = (pointer[0] - left) // inspector.pixel_width, (pointer[1] - top) // 1
        if tool == "Select":
            self._select(run, view, point, on_screen)
        elif point and on_screen and self._session.playing:
            at = int(point[0]), int(point[1])
            if imgui.is_item_clicked():
                self._session.send_input(Event("click", at))
            elif at != run.context.keys.pointer and not self._session.has_later_input:
                self._session.send_input(Event("point", at))

    def _select(self, run: Runner, view: View, point: Point | None, on_screen: bool) -> None:
        session, inspector = self._session, run.inspector()
        under = actor_at(run, point) if point else None
        if point and imgui.is_item_activated():
            session.seek(session.frame)
            self.actor = under.name if under else ""
            self._drag = Drag(self._state.document, run, under) if under else None
        moved = imgui.get_mouse_drag_delta()
        if self._drag and imgui.is_item_active() and imgui.is_mouse_dragging(0):
            dx = round(moved.x / view.across / inspector.pixel_width)
            dy = round(moved.y / view.down)
            self._drag.by(dx, dy)
            left, top, width, height = self._drag.box
            box = inspector.on_monitor((left + dx, top + dy, width, height))
            self._outline(view, box, self.actor)
            return
        if imgui.is_item_deactivated():
            self._drag = None
            if on_screen and not (moved.x or moved.y):
                self._picked, self._explained = view.pointer(), None
                session.seek_beam(*inspector.beam_at(*self._picked))
        if under:
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        chosen = run.actors.get(self.actor)
        for actor in {under, chosen if chosen and chosen.visible else None} - {None}:
            assert actor is not None
            colour = theme.ACCENT if actor is chosen else theme.WHITE
            self._outline(view, inspector.on_monitor(screen_box(run, actor)), actor.name, colour)

    def _outline(self, view: View, box: Box, name: str, colour: int = theme.ACCENT) -> None:
        box = view.box(box)
        canvas.outline(box, colour)
        canvas.tag((box[0] - 1, box[1] - 18), name, colour)

    def _draw_marks(self, view: View) -> None:
        if self.highlight:
            canvas.outline(view.box(self.highlight), theme.BLUE, 2)
        self.highlight = None
        if self._picked:
            box = view.box((int(self._picked[0]), int(self._picked[1]), 1, 1))
            canvas.outline(canvas.grown(box, 2), theme.INSET, 4)
            canvas.outline(canvas.grown(box, 3), theme.WHITE, 2)

    def _explain(self) -> None:
        """The picked pixel stays picked for as long as the beam is on it, in any frame."""
        session, inspector = self._session, self._session.inspector
        if self._picked is None or inspector is None or inspector is self._explained:
            return
        self._explained = inspector
        if session.offset is not None and session.beam == inspector.beam_at(*self._picked):
            self.origin = inspector.explain(*self._picked)
            self.colour = theme.colour(hex_colour(session.colour_at(*self._picked)))
        else:
            self.origin = self._picked = None

    def _beam_point(self, run: Runner) -> Point | None:
        session = self._session
        return None if session.offset is None else run.inspector().beam_point(*session.beam)

    def _dim(self, run: Runner, view: View, box: Box) -> None:
        """Darken what the beam has not drawn yet."""
        if beam_point := self._beam_point(run):
            x, y = view.point(*beam_point)
            canvas.fill((x, y, 2 * box[2], view.down), theme.SHADE)
            canvas.fill((box[0], y + view.down, box[2], 2 * box[3]), theme.SHADE)

    def _draw_beam(self, run: Runner, view: View, box: Box) -> None:
        if min(box[2:]) and (beam_point := self._beam_point(run)):
            x, y = view.point(beam_point[0], beam_point[1] + 0.5)
            left, top, width, height = box
            x, y = max(left - 4, min(left + width + 4, x)), max(top - 3, min(top + height + 3, y))
            canvas.fill((left, round(y + view.down / 2), width, 1), BEAM)
            canvas.polygon([(left - 8, y - 5), (left - 1, y), (left - 8, y + 5)], BEAM, BEAM)
            if self._picked is None:
                canvas.dot((x, y), 3, BEAM)
