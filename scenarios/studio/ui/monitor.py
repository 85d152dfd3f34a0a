"""The machine's picture, with the beam and the marks over it, and what the mouse does there."""

from imgui_bundle import imgui

from scenarios.backends.inspection import Box, Inspector, Origin
from scenarios.inputs import Event
from scenarios.runtime.runner import Runner
from scenarios.studio.picture_import import hex_colour
from scenarios.studio.scene_edits import Drag, InlineMap, actor_at, screen_box
from scenarios.studio.state import StudioState
from scenarios.studio.ui import budget, canvas, theme, widgets
from scenarios.studio.ui.canvas import View
from scenarios.studio.ui.map_brush import MapBrush
from scenarios.world.geometry import Point

BEAM = theme.colour("ff4d6d")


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

    def draw(self, tool: str, inline_map: InlineMap | None) -> None:
        session = self._session
        corner, space = imgui.get_cursor_pos(), imgui.get_content_region_avail()
        imgui.set_next_item_allow_overlap()
        viewport = widgets.surface("monitor", space.x, space.y)
        canvas.fill(viewport, theme.INSET, 4)
        if session.playback and session.monitor is not None:
            run = session.playback.run
            size = run.backend.monitor_size
            view = View.fitting((*viewport[:2], viewport[2] - budget.WIDTH, viewport[3]), size)
            widgets.places["picture"] = box = view.box((0, 0, *size))
            canvas.picture(session.monitor, box)
            with canvas.clipped(box):
                self._dim(run, view, box)
                self._use_tool(tool, inline_map, run, view)
                self._draw_marks(view)
            self._draw_beam(run, view, box)
            budget.strip(session, view, box, viewport)
        self._explain()
        if session.problem:
            imgui.set_cursor_pos(corner)
            has_scene = session.playback and not session.playback.error
            kept = "\nThe last good scene still shows." if has_scene else ""
            widgets.problem(self._state.shorten_paths(session.problem) + kept)

    def _use_tool(self, tool: str, inline_map: InlineMap | None, run: Runner, view: View) -> None:
        pointer = view.pointer()
        over = imgui.is_item_hovered() and canvas.inside((0, 0, *run.backend.monitor_size), pointer)
        point = run.backend.from_monitor(*pointer) if over else None
        if tool == "Select":
            self._select(run, view, point)
        elif tool != "Control" and inline_map:
            self._brush.use(tool, inline_map, run, view, point)
        elif tool == "Control" and point and self._session.playing:
            if imgui.is_item_clicked():
                self._session.send_input(Event("click", point))
            elif point != run.context.keys.pointer and not self._session.has_later_input:
                self._session.send_input(Event("point", point))

    def _select(self, run: Runner, view: View, point: Point | None) -> None:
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
            if point and not (moved.x or moved.y):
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
        if beam_point := self._beam_point(run):
            x, y = view.point(beam_point[0], beam_point[1] + 0.5)
            left, top, width, height = box
            x, y = max(left - 4, min(left + width + 4, x)), max(top - 3, min(top + height + 3, y))
            canvas.fill((left, round(y + view.down / 2), width, 1), BEAM)
            canvas.polygon([(left - 8, y - 5), (left - 1, y), (left - 8, y + 5)], BEAM, BEAM)
            if self._picked is None:
                canvas.dot((x, y), 3, BEAM)
