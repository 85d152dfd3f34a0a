"""The animation as the simulated machine draws it."""

from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.scene_edits import screen_box
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.backdrop import backdrop
from scenarios.studio.ui.bars import MACHINES
from scenarios.studio.ui.canvas import View
from scenarios.studio.ui.transport import play_button
from scenarios.world.geometry import centre

WIDTH, HEIGHT, ZOOM = 500, 367, 2
_TIPS = {"gba": "Drawn by the simulated GBA", "cpc": "Drawn by the simulated CPC, in its pens"}


def draw(state: StudioState) -> None:
    session, showing = state.preview, state.animator.animation is not None
    widgets.heading("Preview", f"frame {session.frame}" if showing and session.playback else "")
    widgets.to_right(293)
    backdrop(state)
    imgui.same_line(0, 14)
    with widgets.enabled(showing):
        play_button(session, primary=False)
    imgui.same_line()
    state.preview_machine = widgets.choose(
        "preview", state.preview_machine, _TIPS, words=MACHINES, width=110
    )
    if showing and session.problem:
        widgets.problem(state.shorten_paths(session.problem))
    space = imgui.get_content_region_avail()
    box = widgets.surface("preview", space.x, space.y)
    canvas.fill(box, theme.INSET)
    if showing and session.playback and session.monitor is not None:
        run = session.playback.run
        size = run.backend.monitor_size
        actor = run.inspector().on_monitor(screen_box(run, run.world.actors["actor"]))
        left, top = (_pan(box, size[axis], centre(actor)[axis], axis) for axis in (0, 1))
        widgets.places["preview monitor"] = whole = View(left, top, ZOOM, ZOOM).box((0, 0, *size))
        with canvas.clipped(box):
            canvas.picture(session.monitor, whole)


def _pan(box: Box, length: int, actor: float, axis: int) -> float:
    """The picture's origin on one axis. It pans by whole pages, so the actor is seen to move."""
    spare, page = box[axis + 2] - length * ZOOM, box[axis + 2] * 3 // 4
    if spare >= 0:
        return box[axis] + spare // 2
    pages = round((actor - length / 2) * ZOOM / page)
    return box[axis] + max(spare, min(0, spare // 2 - pages * page))
